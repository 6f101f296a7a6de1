package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/budget"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/template"
)

// A flow that another flow or an agent uses is part of their run, so its tokens, approvals, marks and
// cancellation are that run's.

// newWalk begins a run's first flow.
func newWalk(m *memory) walk {
	return walk{memory: func() *memory { return m }, spent: func(*Edge) bool { return false }}
}

// into returns the walk at the start of a flow, which shares only the scratchpad, the context and the last error
// with the one that it leaves.
func (w walk) into(s run.Scope, ref definition.Ref, in message) (_ run.Scope, _ walk, err error) {
	def, f, err := definition.Resolve[*Spec](s.Catalog(), ref)
	if err != nil {
		return s, w, err
	} else if f.body == nil {
		return s, w, fmt.Errorf("%s was published under a release that read it differently; publish it again", def)
	}
	budget.Under(s, def)
	outer := w.memory
	inner := walk{Spec: f, def: def, history: w.history, interim: w.interim, spent: w.spent, halt: w.halt, memory: sync.OnceValue(func() *memory {
		m := *outer()
		m.nodes, m.past = template.Values{}, nil
		return m.after([]event{{node: f.start.name, output: in.Output, message: true}})
	})}
	s, err = f.Enter(s, def)
	return s, inner, err
}

// enter runs a flow from one of its nodes, or from start, as steps below s.
func (w walk) enter(ctx context.Context, s run.Scope, ref definition.Ref, node string, in message, aloud bool) (r result, err error) {
	if s, w, err = w.into(s, ref, in); err != nil {
		return r, err
	}
	w.aloud = aloud
	edges := []*Edge{{to: w.nodes[node]}}
	if node == "" || node == w.start.name {
		if edges, err = w.choose(w.start.edges, w.values(s, in)); err != nil {
			return r, run.Failure(err)
		}
	}
	o, err := w.body.run(ctx, s, w, along(edges, in))
	if r.inner.events = onlyWrites(o.events); err != nil {
		return r, err
	}
	out, arrived := join(o.next)
	if w.Output != nil {
		output, err := template.JSON(w.Output, new(w.after(o.events)).values(s, out)())
		if err != nil {
			return r, run.Failure(fmt.Errorf("output: %w", err))
		}
		out.saying = sayingOf(output)
		arrived = []*saying{out.saying}
	}
	r.saying, r.files, r.passages = *out.saying, out.files, out.passages
	if !aloud {
		return r, nil
	}
	var untold []json.RawMessage
	for _, saying := range arrived {
		if !saying.delivered {
			untold = append(untold, saying.Output)
		}
	}
	r.delivered = true
	return r, tell(ctx, s.At(w.end.name), w.def, joinText(untold, paragraph))
}

type flowNode struct {
	Use definition.Ref `json:"use" kinds:"flow" doc:"The flow."`
	variables
}

func (f *flowNode) check(c checker) {
	c.At("use").Use(&f.Use, kind)
	f.variables.check(c)
}

func (f *flowNode) run(ctx context.Context, s run.Scope, v *visit) (result, error) {
	s, err := f.scope(s, v)
	if err != nil {
		return result{}, err
	}
	w := v.walk
	w.interim = !v.final()
	return w.enter(ctx, s, f.Use, "", v.in, v.aloud())
}

var asTool = sync.OnceValue(func() tool.Builtin {
	return tool.NewBuiltin("", "", `{"input": {"type": "string", "description": "What the flow is to work on."}}`)
})

// Settings implements [tool.Tool]. The flow is trusted because its own nodes mark what they fetch.
func (f *Spec) Settings() *tool.Common {
	settings := asTool().Common
	settings.Description = f.Description
	return &settings
}

// Effect implements [tool.Tool]. Each change that the flow makes is decided then.
func (f *Spec) Effect(*definition.Catalog, json.RawMessage) tool.Effect {
	return tool.Reads.And(tool.Effect{Consults: true, Fetches: f.fetches()})
}

// Run implements [tool.Tool].
func (*Spec) Run(ctx context.Context, in tool.Invocation) (json.RawMessage, error) {
	input := message{saying: sayingOf(json.RawMessage(gjson.GetBytes(in.Arguments, "input").Raw)), files: requested(in.Scope)}
	var r result
	err := mark(ctx, in.Scope, in.Marked() && !in.Scope.Outside())
	if err == nil {
		r, err = newWalk(newMemory()).enter(ctx, in.Scope, in.Definition.Ref, "", input, false)
	}
	return orNull(r.Output), in.Unfinished(err)
}
