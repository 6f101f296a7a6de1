package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"beadle/internal/doors/api"
	"beadle/internal/ground/auth"
)

type userCmd struct {
	Add    userAddCmd    `cmd:"" help:"Make a user, with a password from a prompt or standard input. Needs the admin key."`
	List   userListCmd   `cmd:"" help:"List the project's members."`
	Role   userRoleCmd   `cmd:"" help:"Change a member's role."`
	Remove userRemoveCmd `cmd:"" help:"Remove a member from the project, and revoke the keys that they made."`
	Reset  userResetCmd  `cmd:"" help:"Give a user a new password, and end their sessions. Needs the admin key."`
}

type userAddCmd struct {
	Email      string    `arg:""`
	Name       string    `help:"The user's full name."`
	Role       auth.Role `default:"viewer" help:"viewer, builder, admin or owner."`
	NoPassword bool      `help:"The user signs in through the identity provider."`
	Remote
}

func (c *userAddCmd) Run(ctx context.Context, p *Program) (err error) {
	user := auth.NewUser{Email: c.Email, Name: c.Name, Role: c.Role, Project: c.Project}
	c.Project = "" // the admin key itself stays in the default project
	if !c.NoPassword {
		if user.Password, err = p.readPassword(c.Email); err != nil {
			return err
		}
	}
	var member auth.Member
	if err := c.call(ctx, http.MethodPost, "/users", user, &member); err != nil {
		return err
	}
	fmt.Fprintln(p.Out, "added", member.Email, "as", member.Role)
	return nil
}

type userListCmd struct{ Remote }

func (c *userListCmd) Run(ctx context.Context, p *Program) error {
	members, err := list[auth.Member](ctx, &c.Remote, "/members")
	if err != nil {
		return err
	}
	return table(p.Out, "EMAIL\tNAME\tROLE\tVERIFIED", members, func(m auth.Member) []any {
		return []any{m.Email, m.Name, m.Role, m.Verified}
	})
}

type userRoleCmd struct {
	Email string    `arg:""`
	Role  auth.Role `arg:"" help:"viewer, builder, admin or owner."`
	Remote
}

func (c *userRoleCmd) Run(ctx context.Context) error {
	return c.call(ctx, http.MethodPut, "/members/"+url.PathEscape(c.Email), api.RoleRequest{Role: c.Role}, nil)
}

type userRemoveCmd struct {
	Email string `arg:""`
	Remote
}

func (c *userRemoveCmd) Run(ctx context.Context) error {
	return c.call(ctx, http.MethodDelete, "/members/"+url.PathEscape(c.Email), nil, nil)
}

type userResetCmd struct {
	Email string `arg:""`
	Remote
}

func (c *userResetCmd) Run(ctx context.Context, p *Program) error {
	password, err := p.readPassword(c.Email)
	if err != nil {
		return err
	}
	return c.call(ctx, http.MethodPut, "/users/"+url.PathEscape(c.Email)+"/password", api.PasswordReset{Password: password}, nil)
}
