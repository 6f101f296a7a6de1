package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"beadle/internal/doors/api"
	"beadle/internal/ground/auth"
)

type projectCmd struct {
	Create projectCreateCmd `cmd:"" help:"Make a project. The admin key gets its first key, once; a signed-in owner of default becomes its owner."`
	List   projectListCmd   `cmd:"" help:"List your projects."`
}

type projectCreateCmd struct {
	ID string `arg:"" help:"Lower-case letters, digits and hyphens."`
	Remote
}

func (c *projectCreateCmd) Run(ctx context.Context, p *Program) error {
	var project auth.Project
	if err := c.call(ctx, http.MethodPost, "/projects", api.ProjectRequest{ID: c.ID}, &project); err != nil {
		return err
	}
	fmt.Fprintln(p.Out, cmp.Or(project.Key, "you own "+project.ID+"; name it with --project"))
	return nil
}

type projectListCmd struct{ Remote }

func (c *projectListCmd) Run(ctx context.Context, p *Program) error {
	projects, err := list[auth.Project](ctx, &c.Remote, "/projects")
	if err != nil {
		return err
	}
	return table(p.Out, "ID\tROLE", projects, func(project auth.Project) []any { return []any{project.ID, project.Role} })
}
