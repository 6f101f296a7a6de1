package flow

import (
	"context"
	"encoding/json"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/schema"
)

type setNode struct {
	passing
	Scratchpad schema.Map[json.RawMessage] `json:"scratchpad,omitempty" form:"common" doc:"Keys that last for this run, with their values as JSON templates."`
	Context    schema.Map[json.RawMessage] `json:"context,omitempty" form:"common" doc:"Keys that last with the thread."`
	Extend     bool                        `json:"extend,omitempty" doc:"Add each value to a list under its key, in place of overwriting."`
}

func (n *setNode) check(c checker) {
	c.at("scratchpad").members(n.Scratchpad)
	c.at("context").members(n.Context)
	if len(n.Scratchpad)+len(n.Context) == 0 && c.node.Input == nil {
		c.Errorf("needs scratchpad or context to write, or an input to hand on")
	}
}

// run gives all that it wrote as its output.
func (n *setNode) run(_ context.Context, _ run.Scope, v *visit) (r result, err error) {
	var wrote schema.Map[json.RawMessage]
	for i, keys := range []schema.Map[json.RawMessage]{n.Scratchpad, n.Context} {
		for _, key := range keys {
			value, err := v.fill(key.Value)
			if err != nil {
				return r, err
			}
			r.writes = append(r.writes, write{i == 1, key.Key, value, n.Extend})
			wrote.Set(key.Key, value)
		}
	}
	if r.Output = v.in.Output; wrote != nil {
		r.Output, err = schema.Marshal(wrote)
	}
	return r, err
}
