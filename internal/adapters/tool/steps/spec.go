// Package steps is the tool that needs no code: a list of steps, run in order.
package steps

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
	"beadle/internal/work/httpcall"
)

const defaultTimeout = 10 * time.Minute

// Spec defines a step tool.
type Spec struct {
	tool.Common
	Inputs  tool.Inputs     `json:"inputs,omitempty" form:"common,inputs" doc:"The arguments by name, each a JSON Schema."`
	Steps   []Step          `json:"steps,omitempty" max:"100" form:"common" doc:"What the tool does, in order."`
	Output  json.RawMessage `json:"output,omitempty" form:"common" doc:"The result: a text or JSON template. By default, the last step's."`
	Timeout schema.Duration `json:"timeout,omitempty" default:"10m" doc:"How long one call may work. Waiting for approval does not count."`

	http *httpcall.Client
	body sequence
}

// Variant is the tool type steps.
func Variant(http *httpcall.Client) definition.Variant {
	return definition.Variant{
		Name: "steps", Doc: "Runs the steps that you set, in order.",
		New: func() definition.Spec { return &Spec{http: http} },
	}
}

// Check implements [definition.Spec].
func (t *Spec) Check(c *definition.Check) {
	if t.Takes(c.At("inputs"), t.Inputs); len(t.Inputs) > tool.MaxInputs {
		return
	}
	if len(t.Steps) == 0 && t.Output == nil {
		c.At("steps").Errorf("is required, unless the tool has an output")
	}
	known := &names{}
	for _, input := range t.Inputs {
		known.inputs = append(known.inputs, input.Key)
	}
	t.body = checkSequence(checker{c, known}, t.Steps, t.Output)
}

// Effect implements [tool.Tool]. It is that of all the steps, whichever a call would reach.
func (t *Spec) Effect(c *definition.Catalog, _ json.RawMessage) tool.Effect { return t.body.effect(c) }

// Run implements [tool.Tool].
func (t *Spec) Run(ctx context.Context, in tool.Invocation) (json.RawMessage, error) {
	timeout := cmp.Or(time.Duration(t.Timeout), defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, timedOut(timeout))
	defer cancel()
	values := in.Scope.Values()
	values["inputs"], values["steps"] = in.Arguments, template.Values{}
	c := call{in, t.http, values, &progress{}}
	output, err := t.body.run(ctx, in.Scope, c)
	if err != nil && c.changed != nil { // or the model would take the whole call for undone, and repeat it
		err = fmt.Errorf("%w. But step %s had already succeeded and changed data, so do not repeat the call",
			err, strings.Join(c.changed, " and step "))
	}
	return output, err
}

type timedOut time.Duration

func (t timedOut) Error() string {
	return fmt.Sprintf("the tool did not finish within %s; ask for less, or raise its timeout", time.Duration(t))
}

// call is what the steps of one call work with.
type call struct {
	tool.Invocation
	http   *httpcall.Client
	values template.Values
	*progress
}

// progress is what the steps of one call have done so far.
type progress struct {
	swayed  bool     // a model has been asked, or another tool has fetched outside content
	changed []string // the steps that have changed data
}
