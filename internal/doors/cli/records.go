package cli

import (
	"context"
	"net/http"
	"net/url"

	"beadle/internal/work/records"
)

type contactsCmd struct{ Remote }

func (c *contactsCmd) Run(ctx context.Context, p *Program) error {
	contacts, err := allPages[records.Contact](ctx, &c.Remote, "/contacts?")
	if err != nil {
		return err
	}
	return table(p.Out, "ID\tNAME\tEMAIL\tPHONE\tCOMPANY", contacts, func(c records.Contact) []any {
		return []any{c.ID, c.Name, c.Email, c.Phone, c.Company}
	})
}

type tasksCmd struct {
	List tasksListCmd `cmd:"" default:"withargs" help:"List the open tasks."`
	Done taskDoneCmd  `cmd:"" help:"Mark a task as done."`
}

type tasksListCmd struct{ Remote }

func (c *tasksListCmd) Run(ctx context.Context, p *Program) error {
	tasks, err := allPages[records.Task](ctx, &c.Remote, "/tasks?status=open")
	if err != nil {
		return err
	}
	return table(p.Out, "ID\tASSIGNEE\tDUE\tTITLE", tasks, func(t records.Task) []any {
		return []any{t.ID, t.Assignee, t.Due, brief(t.Title, 80)}
	})
}

type taskDoneCmd struct {
	ID string `arg:""`
	Remote
}

func (c *taskDoneCmd) Run(ctx context.Context) error {
	return c.call(ctx, http.MethodPatch, "/tasks/"+url.PathEscape(c.ID), records.TaskChange{Status: "done"}, nil)
}

type followUpsCmd struct {
	List   followUpsListCmd  `cmd:"" default:"withargs" help:"List the pending follow-ups."`
	Cancel followUpCancelCmd `cmd:"" help:"Cancel one."`
}

type followUpsListCmd struct{ Remote }

func (c *followUpsListCmd) Run(ctx context.Context, p *Program) error {
	followUps, err := allPages[records.FollowUp](ctx, &c.Remote, "/follow-ups?status=pending")
	if err != nil {
		return err
	}
	return table(p.Out, "ID\tDUE\tTARGET\tTHREAD\tNOTE", followUps, func(f records.FollowUp) []any {
		return []any{f.ID, f.Due, f.Target, f.Thread, brief(f.Note, 60)}
	})
}

type followUpCancelCmd struct {
	ID string `arg:""`
	Remote
}

func (c *followUpCancelCmd) Run(ctx context.Context) error {
	return c.call(ctx, http.MethodPost, "/follow-ups/"+url.PathEscape(c.ID)+"/cancel", nil, nil)
}
