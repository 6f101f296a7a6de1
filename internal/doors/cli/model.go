package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"beadle/internal/contracts/model"
)

type modelCmd struct {
	Test modelTestCmd `cmd:"" help:"Ask a published model two small questions, and explain any failure."`
}

type modelTestCmd struct {
	Name string `arg:"" help:"The model's definition."`
	Remote
}

func (c *modelTestCmd) Run(ctx context.Context, p *Program) error {
	var report model.Fitness
	name := strings.TrimPrefix(c.Name, model.Kind+"/")
	if err := c.call(ctx, http.MethodPost, "/models/"+url.PathEscape(name)+"/test", nil, &report); err != nil {
		return err
	}
	fmt.Fprintf(p.Out, "ok: %s answered %q in %d ms\n", name, brief(report.Answer, 60), report.Milliseconds)
	switch {
	case report.CallsTools:
		fmt.Fprintln(p.Out, "tools: it called the one that it was offered")
	case report.ToolsError != "":
		fmt.Fprintln(p.Out, "tools: the request failed:", plain(report.ToolsError))
	default:
		fmt.Fprintln(p.Out, "tools: it did not call the one that it was offered, so it may not suit an agent that has any")
	}
	if !report.CountsTokens {
		fmt.Fprintln(p.Out, "usage: the provider reports none, so tokens and costs are estimated")
	}
	return nil
}
