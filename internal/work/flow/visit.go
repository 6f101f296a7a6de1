package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"beadle/internal/contracts/retriever"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/template"
)

// The kinds of the step that records a whole node, and of that which tells a debugger that one has begun.
const (
	nodeKind  = "node"
	beginKind = "begin"
)

// visit is one attempt at one node.
type visit struct {
	walk
	node *Node
	// in is what it was given, and arrived the sayings that this was joined from.
	in      message
	arrived []*saying
	values  func() template.Values
}

// result is what an action did.
type result struct {
	saying
	// These replace the input's, unless they are nil.
	files    []file
	passages []retriever.Passage
	writes   []write
	// inner is what the nodes that it holds did, and the edges by which they left it.
	inner outcome
	// left says that it has no output, and takes none of its own edges.
	left bool
}

func gave(output json.RawMessage, err error) (result, error) {
	return result{saying: *sayingOf(output)}, err
}

// aloud reports whether what the node writes goes to the user as it is written.
func (v *visit) aloud() bool {
	return v.node.Deliver == stream || v.node.Deliver == "" && v.node.last && v.walk.aloud
}

// final reports whether the node's output is the run's answer, which may then be an excuse.
func (v *visit) final() bool { return v.node.last && v.walk.aloud && !v.interim }

func (v *visit) fill(doc json.RawMessage) (json.RawMessage, error) {
	return template.JSON(doc, v.values())
}

func (v *visit) text(text string) string { return template.Text(text, v.values()) }

func (n *Node) run(ctx context.Context, s run.Scope, w walk, in []arrival) (outcome, error) {
	if w.halt.stops(s) {
		return outcome{}, run.ErrWaiting // which records nothing, and gives way to the failure
	}
	v := visit{walk: w, node: n}
	v.in, v.arrived = join(in)
	o, step, err := v.attempt(ctx, s)
	for n.Retry.allows(ctx, step, err) && !w.halt.stops(s.At(":retry")) {
		if again, halted := s.Again(ctx, n.Retry.pause(step)); halted != nil {
			return outcome{}, halted
		} else if !again {
			break
		}
		o, step, err = v.attempt(ctx, s)
	}
	if !failed(err) {
		return o, err
	} else if step != nil && run.Recoverable(err) && ctx.Err() == nil { // a time limit further up is not its to handle
		o, err = v.rescue(ctx, s, step, err)
	}
	if failed(err) {
		return outcome{}, fmt.Errorf("node %s: %w", n.name, err)
	}
	return o, err
}

// settle is [run.Scope.Note] for work that must be gone through again on a replay, for what it leaves in memory.
// Its own steps are then answered from the journal.
func settle(ctx context.Context, s run.Scope, kind, source string, work func(*run.Step) error) (*run.Step, error) {
	worked := false
	step, err := s.Note(ctx, kind, source, func(step *run.Step) error {
		worked = true
		return abandon(s, step, work(step))
	})
	if err == nil && !worked {
		err = work(&run.Step{Status: run.Done, Content: run.Content{Next: step.Next}})
	}
	return step, err
}

func (v visit) attempt(ctx context.Context, s run.Scope) (o outcome, step *run.Step, err error) {
	step, err = settle(ctx, s, nodeKind, v.def.String(), func(step *run.Step) error {
		r, err := v.act(ctx, s, step)
		if o.events = r.inner.events; err != nil {
			return err
		} else if o.next = r.inner.next; r.left {
			return nil
		}
		out, did := v.conclude(s, r)
		step.Output, o.events = r.Output, append(o.events, did)
		edges, err := v.onward(s, step, o.events, out, r.Output)
		o.next = append(along(edges, out), o.next...)
		return err
	})
	return o, step, err
}

// act gives the node its input, has it work within its time, and tells the user if it is to.
func (v *visit) act(ctx context.Context, s run.Scope, step *run.Step) (r result, err error) {
	n := v.node
	if v.values = v.walk.values(s, v.in); n.Input != nil {
		input, err := v.fill(n.Input)
		if err != nil {
			return r, err
		}
		v.in = v.in.with(input)
		v.values, v.arrived = v.walk.values(s, v.in), []*saying{v.in.saying}
	}
	if n.Input != nil || s.Request().Debug {
		step.Input = v.in.Output
	}
	if s.Request().Debug {
		if _, err := s.At(":begin").Note(ctx, beginKind, v.def.String(), func(*run.Step) error { return nil }); err != nil {
			return r, err
		}
	}
	limited := ctx
	if timeout := time.Duration(n.Timeout); timeout > 0 {
		var cancel func()
		limited, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it did not finish within %s; raise its timeout", timeout))
		defer cancel()
	}
	if r, err = n.action.run(limited, s, v); err != nil || n.Deliver == "" || r.delivered {
		return r, err
	}
	if r.delivered = true; n.Deliver == stream || n.Deliver == say {
		err = tell(ctx, s.At(":say"), v.def, template.Plain(r.Output))
	}
	return r, err
}

// conclude returns the message that a result sends on, and what later nodes know of it.
func (v *visit) conclude(s run.Scope, r result) (message, event) {
	n, out := v.node, v.in
	if !n.passes() {
		out.saying = &r.saying
	} else if is[*sayNode](n) && template.Plain(r.Output) == template.Plain(out.Output) { // or end would say it again
		out.saying = out.told()
	}
	if r.files != nil {
		out.files = r.files
	}
	if r.passages != nil {
		out.passages = r.passages
	}
	if n.Store != nil {
		r.writes = append(r.writes, n.Store.write(r.Output))
	}
	return out, event{path: s.Path(), node: n.name, output: r.Output, message: !n.passes() && !is[*splitNode](n), writes: r.writes}
}

// onward returns the edges to take. They are chosen once, and noted in the step.
func (v *visit) onward(s run.Scope, step *run.Step, events []event, out message, output json.RawMessage) (edges []*Edge, err error) {
	if step.Status == run.Done {
		return slices.DeleteFunc(slices.Clone(v.node.edges), func(e *Edge) bool { return !slices.Contains(step.Next, e.To) }), nil
	}
	w := v.after(events)
	if router, ok := v.node.action.(*routerNode); ok {
		edges, err = router.choose(v, w.values(s, out), output)
	} else {
		edges, err = w.choose(v.node.edges, w.values(s, out))
	}
	for _, e := range edges {
		step.Next = append(step.Next, e.To)
	}
	return edges, err
}
