// Package steps checks and runs a list of steps: a tool's, or an app's action.
package steps

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/template"
	"beadle/internal/work/httpcall"
)

type (
	// Procedure is what a tool says of its steps.
	Procedure = procedure[Step]
	// AppProcedure is what an app's action does, whose steps use no other definition.
	AppProcedure = procedure[ownStep]
)

type procedure[S written] struct {
	Inputs tool.Inputs     `json:"inputs,omitempty" form:"common,inputs" doc:"The arguments by name, each a JSON Schema."`
	Steps  []S             `json:"steps,omitempty" max:"100" form:"common" doc:"What it does, in order."`
	Output json.RawMessage `json:"output,omitempty" form:"common" doc:"The result: a text or JSON template. By default, the last step's."`

	body sequence
}

// Setting is what a procedure's steps may do.
type Setting struct {
	// ChangesData allows the actions of apps that change data.
	ChangesData bool
	// InApp says that it is an app's action. Its addresses may then be paths.
	InApp bool
}

// Ready checks the procedure, whose inputs must be within their limit.
func (p *procedure[S]) Ready(c *definition.Check, setting Setting) {
	if len(p.Steps) == 0 && p.Output == nil {
		c.At("steps").Errorf("is required, unless there is an output")
	}
	known := &names{Setting: setting}
	for _, input := range p.Inputs {
		known.inputs = append(known.inputs, input.Key)
	}
	p.body = checkSequence(checker{c, known}, p.Steps, p.Output)
}

// Does returns the effect of all the steps, whichever a call would reach.
func (p *procedure[S]) Does(c *definition.Catalog) tool.Effect { return p.body.effect(c) }

// Job is one use of a procedure.
type Job struct {
	tool.Invocation
	Inputs json.RawMessage
	HTTP   *httpcall.Client
	// Site is the app that the procedure is an action of, if any.
	Site *httpcall.Site
}

// Follow runs the steps below s.
func (p *procedure[S]) Follow(ctx context.Context, s run.Scope, job Job) (json.RawMessage, error) {
	values := s.Values()
	values["inputs"], values["steps"] = job.Inputs, template.Values{}
	c := call{job, values, &progress{}}
	output, err := p.body.run(ctx, s, c)
	if err != nil && c.changed != nil { // or the model would take the whole call for undone, and repeat it
		err = fmt.Errorf("%w. But step %s had already succeeded and changed data, so do not repeat the call",
			err, strings.Join(c.changed, " and step "))
	}
	return output, err
}

// call is what the steps of one call work with.
type call struct {
	Job
	values template.Values
	*progress
}

// progress is what the steps of one call have done so far.
type progress struct {
	swayed  bool     // a model has been asked, or another tool has fetched outside content
	changed []string // the steps that have changed data
}
