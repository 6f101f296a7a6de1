package steps

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/template"
	"beadle/internal/work/graph"
)

// sequence is a checked list of steps with its output: a tool's, or a repeat's.
type sequence struct {
	steps  []Step
	output json.RawMessage
	graph  *graph.Graph
}

func checkSequence[S written](c checker, list []S, output json.RawMessage) sequence {
	steps, own := make([]Step, len(list)), make([]string, len(list))
	for i, s := range list {
		steps[i], own[i] = s.step(), string(s.step().Name)
	}
	for i, step := range steps {
		at := c.at("steps", i)
		c.later = own[i+1:]
		step.action.check(at)
		at.declare(step.Name)
	}
	c.at("output").json(output)
	return sequence{steps, output, graph.Chain(own)}
}

func (q sequence) effect(c *definition.Catalog) tool.Effect {
	effect := tool.Reads
	for _, step := range q.steps {
		if acts, ok := step.action.(acting); ok {
			effect = effect.And(acts.effect(c, "step "+string(step.Name)))
		}
	}
	return effect
}

func (q sequence) run(ctx context.Context, s run.Scope, c call) (json.RawMessage, error) {
	results, _ := c.values["steps"].(template.Values)
	output, last := q.output, json.RawMessage(`""`)
	var skipped []definition.Name
	err := q.graph.Run(s, func(s run.Scope, i int, _ []int) (graph.Route, error) {
		step := q.steps[i]
		if slices.Contains(skipped, step.Name) {
			return nil, nil
		}
		r, err := step.action.run(ctx, s, c)
		if err == nil && r.changed && !slices.Contains(c.changed, string(step.Name)) {
			c.changed = append(c.changed, string(step.Name))
		}
		fields := template.Values{"ok": err == nil, "output": r.output}
		maps.Copy(fields, r.fields)
		// A doubt about a change, or a time limit, is not the step's own failure to pass over.
		if step.ContinueOnError && run.Recoverable(err) && !run.IsUncertain(err) && ctx.Err() == nil {
			fields["error"] = err.Error()
			r.output, _ = template.JSON(json.RawMessage(`{"ok":false,"error":"{{error}}"}`), fields)
		} else if err != nil {
			return nil, fmt.Errorf("step %s: %w", step.Name, err)
		}
		if results[string(step.Name)], skipped = fields, append(skipped, r.skip...); r.output != nil {
			last = r.output
		}
		if r.end != nil {
			output = r.end
			return graph.Stop, nil
		}
		return nil, nil
	})
	if err != nil || output == nil {
		return last, err
	}
	return template.JSON(output, c.values)
}
