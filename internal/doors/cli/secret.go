package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"beadle/internal/doors/api"
	"beadle/internal/ground/secret"
)

type secretCmd struct {
	Set    secretSetCmd    `cmd:"" help:"Store a secret, read from a prompt or standard input."`
	List   secretListCmd   `cmd:"" help:"List secrets, without their values."`
	Delete secretDeleteCmd `cmd:"" help:"Delete a secret that nothing uses."`
}

type secretSetCmd struct {
	Name    string   `arg:""`
	Host    []string `xor:"hosts" help:"Let it be sent only to these hosts. By default, the limit stays as it was."`
	AnyHost bool     `xor:"hosts" help:"Lift its limit on hosts."`
	Remote
}

func (c *secretSetCmd) Run(ctx context.Context, p *Program) error {
	value, err := p.readSecret("Value of " + c.Name)
	if err != nil {
		return err
	}
	if c.AnyHost {
		c.Host = []string{}
	}
	if err := c.call(
		ctx,
		http.MethodPut,
		"/secrets/"+url.PathEscape(c.Name),
		api.SecretValue{Value: value, Hosts: c.Host},
		nil,
	); err != nil {
		return err
	}
	fmt.Fprintln(p.Out, "stored", c.Name)
	return nil
}

type secretListCmd struct{ Remote }

func (c *secretListCmd) Run(ctx context.Context, p *Program) error {
	secrets, err := list[secret.Secret](ctx, &c.Remote, "/secrets")
	if err != nil {
		return err
	}
	return table(p.Out, "NAME\tUPDATED\tHOSTS", secrets, func(s secret.Secret) []any {
		if len(s.Hosts) == 0 {
			s.Hosts = []string{"any"}
		}
		return []any{s.Name, s.Updated, strings.Join(s.Hosts, ", ")}
	})
}

type secretDeleteCmd struct {
	Name string `arg:""`
	Remote
}

func (c *secretDeleteCmd) Run(ctx context.Context) error {
	return c.call(ctx, http.MethodDelete, "/secrets/"+url.PathEscape(c.Name), nil, nil)
}
