package bedrock

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"beadle/internal/adapters/model/claude"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// A family is what some models are known to take through Converse. The zero value is safe for any.
type family struct {
	// claude has the rest of the facts about Anthropic's models.
	claude claude.Traits
	// effort asks any other model to reason. It is nil for one that takes no effort.
	effort effortFields
	// refuses are the efforts that it does not take all the same.
	refuses []model.Effort

	caches, schemas bool
	// richResults is set where a tool's result takes a status, and may share a message with text.
	richResults bool
	// unboundedAtHigh is set where high effort rules out a temperature and an output limit.
	unboundedAtHigh bool

	alwaysThinks, noForcing, noSystem, noImages, noTemperature bool
}

var (
	belowLow    = []model.Effort{model.NoEffort, model.Minimal}
	onlyMinimal = []model.Effort{model.Minimal}
	onOrOff     = []model.Effort{model.Minimal, model.Low, model.Medium}

	// families goes by part of a model's id. The first match counts.
	families = []struct {
		part string
		family
	}{
		{"claude-v2", family{noImages: true, noForcing: true}},
		{"claude-instant", family{noImages: true, noForcing: true}},
		{"claude-3-7", family{richResults: true, caches: true}},
		{"claude-3-5-haiku", family{richResults: true, caches: true, noImages: true}},
		{"claude-3", family{richResults: true}},
		{"claude-haiku-4-5", claudeWithSchemas},
		{"claude-sonnet-4-5", claudeWithSchemas},
		{"claude-sonnet-4-6", claudeWithSchemas},
		{"claude-opus-4-5", claudeWithSchemas},
		{"claude-opus-4-6", claudeWithSchemas},
		{"claude-", family{richResults: true, caches: true}},
		{"amazon.nova-2", family{richResults: true, caches: true, effort: novaEffort, unboundedAtHigh: true, refuses: onlyMinimal}},
		{"amazon.nova-micro", family{richResults: true, caches: true, noImages: true}},
		{"amazon.nova", family{richResults: true, caches: true}},
		{"amazon.titan", family{noForcing: true, noSystem: true, noImages: true}},
		{"openai.gpt-oss", family{effort: commonEffort, refuses: belowLow, noImages: true}},
		{"openai.", family{effort: nestedEffort, refuses: onlyMinimal, noTemperature: true}},
		{"xai.", family{effort: nestedEffort, refuses: belowLow, noTemperature: true}},
		{"qwen.qwen3-coder", family{schemas: true, noImages: true}},
		{"qwen.qwen3", family{schemas: true, effort: qwenEffort, refuses: onlyMinimal}},
		{"deepseek.r1", family{alwaysThinks: true, noForcing: true, noImages: true}},
		{"deepseek.v3.2", family{effort: commonEffort, refuses: onOrOff, noImages: true}},
		{"zai.glm-5.3", family{schemas: true, effort: commonEffort, refuses: belowLow}},
		{"zai.", family{schemas: true, effort: commonEffort, refuses: onOrOff}},
		{"kimi-k2-thinking", family{schemas: true, alwaysThinks: true, noImages: true}},
		{"moonshot", family{schemas: true}},
		{"mistral.mistral-7b", family{noForcing: true, noSystem: true, noImages: true}},
		{"mistral.mixtral", family{noForcing: true, noSystem: true, noImages: true}},
		{"mistral.mistral-large-3", family{schemas: true}},
		{"mistral.ministral-3", family{schemas: true}},
		{"meta.", family{noForcing: true}},
		{"cohere.", family{noForcing: true, noImages: true}},
	}
	// Bedrock takes schemas for fewer of these models than Anthropic does.
	claudeWithSchemas = family{richResults: true, caches: true, schemas: true}
)

func (s *Spec) family() (f family) {
	name, word := cmp.Or(s.BaseModel, s.Model), s.Supports
	for _, row := range families {
		if strings.Contains(name, row.part) {
			f = row.family
			break
		}
	}
	f.caches, f.schemas = wire.Supported(s.Cache, f.caches), wire.Supported(word.OutputSchema, f.schemas)
	f.noImages, f.noTemperature = !wire.Supported(word.Images, !f.noImages), !wire.Supported(word.Temperature, !f.noTemperature)
	switch {
	case word.Reasoning == nil:
	case !*word.Reasoning:
		f.effort, f.refuses = nil, nil
	case f.effort == nil:
		f.effort = commonEffort
	default:
		f.refuses = nil
	}
	word.OutputSchema, word.Images = new(f.schemas), new(!f.noImages)
	f.claude = claude.Of(&model.Common{Model: name, Supports: word})
	return f
}

// Objections implements [model.Provider].
func (s *Spec) Objections(req model.Request) []model.Objection {
	f := s.family()
	// Claude's limits on schemas are the only ones that are published, so they serve for all.
	o := f.claude.Schemas(req).Objections
	o.Warn(req.Serial, model.ParallelCalls, wire.NoSerial)
	o.Add(f.noForcing && req.ToolChoice == model.Required, model.ToolUse, "it cannot be made to call a tool; use auto")
	if f.claude.Known() {
		return append(o, f.claude.Objections(req)...)
	}
	asked := req.Effort != "" && req.Effort != model.NoEffort
	o.Add(f.effort == nil && (asked || f.alwaysThinks && req.Effort != ""), model.ReasoningEffort,
		"it is not known to take an effort; remove this, or set the model's base_model or supports")
	o.Add(slices.Contains(f.refuses, req.Effort), model.ReasoningEffort, fmt.Sprintf("it has no effort %s; choose another, such as high", req.Effort))
	if heat := req.Temperature; heat != nil {
		o.Add(f.noTemperature, model.Temperature, "it takes no temperature; remove it")
		o.Add(!f.noTemperature && *heat > 1, model.Temperature, "its temperature is at most 1; lower it")
	}
	o.Add(f.unboundedAtHigh && req.Effort == model.High && (req.Temperature != nil || req.MaxTokens > 0), model.ReasoningEffort,
		"at high effort it takes neither temperature nor max_tokens; use medium")
	o.Images(req, !f.noImages)
	return o
}
