package conversation

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"

	"beadle/internal/contracts/approval"
	"beadle/internal/contracts/channel"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/db"
	"beadle/internal/ground/fault"
)

// announce queues a waiting run's requests for each channel on which staff decide, once.
func (s *Service) announce(ctx context.Context, tx db.Tx, scope run.Scope) error {
	for _, def := range scope.Catalog().OfKind(channel.Kind) {
		desk, ok := def.Spec.(channel.Desk)
		if !ok {
			continue
		}
		at, asks := desk.Approvals()
		if !asks {
			continue
		}
		for _, step := range approval.Awaited(scope) {
			m := message{content: content{Approval: approval.IDOf(step)}}
			m.Event = db.NullText(def.Name + "\n" + m.Approval)
			before, err := tx.CountEvents(ctx, scope.Request().Project, m.Event)
			if err == nil && before == 0 {
				err = s.post(scope, def, at, m)(ctx, tx)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// ask posts a request, unless it has been decided meanwhile.
func (l Line) ask(ctx context.Context, at channel.Place, approvalID string) error {
	a, err := approval.Desk{Runs: l.s.runs}.Get(ctx, l.Project, approvalID)
	desk, ok := l.Channel.(channel.Desk)
	if err != nil || !ok || a.Status != approval.Pending {
		return err
	}
	r := channel.Request{ID: a.ID, Title: fmt.Sprintf("%s asks to use %s", a.Target, a.Tool), Reason: a.Reason}
	if a.User != "" {
		r.Title += ", for " + a.User
	}
	if l.s.Public != "" {
		r.Link = l.s.Public + "/p/" + url.PathEscape(l.Project) + "/runs/" + a.Run
	}
	if shown := new(bytes.Buffer); !a.Withheld && a.Form == nil && json.Indent(shown, a.Arguments, "", "  ") == nil {
		r.Arguments = approval.Legible(shown.Bytes(), "<>&")
	}
	return desk.Ask(ctx, l.Access, at, r)
}

// Decide carries out a decision as the member whom the service vouches for, and shows them what came of it.
func (l Line) Decide(ctx context.Context, d *channel.Decision) {
	desk := l.Channel.(channel.Desk) // no other makes decisions
	outcome, err := l.decide(ctx, desk, d)
	if kind := fault.KindOf(err); kind == fault.Internal && err != nil {
		l.Report(ctx, "", "a decision was not carried out: "+err.Error())
		outcome = "That did not work. Try again, or decide in the console; its error log has the cause."
	} else if err != nil {
		outcome = "Nothing was changed: " + err.Error() + "."
	}
	if err := desk.Conclude(ctx, l.Access, d, err == nil || fault.KindOf(err) == fault.Conflict, outcome); err != nil {
		l.Report(ctx, "", "the outcome of a decision was not shown: "+err.Error())
	}
}

func (l Line) decide(ctx context.Context, desk channel.Desk, d *channel.Decision) (outcome string, err error) {
	if _, asks := desk.Approvals(); !asks {
		return "", fault.New(fault.Forbidden, "approvals are no longer decided here")
	}
	email, err := desk.Identify(ctx, l.Access, d)
	if err != nil {
		return "", err
	}
	member, err := l.s.people.Vouched(ctx, l.Project, email)
	if err == nil {
		err = member.Need(auth.Approve)
	}
	if err != nil {
		return "", err
	}
	a, err := approval.Desk{Runs: l.s.runs}.Decide(auth.With(ctx, member), l.Project, d.Approval, d.Approve, approval.Answer{})
	return fmt.Sprintf("This was %s by %s.", a.Status, email), err
}
