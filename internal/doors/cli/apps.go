package cli

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"beadle/internal/doors/api"
)

type appActionsCmd struct{ namedConnection }

func (c *appActionsCmd) Run(ctx context.Context, p *Program) error {
	var app api.ConnectedApp
	if err := c.call(ctx, http.MethodGet, c.path("/app"), nil, &app); err != nil {
		return err
	} else if app.OAuth && !app.Connected {
		fmt.Fprintf(p.Err, "no account is connected; run `beadle connection connect %s`\n", c.Name)
	}
	return table(p.Out, "ACTION\tEFFECT\tDESCRIPTION", app.Actions, func(a api.AppAction) []any {
		return []any{a.Name, does(a.Effect), brief(a.Description, 80)}
	})
}

type appConnectCmd struct{ namedConnection }

func (c *appConnectCmd) Run(ctx context.Context, p *Program) error {
	return c.connect(ctx, p, c.path(""), nil)
}

// connect prints a link that connects an account to what is at a path.
func (r *Remote) connect(ctx context.Context, p *Program, path string, body any) error {
	var link api.ConnectLink
	if err := r.call(ctx, http.MethodPost, path+"/connect", body, &link); err != nil {
		return err
	}
	fmt.Fprintf(p.Err, "open this in a browser before %s:\n", link.Expires.Local().Format(time.TimeOnly))
	fmt.Fprintln(p.Out, plain(link.URL))
	return nil
}

type appDisconnectCmd struct{ namedConnection }

func (c *appDisconnectCmd) Run(ctx context.Context) error {
	return c.call(ctx, http.MethodPost, c.path("/disconnect"), nil, nil)
}
