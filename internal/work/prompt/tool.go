package prompt

import (
	"context"
	"encoding/json"
	"slices"

	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/answer"
)

// describeAsTool makes an argument of the input, and of each variable that is declared or used.
func (p *Spec) describeAsTool(c *definition.Check, used [][]string) {
	inputs := p.Inputs()
	if _, declared := inputs.Get("input"); declared {
		c.At("variables", "input").Errorf("is the name of the prompt's own input; choose another")
	}
	for _, path := range used {
		name, shape := path[0], `{"type":"string"}`
		if len(path) > 1 && name == "variables" {
			name = path[1]
		} else if name != "input" {
			continue
		}
		if len(path) > 2 {
			shape = `{"type":"object"}`
		}
		if _, known := inputs.Get(name); !known && len(inputs) < tool.MaxInputs {
			inputs.Add(name, tool.NewInput(shape))
		}
	}
	if len(inputs) == 0 { // or a caller could tell it nothing
		inputs.Add("input", tool.NewInput(`{"type":"string","optional":true}`))
	}
	p.asTool = tool.Common{Description: p.Description, Trusted: true}
	p.asTool.Derives(inputs)
}

// Settings implements [tool.Tool].
func (p *Spec) Settings() *tool.Common { return &p.asTool }

// Run implements [tool.Tool].
func (*Spec) Run(ctx context.Context, in tool.Invocation) (json.RawMessage, error) {
	var variables schema.Map[json.RawMessage]
	if err := json.Unmarshal(in.Arguments, &variables); err != nil {
		return nil, err
	}
	input, _ := variables.Get("input")
	variables = slices.DeleteFunc(variables, func(v schema.Member[json.RawMessage]) bool { return v.Key == "input" })
	doc, _ := schema.Marshal(variables) // made of parsed JSON
	result, err := Perform(ctx, in.Scope.WithVariables(doc), in.Definition.Ref, answer.Job{Input: input})
	return result.Output, err
}
