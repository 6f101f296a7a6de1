package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"beadle/internal/contracts/approval"
	"beadle/internal/doors/api"
)

// asker puts a run's requests for approval to the person at the terminal.
type asker struct {
	*Program
	lines *lines
}

// asker returns nil unless a person is at the terminal.
func (p *Program) asker() *asker {
	if _, person := terminal(p.In); !person {
		return nil
	}
	return &asker{p, newLines(p.In)}
}

// decideAll asks about each of a run's pending requests, and reports whether the run can go on.
func (a *asker) decideAll(ctx context.Context, r *Remote, runID string) (decided bool, err error) {
	pending, err := list[approval.Approval](ctx, r, "/approvals?status=pending&limit=500&run="+runID)
	for i := 0; err == nil && i < len(pending); i++ {
		var done bool
		done, err = a.decide(ctx, r, pending[i])
		decided = decided || done
	}
	if refused, ok := errors.AsType[*api.Failure](err); ok && refused.Status == http.StatusForbidden {
		fmt.Fprintln(a.Err, "  ·", plain(refused.Detail))
		return false, nil
	}
	return decided || err == nil && len(pending) == 0, err // with none left, someone else was quicker
}

func (a *asker) decide(ctx context.Context, r *Remote, request approval.Approval) (decided bool, err error) {
	fmt.Fprintln(a.Err)
	printApproval(a.Err, request)
	choices := "y to approve, n [NOTE] to deny, e JSON to approve with other arguments, or l for later"
	if request.Form != nil {
		choices = "e JSON to fill it in, y to leave it as it is, n [NOTE] to deny, or l for later"
	} else if !request.Editable {
		choices = "y to approve, n [NOTE] to deny, or l for later"
	}
	for {
		fmt.Fprintf(a.Err, "Approve? (%s) ", choices)
		text, err := a.lines.next(ctx)
		if _, person := terminal(a.In); !person {
			fmt.Fprintln(a.Err, plain(text))
		}
		decision, ok := parseDecision(text)
		switch {
		case ok:
		case errors.Is(err, io.EOF), strings.EqualFold(text, "l"), strings.EqualFold(text, "later"):
			return false, nil
		case err != nil:
			return false, err
		default:
			continue
		}
		err = r.call(ctx, http.MethodPost, "/approvals/"+request.ID, decision, nil)
		refused, _ := errors.AsType[*api.Failure](err)
		if refused == nil || refused.Status != http.StatusConflict && refused.Status != http.StatusUnprocessableEntity {
			return err == nil, err
		}
		if fmt.Fprintln(a.Err, "  ·", plain(refused.Detail)); refused.Status == http.StatusConflict {
			return true, nil
		}
	}
}

// parseDecision takes only a bare yes as approval, so that a stray line of chat approves nothing.
func parseDecision(text string) (api.Decision, bool) {
	word, rest, _ := strings.Cut(text, " ")
	switch rest = strings.TrimSpace(rest); strings.ToLower(word) {
	case "y", "yes":
		return api.Decision{Decision: "approve"}, rest == ""
	case "n", "no":
		return api.Decision{Decision: "deny", Note: rest}, true
	case "e", "edit":
		return api.Decision{Decision: "approve", Arguments: json.RawMessage(rest)}, json.Valid([]byte(rest)) && rest[0] == '{'
	}
	return api.Decision{}, false
}
