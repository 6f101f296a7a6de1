package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"beadle/internal/doors/api"
)

type chatCmd struct{ Session }

func (c *chatCmd) Run(ctx context.Context, p *Program) error {
	if err := c.find(ctx); err != nil { // a wrong name or a missing server is better found before anything is typed
		return err
	}
	_, person := terminal(p.In)
	if person {
		fmt.Fprintf(p.Err, "Talking to %s. Ctrl-C stops an answer, and Ctrl-D leaves.\n", c.Target)
	}
	var failed error
	for lines := newLines(p.In); ; {
		if person {
			fmt.Fprint(p.Err, "\n> ")
		}
		line, err := lines.next(ctx)
		if line != "" {
			if !person {
				fmt.Fprintln(p.Err, ">", plain(line))
			}
			if result, err := c.turn(ctx, p, line, &asker{p, lines}); err != nil {
				fmt.Fprintln(p.Err, "  ·", plain(err.Error()))
				failed = errors.New("not every message was answered")
			} else {
				c.suggest(ctx, p, result.ID)
			}
		}
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return err
		case !person:
			return failed
		default:
			if fmt.Fprintln(p.Err); c.Thread != "" {
				fmt.Fprintf(p.Err, "To go on later, add --thread %s\n", plain(c.Thread))
			}
			return nil
		}
	}
}

// suggest shows the follow-up questions to an answer. They are an extra, so a failure goes unsaid.
func (c *chatCmd) suggest(ctx context.Context, p *Program, runID string) {
	var questions api.List[string]
	_ = c.call(ctx, http.MethodPost, "/runs/"+runID+"/follow-ups", nil, &questions)
	for _, question := range questions.Items {
		fmt.Fprintln(p.Err, "  ?", brief(question, 200))
	}
}
