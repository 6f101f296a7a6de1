package flow

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
)

// Sample is the state in which a node is tried by itself.
type Sample struct {
	Nodes      map[string]json.RawMessage `json:"nodes,omitempty" doc:"The outputs of earlier nodes, by name."`
	Scratchpad map[string]json.RawMessage `json:"scratchpad,omitempty"`
	Context    map[string]json.RawMessage `json:"context,omitempty"`
	Item       json.RawMessage            `json:"item,omitempty"`
	Args       json.RawMessage            `json:"args,omitempty"`
	Error      json.RawMessage            `json:"error,omitempty"`
}

// admitTrial makes the run a test, since a node by itself is past whatever should have been asked before it.
func (f *Spec) admitTrial(def *definition.Definition, req *run.Request) error {
	if n := f.nodes[req.Node]; n == nil || n.action == nil {
		return fault.New(fault.Invalid, "%s has no node named %.80q to try%s", def.Latest(), req.Node, schema.Suggest(req.Node, slices.Sorted(maps.Keys(f.nodes))))
	} else if req.Thread != "" {
		return fault.New(fault.Invalid, "a node is tried outside any thread; give its context in sample")
	}
	req.Simulate, req.Debug = true, true
	return nil
}

// try makes one attempt at the request's node, and takes none of its edges.
func try(ctx context.Context, s run.Scope, def *definition.Definition, in message) (r result, err error) {
	var sample Sample
	if err := schema.Unmarshal(orNull(s.Request().Sample), &sample); err != nil {
		return r, err
	}
	s, w, err := newWalk(newMemory()).into(s, def.Ref, in)
	if err != nil {
		return r, err
	}
	events := []event{{failure: sample.Error}}
	for _, name := range slices.Sorted(maps.Keys(sample.Nodes)) {
		events = append(events, event{node: name, output: sample.Nodes[name], message: true})
	}
	for i, keys := range []map[string]json.RawMessage{sample.Scratchpad, sample.Context} {
		for key, value := range keys {
			events[0].writes = append(events[0].writes, write{lasting: i == 1, key: key, value: value})
		}
	}
	w.item, w.args = sample.Item, sample.Args
	n := w.nodes[s.Request().Node]
	_, step, err := visit{walk: w.after(events), node: n, in: in, arrived: []*saying{in.saying}}.attempt(ctx, s.At(n.name))
	if err != nil {
		return r, err
	} else if r.Output = step.Output; is[*routerNode](n) {
		r.Output = schema.Quote(step.Next[0])
	}
	return r, nil
}
