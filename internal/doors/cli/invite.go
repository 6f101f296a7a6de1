package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"beadle/internal/doors/api"
	"beadle/internal/ground/auth"
)

type inviteCmd struct {
	Create inviteCreateCmd `cmd:"" default:"withargs" help:"Invite someone, and print the link to send them. The default."`
	List   inviteListCmd   `cmd:"" help:"List open invitations."`
	Revoke inviteRevokeCmd `cmd:"" help:"Revoke an invitation."`
	Accept inviteAcceptCmd `cmd:"" help:"Accept an invitation: as the user in BEADLE_KEY or, with no key, as a new one."`
}

type inviteCreateCmd struct {
	Email   string        `arg:""`
	Role    auth.Role     `default:"viewer" help:"viewer, builder, admin or owner."`
	Expires time.Duration `help:"How long it lasts, such as 48h. By default, a week."`
	Link    bool          `help:"Print the link to a pipe too, which otherwise gets only its token."`
	Remote
}

func (c *inviteCreateCmd) Run(ctx context.Context, p *Program) error {
	req := api.InvitationRequest{Email: c.Email, Role: c.Role, Expires: expiry(c.Expires)}
	var invitation auth.Invitation
	if err := c.call(ctx, http.MethodPost, "/invitations", req, &invitation); err != nil {
		return err
	}
	if _, person := terminal(p.Out); person || c.Link {
		fmt.Fprintln(p.Out, invitation.Link)
	} else {
		fmt.Fprintln(p.Out, invitation.Token)
	}
	return nil
}

type inviteListCmd struct{ Remote }

func (c *inviteListCmd) Run(ctx context.Context, p *Program) error {
	invitations, err := list[auth.Invitation](ctx, &c.Remote, "/invitations")
	if err != nil {
		return err
	}
	return table(p.Out, "ID\tEMAIL\tROLE\tEXPIRES", invitations, func(i auth.Invitation) []any {
		return []any{i.ID, i.Email, i.Role, i.Expires}
	})
}

type inviteRevokeCmd struct {
	ID string `arg:""`
	Remote
}

func (c *inviteRevokeCmd) Run(ctx context.Context) error {
	return c.call(ctx, http.MethodDelete, "/invitations/"+url.PathEscape(c.ID), nil, nil)
}

type inviteAcceptCmd struct {
	Token string `arg:"" help:"The token, or the whole link."`
	Name  string `help:"Your full name, for a new account."`
	Remote
}

func (c *inviteAcceptCmd) Run(ctx context.Context, p *Program) error {
	acceptance := api.Acceptance{Invitation: c.Token[strings.LastIndex(c.Token, "#")+1:]}
	if c.Key == "" {
		password, err := p.readPassword("your new account")
		if err != nil {
			return err
		}
		return c.signIn(ctx, p, "/sign-up", api.SignUp{Acceptance: acceptance, Name: c.Name, Password: password})
	}
	var project auth.Project
	if err := c.call(ctx, http.MethodPost, "/me/projects", acceptance, &project); err != nil {
		return err
	}
	fmt.Fprintln(p.Out, "joined", project.ID, "as", project.Role)
	return nil
}
