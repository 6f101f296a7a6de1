package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/approval"
	"beadle/internal/doors/api"
)

type approvalsCmd struct {
	List    approvalsListCmd `cmd:"" default:"withargs" help:"List the requests that await a decision."`
	Approve approveCmd       `cmd:"" help:"Approve a request."`
	Deny    denyCmd          `cmd:"" help:"Deny a request."`
}

type approvalsListCmd struct {
	Limit int `default:"50" help:"How many to list, oldest first."`
	Remote
}

func (c *approvalsListCmd) Run(ctx context.Context, p *Program) error {
	var page api.List[approval.Approval]
	if err := c.call(ctx, http.MethodGet, fmt.Sprint("/approvals?status=pending&limit=", c.Limit), nil, &page); err != nil {
		return err
	}
	for _, request := range page.Items {
		printApproval(p.Out, request)
		fmt.Fprintln(p.Out)
	}
	switch {
	case len(page.Items) == 0:
		fmt.Fprintln(p.Out, "nothing awaits approval")
	case page.Next != "":
		fmt.Fprintln(p.Err, "more are waiting; decide these, or raise --limit")
	default:
		fmt.Fprintln(p.Err, "decide with `beadle approvals approve ID` or `beadle approvals deny ID`")
	}
	return nil
}

func printApproval(w io.Writer, a approval.Approval) {
	fmt.Fprintf(w, "%s  %s@%d %s\n  why: %s\n  run: %s, since %s\n",
		a.ID, a.Tool, a.Version, visible(a.Arguments), brief(a.Reason, 1000), a.Run, a.Created.Local().Format(time.DateTime))
	if a.Form != nil {
		fmt.Fprintf(w, "  fill in: %s\n", visible(json.RawMessage(gjson.GetBytes(a.Form, "properties").Raw)))
	}
}

func visible(doc json.RawMessage) string { return approval.Legible(doc, "") }

// Verdict holds what approve and deny share.
type Verdict struct {
	ID   string `arg:""`
	Note string `help:"A note for the model."`
	Remote
}

func (v *Verdict) decide(ctx context.Context, p *Program, decision api.Decision) error {
	var decided approval.Approval
	decision.Note = v.Note
	if err := v.call(ctx, http.MethodPost, "/approvals/"+url.PathEscape(v.ID), decision, &decided); err != nil {
		return err
	}
	fmt.Fprintf(p.Out, "%s; follow it with `beadle trace %s`\n", decided.Status, decided.Run)
	return nil
}

type approveCmd struct {
	Verdict
	Arguments string `placeholder:"JSON" help:"Run with these arguments instead, or fill in what a flow asks for."`
}

func (c *approveCmd) Run(ctx context.Context, p *Program) error {
	decision := api.Decision{Decision: "approve"}
	if c.Arguments != "" {
		if decision.Arguments = json.RawMessage(c.Arguments); !json.Valid(decision.Arguments) {
			return errors.New(`--arguments is a JSON object, as in '{"order": "A1", "amount": 20}'`)
		}
	}
	return c.decide(ctx, p, decision)
}

type denyCmd struct{ Verdict }

func (c *denyCmd) Run(ctx context.Context, p *Program) error {
	return c.decide(ctx, p, api.Decision{Decision: "deny"})
}
