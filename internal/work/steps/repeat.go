package steps

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

const defaultMaxItems = 1000

type repeatStep[S written] struct {
	Over     json.RawMessage `json:"over" doc:"A list, or a placeholder that gives one."`
	Steps    []S             `json:"steps,omitempty" max:"100" form:"common" doc:"What to do for each {{item}}, in order."`
	Output   json.RawMessage `json:"output,omitempty" form:"common" doc:"Each item's result. By default, its last step's."`
	MaxItems int             `json:"max_items,omitempty" default:"1000" min:"1" max:"10000" doc:"A longer list is a failure."`

	body sequence
}

func (r *repeatStep[S]) check(c checker) {
	c.at("over").json(r.Over)
	if len(r.Steps) == 0 && r.Output == nil {
		c.At("steps").Errorf("is required, unless the repeat has an output")
	}
	inner := &names{Setting: c.Setting, inputs: c.inputs, steps: slices.Clone(c.steps), inRepeat: true}
	r.body = checkSequence(checker{c.Check, inner}, r.Steps, r.Output)
}

func (r *repeatStep[S]) effect(c *definition.Catalog, _ string) tool.Effect { return r.body.effect(c) }

func (r *repeatStep[S]) run(ctx context.Context, s run.Scope, c call) (result, error) {
	items, err := r.items(c.values)
	if err != nil {
		return result{}, run.Failure(err)
	}
	earlier, _ := c.values["steps"].(template.Values)
	c.values = maps.Clone(c.values)
	outputs := make([]json.RawMessage, len(items))
	for i, item := range items {
		c.values["item"], c.values["steps"] = item, maps.Clone(earlier)
		if outputs[i], err = r.body.run(ctx, s.At(strconv.Itoa(i+1)), c); err != nil {
			// Masked before it is cut, or half of a hidden value would slip through.
			return result{}, fmt.Errorf(
				"item %d of %d (%.80s), with those before it done: %w",
				i+1,
				len(items),
				template.Plain(s.Mask(item)),
				err,
			)
		}
	}
	output, err := schema.Marshal(outputs)
	return result{output: output}, err
}

func (r *repeatStep[S]) items(values template.Values) (items []json.RawMessage, err error) {
	list, err := template.JSON(r.Over, values)
	if err != nil {
		return nil, err
	} else if string(list) == "null" || schema.Unmarshal(list, &items) != nil {
		return nil, fmt.Errorf("over must give a list, but %s does not", r.Over)
	}
	if limit := cmp.Or(r.MaxItems, defaultMaxItems); len(items) > limit {
		return nil, fmt.Errorf("there are %d items, and the limit is %d; send fewer, or raise max_items", len(items), limit)
	}
	return items, nil
}
