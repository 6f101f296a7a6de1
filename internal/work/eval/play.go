package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/excerpt"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// conversation is an attempt under way.
type conversation struct {
	*player
	*Case
	thread string
	// transcript is what a judge is shown before the answer.
	transcript strings.Builder
}

// play tries a case once. If it is cut off and begun again, it finds by their keys the runs that it had started.
func (p *player) play(ctx context.Context, s run.Scope, one *Case) (a Attempt, err error) {
	c, turns := &conversation{player: p, Case: one}, one.turns()
	if len(turns) > 1 {
		c.thread = "eval_" + s.ID(12)
	}
	a.Passed = true
	for i := range turns {
		expected := []*Expect{&turns[i].Expect} // the nearest comes first, since its status counts
		if one.Turns != nil && i == len(turns)-1 {
			expected = append(expected, &one.Expect)
		}
		exchange, err := c.exchange(ctx, s.At("turn-"+strconv.Itoa(i+1)), &turns[i], append(expected, &p.spec.Expect))
		if err != nil {
			return a, err
		}
		a.Turns, a.Passed = append(a.Turns, exchange), a.Passed && exchange.Failures == nil
		if exchange.Failures != nil && exchange.Status != string(run.Done) && exchange.Status != blocked {
			break // the later turns would follow no answer
		}
	}
	return a, nil
}

func (c *conversation) exchange(ctx context.Context, s run.Scope, t *Turn, expected []*Expect) (x Exchange, err error) {
	x.Input = excerpt.Of(template.Plain(t.Input), keptAnswer)
	if t.before != nil {
		x.Before = new(t.before.abridged())
	}
	r, stopped, err := c.see(ctx, s, c.requestFor(s, t), t.Asked)
	switch kind := fault.KindOf(err); {
	case errors.Is(err, run.ErrPaused):
		return x, run.Fatal(err)
	case kind == fault.Unavailable || db.Passing(err):
		return x, run.ErrWaiting // for a node that is not stopping
	case err != nil && kind == fault.Internal:
		return x, err
	case err != nil:
		x.Status, x.Failures = string(run.Failed), []string{"the run could not start: " + excerpt.Of(err.Error(), keptValue)}
		return x, nil
	}
	shown, err := s.Engine().Trace(ctx, c.base.Project, r.ID)
	whole, more := s.Engine().Unveiled(ctx, c.base.Project, r.ID)
	if err = cmp.Or(err, more); err != nil {
		return x, err
	}
	visible, o := observe(c.catalog, r, shown), observe(c.catalog, r, whole)
	if o.withheld = visible.Withheld; errors.Is(stopped, errWaits) {
		o.Status, visible.Status = waiting, waiting
	}
	x.Behaviour = visible.abridged()
	switch {
	case errors.Is(stopped, errTooSlow):
		x.Failures = []string{"it was stopped, since it took longer than the eval's timeout"}
	case o.Withheld:
		x.Failures = []string{"hide_content erased the answer while the server was down"}
	case t.before != nil && o.withheld:
		x.Failures = o.changesFrom(t.before)
	case t.before != nil: // both masked alike
		x.Failures = visible.changesFrom(t.before)
	default:
		x.Failures, err = c.check(ctx, s, t, expected, o, visible)
	}
	return x, err
}

func (c *conversation) requestFor(s run.Scope, t *Turn) run.Request {
	req := c.request(c.base, t)
	req.IdempotencyKey, req.Thread = s.ID(16), c.thread
	req.Rehearsal = &run.Rehearsal{Results: withShared(t.Results, c.spec.Results), Exact: c.Replay, Closed: c.Replay && !c.Live}
	if !strings.HasPrefix(req.Target, "flow/") && req.Input != nil { // to which 42 can only be a text
		req.Input = schema.Quote(template.Plain(req.Input))
	}
	return req
}

// withShared adds the shared results, but for those that would pass for a later answer to the same call.
func withShared(own, shared []run.Supplied) []run.Supplied {
	return slices.Concat(own, slices.DeleteFunc(slices.Clone(shared), func(s run.Supplied) bool {
		return slices.ContainsFunc(own, func(o run.Supplied) bool { return o.Tool == s.Tool && string(o.With) == string(s.With) })
	}))
}

// check returns what does not hold of a turn. A judge is asked only if all else does.
func (c *conversation) check(ctx context.Context, s run.Scope, t *Turn, expected []*Expect, o, visible *observed) (failures []string, err error) {
	c.note(t, o, visible)
	defer fmt.Fprintf(&c.transcript, "Assistant: %s\n", o.Answer)
	var status string
	for _, e := range expected {
		status = cmp.Or(status, e.Status)
	}
	switch {
	case o.Status == status, status == "" && (o.Status == string(run.Done) || o.Status == blocked):
	case o.Status == string(run.Failed):
		return []string{"the run failed: " + excerpt.Of(visible.Error, keptValue)}, nil
	case o.Status == waiting:
		return []string{"the run waits for a time or an event; to check what it did until then, expect the status waiting"}, nil
	default:
		return []string{"the run ended as " + o.Status + ", not " + cmp.Or(status, string(run.Done))}, nil
	}
	for _, e := range expected {
		failures = append(failures, e.failures(o)...)
	}
	for i, e := range expected {
		if e.Rubric == "" || failures != nil {
			continue
		}
		by, _ := definition.ParseRef(c.Judge) // written from a Ref
		failure, err := judge(ctx, s.At("judge-"+strconv.Itoa(i+1)), by, e.Rubric, c.transcript.String(), o)
		if err != nil {
			return nil, err
		} else if failure != "" {
			failures = append(failures, failure)
		}
	}
	return failures, nil
}

// note adds a turn's message and calls to the transcript. A judge's reason is kept, so it must not see what
// a guardrail masks. Under hide_content it is not kept.
func (c *conversation) note(t *Turn, o, visible *observed) {
	if o.withheld {
		visible = o
	}
	fmt.Fprintf(&c.transcript, "User: %s\n", template.Plain(t.Input))
	for _, made := range visible.abridged().Calls {
		fmt.Fprintf(&c.transcript, "The assistant called %s with %s, and got: %s\n", made.Tool, made.Arguments, made.Result+made.Error)
	}
}
