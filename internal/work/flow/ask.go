package flow

import (
	"context"
	"encoding/json"
	"errors"

	"beadle/internal/contracts/approval"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// askNode asks someone who may approve. A denial is its failure.
type askNode struct {
	Message string                      `json:"message" min:"1" form:"text" doc:"A template of the question."`
	With    schema.Map[json.RawMessage] `json:"with,omitempty" form:"common" doc:"What the person is shown, as JSON templates, and what the inputs start as. By default, its input."`
	Inputs  tool.Inputs                 `json:"inputs,omitempty" form:"inputs" doc:"What they are to fill in, as for a tool. That is then the output."`

	with json.RawMessage
	form tool.Common
}

func (n *askNode) passes() bool { return n.Inputs == nil }

func (n *askNode) check(c checker) {
	c.at("message").text(n.Message)
	if n.with = c.at("with").members(n.With); n.Inputs == nil {
		return
	}
	n.form.Takes(c.At("inputs"), n.Inputs)
	for _, input := range n.Inputs {
		if input.Value.Hidden || input.Value.Bind != "" {
			c.At("inputs", input.Key).Errorf("cannot be hidden or bound, since a person fills it in")
		}
	}
	for _, m := range n.With {
		if _, known := n.Inputs.Get(m.Key); !known {
			c.At("with", m.Key).Errorf("is not one of the inputs; show it in the message")
		}
	}
}

func (n *askNode) run(ctx context.Context, s run.Scope, v *visit) (result, error) {
	shown, err := v.fill(n.with)
	if n.With == nil && n.Inputs == nil {
		shown, err = v.fill(json.RawMessage(`{"input":"{{input}}"}`))
	}
	if err != nil {
		return result{}, err
	}
	q := approval.Question{Tool: v.def, Arguments: s.Mask(shown), Reason: template.Plain(s.Mask(schema.Quote(v.text(n.Message))))}
	if n.Inputs != nil {
		q.Editable, q.Form = true, n.form.Signature().Parameters
	}
	outcome, err := consult(ctx, s, q)
	switch {
	case err != nil:
		return result{}, err
	case n.Inputs == nil:
		return gave(schema.Marshal(outcome.Answer))
	case outcome.Edited != nil:
		shown = unmasked(shown, q.Arguments, outcome.Edited)
	}
	return gave(n.form.Signature().Accept(s, string(shown)))
}

// consult puts a question, and fails unless it is approved.
func consult(ctx context.Context, s run.Scope, q approval.Question) (approval.Outcome, error) {
	outcome, err := approval.Ask(ctx, s, q)
	if err == nil && outcome.Status != approval.Approved {
		err = run.Final(errors.New(outcome.Refusal()))
	}
	return outcome, err
}

// unmasked returns what a person filled in, with the real value behind each that they left as it was shown.
func unmasked(whole, shown, filled json.RawMessage) json.RawMessage {
	var before, after, actual schema.Map[json.RawMessage]
	_, _, _ = json.Unmarshal(shown, &before), json.Unmarshal(filled, &after), json.Unmarshal(whole, &actual) // each is an object
	for i, m := range after {
		if was, had := before.Get(m.Key); had && schema.Equal(was, m.Value) {
			after[i].Value, _ = actual.Get(m.Key)
		}
	}
	doc, _ := schema.Marshal(after) // made of parsed JSON
	return doc
}
