// Package answer is what agents and prompts share: how a model is chosen and set up, and how what goes
// to it and comes from it is checked.
package answer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"beadle/internal/contracts/guardrail"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/project"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/attachment"
)

// Options are the fields that agents and prompts both have.
type Options struct {
	Model           *definition.Ref  `json:"model,omitempty" kinds:"model" form:"common" doc:"By default, the project's chat model."`
	Fallback        []definition.Ref `json:"fallback,omitempty" max:"8" kinds:"model" doc:"Models to try in turn when that one fails."`
	Temperature     *float64         `json:"temperature,omitempty" min:"0" max:"2" doc:"By default, the provider's."`
	MaxTokens       int              `json:"max_tokens,omitempty" min:"1" max:"10000000" doc:"The most that one model call may write. By default, the provider's limit."`
	Timeout         schema.Duration  `json:"timeout,omitempty" doc:"The longest that one model call may take."`
	ReasoningEffort model.Effort     `json:"reasoning_effort,omitempty" enum:"none,minimal,low,medium,high" doc:"By default, the provider's."`
	OutputSchema    json.RawMessage  `json:"output_schema,omitempty" form:"schema" doc:"A JSON Schema. The output is then a JSON value that fits it."`
	MaxRepairs      *int             `json:"max_repairs,omitempty" min:"0" max:"10" default:"2" doc:"How often an answer that does not fit is asked for again."`
	StrictSchemas   bool             `json:"strict_schemas,omitempty" doc:"Have the provider hold calls and the answer exactly to their schemas."`
	FlushOn         []string         `json:"flush_on,omitempty" min:"1" max:"32" doc:"Hold streamed text until one of these appears in it."`
	Declared
	Guardrails  []definition.Ref   `json:"guardrails,omitempty" max:"20" kinds:"guardrail" doc:"By default, the project's. An empty list means none."`
	Attachments attachment.Options `json:"attachments,omitzero" doc:"How attached documents are read."`
	HideContent bool               `json:"hide_content,omitempty" doc:"Keep only metadata in traces and logs."`

	shape *schema.Validator
}

// Holder is a definition that embeds [Options].
type Holder interface{ AnswerOptions() *Options }

// AnswerOptions implements [Holder].
func (o *Options) AnswerOptions() *Options { return o }

// Effect is for a holder that serves as a [tool.Tool]. It changes nothing by itself: each call that it
// makes is decided then.
func (*Options) Effect(*definition.Catalog, json.RawMessage) tool.Effect {
	return tool.Reads.And(tool.Effect{Consults: true})
}

// CheckOptions readies the options. Sample adds the holder's own settings to a request that is like its real ones.
func (o *Options) CheckOptions(c *definition.Check, sample func(*definition.Catalog, *model.Request)) {
	if o.Model != nil {
		c.At("model").Use(o.Model, model.Kind)
	}
	for i := range o.Fallback {
		c.At("fallback", i).Use(&o.Fallback[i], model.Kind)
	}
	for i := range o.Guardrails {
		c.At("guardrails", i).Use(&o.Guardrails[i], guardrail.Kind.Name)
	}
	if i := slices.Index(o.FlushOn, ""); i >= 0 {
		c.At("flush_on", i).Errorf("is empty")
	}
	o.Attachments.CheckReading(c.At("attachments"))
	o.checkShape(c.At("output_schema"))
	o.CheckVariables(c)
	c.Across(func(c *definition.Check, catalog *definition.Catalog) { o.CheckModels(c, catalog, sample) })
}

// CheckModels reports the settings that the models cannot take.
func (o *Options) CheckModels(c *definition.Check, catalog *definition.Catalog, sample func(*definition.Catalog, *model.Request)) {
	models, err := o.models(catalog)
	if err != nil {
		c.At("model").Errorf("%v", err)
	}
	req := o.with(model.Request{})
	sample(catalog, &req)
	for _, ref := range models {
		model.CheckTakes(c, catalog, ref, req)
	}
}

func (o *Options) models(c *definition.Catalog) ([]definition.Ref, error) {
	first := cmp.Or(o.Model, project.Of(c).Models.Chat)
	if first == nil {
		return nil, fmt.Errorf("is required, unless %s names a default under models.chat", project.Ref)
	}
	return append([]definition.Ref{*first}, o.Fallback...), nil
}

// with returns req with the options that a provider is sent.
func (o *Options) with(req model.Request) model.Request {
	req.Temperature, req.MaxTokens, req.Effort = o.Temperature, o.MaxTokens, o.ReasoningEffort
	req.Output, req.Strict = o.OutputSchema, o.StrictSchemas
	return req
}

// Veiled is a definition that has a say in what a trace shows.
type Veiled interface {
	// Veils reports whether it hides all content, and gives the guardrails that it has.
	Veils(*definition.Catalog) (all bool, guards guardrail.Set)
}

// Veils implements [Veiled].
func (o *Options) Veils(c *definition.Catalog) (bool, guardrail.Set) {
	guards, _ := guardrail.Of(c, o.Guardrails) // the run itself reports a failure
	return o.HideContent, guards
}

type veilKey struct{ *definition.Definition }

// Veil is the [run.Executor.Veil] of agents, prompts and flows. A run has one trace, so it hides all that any
// of them which may take part in it asks to.
func Veil(c *definition.Catalog, def *definition.Definition) run.Veil {
	return definition.Memo(c, veilKey{def}, func() run.Veil {
		var (
			guards guardrail.Set
			hide   bool
		)
		for _, part := range c.Reach(def) {
			if veiled, ok := part.Spec.(Veiled); ok {
				all, own := veiled.Veils(c)
				guards, hide = guards.And(own), hide || all
			}
		}
		veil := guards.Veil()
		veil.All = hide
		return veil
	})
}
