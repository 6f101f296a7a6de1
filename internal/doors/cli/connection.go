package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"beadle/internal/doors/api"
)

type connectionCmd struct {
	Test       connectionTestCmd `cmd:"" help:"Reach a published connection, and explain any failure."`
	Actions    appActionsCmd     `cmd:"" help:"List what a connected app can do."`
	Connect    appConnectCmd     `cmd:"" help:"Print a link that connects an account to an app."`
	Disconnect appDisconnectCmd  `cmd:"" help:"Forget an app's account."`
}

// namedConnection is the part of a command that names a connection.
type namedConnection struct {
	Name string `arg:""`
	Remote
}

func (n *namedConnection) path(rest string) string {
	return "/connections/" + url.PathEscape(strings.TrimPrefix(n.Name, "connection/")) + rest
}

type connectionTestCmd struct{ namedConnection }

func (c *connectionTestCmd) Run(ctx context.Context, p *Program) error {
	return c.test(ctx, p, strings.TrimPrefix(c.Name, "connection/"), c.path(""))
}

// test runs the test of what is at a path, and prints what that found.
func (r *Remote) test(ctx context.Context, p *Program, name, path string) error {
	var test api.ConnectionTest
	if err := r.call(ctx, http.MethodPost, path+"/test", api.Unpublished{}, &test); err != nil {
		return err
	}
	fmt.Fprintf(p.Out, "ok: %s reached %s in %d ms\n", name, plain(test.Found), test.Milliseconds)
	for _, warning := range test.Warnings {
		fmt.Fprintln(p.Out, "warning:", plain(warning))
	}
	return nil
}
