package flow

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/template"
	"beadle/internal/work/agent"
)

type agentNode struct {
	agent.Node
	variables
	Sees sees `json:"sees,omitzero" doc:"What the model is shown."`
}

func branchesOf(n *Node) (names []string) {
	if a, ok := n.action.(*agentNode); ok {
		for _, b := range a.Branches {
			names = append(names, b.Key)
		}
	}
	return names
}

func (a *agentNode) check(c checker) {
	a.CheckNode(c.Check)
	a.variables.check(c)
	a.Sees.check(c)
}

func (a *agentNode) run(ctx context.Context, s run.Scope, v *visit) (r result, err error) {
	job, err := a.Sees.job(v, v.part == nil)
	if err != nil {
		return r, err
	} else if !hasInput(s, job) {
		return r, errNoInput
	}
	own, err := a.scope(s, v)
	if err != nil {
		return r, err
	}
	b := &branches{visit: v, variables: s.Variables(), calls: map[int]outcome{}}
	answered, err := a.Perform(ctx, own, job, b)
	r.Result, r.left, r.delivered = answered.Result, answered.Left, job.Aloud || answered.Left
	for _, note := range answered.Notes {
		r.writes = append(r.writes, write{key: note.Key, value: note.Value})
	}
	if r.Citations == nil {
		r.Citations = a.Sees.cite(s.Catalog(), a.Use, v)
	}
	if failed(err) && !run.Recoverable(err) {
		return r, err
	}
	// The model has been told that this work is under way, so it is seen through even if the agent then failed.
	var later error
	if r.inner, later = b.finish(ctx, s); errors.Is(later, run.ErrWaiting) {
		return r, later
	}
	return r, run.First([]error{err, later})
}

// branches serves the calls of one turn of an agent.
type branches struct {
	*visit
	variables json.RawMessage // the flow's, without the agent's own

	mu    sync.Mutex
	calls map[int]outcome // by number
	walks map[int]walk
}

// before returns what the calls below a number did, in order.
func (b *branches) before(number int) (all outcome) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, n := range slices.Sorted(maps.Keys(b.calls)) {
		if n < number {
			all.events, all.next = append(all.events, b.calls[n].events...), append(all.next, b.calls[n].next...)
		}
	}
	return all
}

const allCalls = 1 << 30

// Roots implements [agent.Flow].
func (b *branches) Roots() template.Values {
	return new(b.after(b.before(allCalls).events)).roots(b.in)
}

// Serve implements [agent.Flow]. A branch that fails is a tool that fails: the model is told.
func (b *branches) Serve(ctx context.Context, s run.Scope, call agent.Detour) (result json.RawMessage, err error) {
	w, o := b.after(b.before(call.Peers).events), outcome{}
	w.call, w.aloud, w.halt, s = &call, false, nil, s.WithVariables(b.variables)
	_, err = settle(ctx, s, "tool", agent.BranchKind+"/"+call.Tool, func(step *run.Step) (err error) {
		if w.args, err = call.Arguments(); err != nil {
			return err
		}
		in := b.in.with(w.args)
		entries := slices.DeleteFunc(slices.Clone(b.node.entries), func(e *Edge) bool { return e.Branch != call.Branch })
		if entries, err = w.choose(entries, w.values(s, in)); err != nil {
			return err
		}
		o, err = b.node.inner.run(ctx, s, w, along(entries, in))
		for _, e := range slices.Backward(o.events) {
			if n := b.nodes[e.node]; n != nil && is[*resolveNode](n) && n.holder == b.node && e.failure == nil {
				result = orNull(e.output)
			}
		}
		step.Input, step.Output = w.args, result
		return unfinished(s, err)
	})
	if failed(err) {
		return nil, err
	} else if err != nil {
		o.next = nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.walks == nil {
		b.walks = map[int]walk{}
	}
	b.calls[call.Number], b.walks[call.Number] = o, w.after(o.events)
	return result, err
}

// finish runs what follows each call's resolve. It returns all that the branches did, and the edges by which
// they left the agent.
func (b *branches) finish(ctx context.Context, s run.Scope) (all outcome, err error) {
	numbers := slices.Sorted(maps.Keys(b.calls))
	later := make([]outcome, len(numbers))
	err = s.Parallel(len(numbers), len(numbers), func(i int) (err error) {
		w, n := b.walks[numbers[i]], numbers[i]
		w.halt = b.halt
		later[i], err = b.node.inner.run(ctx, s.At(":after-"+strconv.Itoa(n)), w, b.calls[n].next)
		return err
	})
	all.events = b.before(allCalls).events
	for _, o := range later {
		all.events, all.next = append(all.events, o.events...), append(all.next, o.next...)
	}
	return all, err
}

// resolveNode returns its input to the agent whose branch it is in.
type resolveNode struct {
	Result json.RawMessage `json:"result,omitempty" form:"common" doc:"What the agent is told, as a text or JSON template. By default, its input."`
}

func (r *resolveNode) check(c checker) { c.at("result").json(r.Result) }

func (r *resolveNode) run(_ context.Context, _ run.Scope, v *visit) (result, error) {
	if r.Result == nil {
		return gave(v.in.Output, nil)
	}
	return gave(v.fill(r.Result))
}
