package steps

import (
	"context"
	"encoding/json"
	"slices"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// leaves are the types of step that hold no other steps.
var leaves = []schema.Variant[action]{
	{Name: "http", Doc: "Sends an HTTP request.", New: func() action { return &httpStep{} }},
	{Name: "prompt", Doc: "Asks a model.", New: func() action { return &promptStep{} }},
	{Name: "condition", Doc: "Goes on only if a condition holds.", New: func() action { return &conditionStep{} }},
	{Name: "value", Doc: "Makes a value from a template.", New: func() action { return &valueStep{} }},
	{Name: "search", Doc: "Searches a knowledge base.", New: func() action { return &searchStep{} }},
	{Name: "app", Doc: "Runs an action of a connected app.", New: func() action { return &appStep{} }},
	{Name: "tool", Doc: "Calls another tool.", New: func() action { return &toolStep{} }},
}

// ownLeaves are those that use no other definition, which an app's action may not.
func ownLeaves() []schema.Variant[action] {
	return slices.DeleteFunc(slices.Clone(leaves), func(v schema.Variant[action]) bool {
		return !slices.Contains([]string{"http", "condition", "value"}, v.Name)
	})
}

// withRepeat adds a repeat, whose own steps are each an S.
func withRepeat[S written](others []schema.Variant[action]) []schema.Variant[action] {
	return append([]schema.Variant[action]{
		{Name: "repeat", Doc: "Runs steps for each item of a list.", New: func() action { return &repeatStep[S]{} }},
	}, others...)
}

func oneOf(types []schema.Variant[action]) schema.Union[action] {
	return schema.Union[action]{Key: "type", Variants: types}
}

var actions = oneOf(withRepeat[leafStep](leaves))

// Step is one step of a tool.
type Step struct {
	head
	action action
}

// head holds the fields that every type of step has.
type head struct {
	Name            definition.Name `json:"name" doc:"Later steps read this one as steps.NAME."`
	ContinueOnError bool            `json:"continue_on_error,omitempty" doc:"Go on if it fails. Later steps can read its ok, error and status."`
}

// action is what one type of step does.
type action interface {
	check(checker)
	run(context.Context, run.Scope, call) (result, error)
}

// acting is an action that reaches beyond the tool.
type acting interface {
	effect(c *definition.Catalog, subject string) tool.Effect
}

type result struct {
	output  json.RawMessage // nil for a step that has none
	fields  template.Values // what later steps find under steps.NAME, beside ok and output
	changed bool
	skip    []definition.Name
	end     json.RawMessage // the template of the output with which to end here
}

// Schema implements [schema.Describer].
func (Step) Schema() *schema.Schema { return actions.Schema(schema.For[head]()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (s *Step) UnmarshalJSON(doc []byte) (err error) {
	if s.action, err = actions.Decode(doc); err != nil {
		return err
	}
	return json.Unmarshal(doc, &s.head)
}

// leafStep is a step within a repeat. To nest further, a repeat calls another tool.
type leafStep struct{ Step }

// Schema implements [schema.Describer].
func (leafStep) Schema() *schema.Schema { return oneOf(leaves).Schema(schema.For[head]()) }

// ownStep and ownLeafStep are the same two in an app's action.
type (
	ownStep     struct{ Step }
	ownLeafStep struct{ Step }
)

// Schema implements [schema.Describer].
func (ownStep) Schema() *schema.Schema {
	return oneOf(withRepeat[ownLeafStep](ownLeaves())).Schema(schema.For[head]())
}

// Schema implements [schema.Describer].
func (ownLeafStep) Schema() *schema.Schema { return oneOf(ownLeaves()).Schema(schema.For[head]()) }

// written is any of those, which differ only in the types that their schemas allow.
type written interface{ step() Step }

func (s Step) step() Step { return s }
