// Package gpt holds what OpenAI's two dialects share: what its models take, and moderation.
package gpt

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

var (
	namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:ft:)?(?:o\d\b|gpt-(\d)(?:\.(\d))?)`) })
	blind       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(gpt-3|gpt-4(-\d{4}|-32k)?$|o[13]-mini)`) })
	schemaless  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(gpt-3|gpt-4(-|$)|gpt-4o-2024-05|o1-(mini|preview))`)
	})
)

// Traits are what a model's name tells. Nothing is assumed of a name that is not OpenAI's.
type Traits struct {
	name  string
	known bool
	// version is 51 for gpt-5.1, and zero for the o series.
	version  int
	supports model.Supports
}

// Of returns the traits of the named model, as an admin has corrected them.
func Of(name string, supports model.Supports) Traits {
	t := Traits{name: name, supports: supports}
	// The chat variants change what they take from one release to the next.
	if m := namePattern().FindStringSubmatch(name); m != nil && !strings.Contains(name, "-chat") {
		major, _ := strconv.Atoi(m[1]) // zero when absent
		minor, _ := strconv.Atoi(m[2])
		t.known, t.version = true, 10*major+minor
	}
	return t
}

// Reasons reports whether the model is known to think before it answers.
func (t Traits) Reasons() bool {
	return wire.Supported(t.supports.Reasoning, t.known && (t.version == 0 || t.version >= 50))
}

// thinks reports whether the model is known to think when it is given effort.
func (t Traits) thinks(effort model.Effort) bool {
	if effort == "" && t.version >= 51 && t.version <= 54 {
		return strings.Contains(t.name, "-codex") || strings.Contains(t.name, "-pro")
	}
	return t.known && t.Reasons() && effort != model.NoEffort
}

// Objections lists what the model cannot take in req.
func (t Traits) Objections(req model.Request) (o wire.Objections) {
	if heat := req.Temperature; heat != nil {
		o.Add(!wire.Supported(t.supports.Temperature, !t.thinks(req.Effort) || *heat == 1), model.Temperature,
			"it takes no temperature, as is usual while a model reasons; remove it")
		o.Add(t.known && *heat > 2, model.Temperature, "its temperature is at most 2; lower it")
	}
	if req.Effort != "" {
		o.Add(!wire.Supported(t.supports.Reasoning, !t.known || t.Reasons()), model.ReasoningEffort,
			"it does not reason before it answers; remove this")
		byName := t.supports.Reasoning == nil && t.Reasons()
		o.Add(byName && req.Effort == model.NoEffort && t.version <= 50, model.ReasoningEffort, "it always reasons; use low")
		o.Add(byName && req.Effort == model.Minimal && t.version != 50, model.ReasoningEffort, "it has no minimal effort; use low")
	}
	o.Images(req, wire.Supported(t.supports.Images, !blind().MatchString(t.name)))
	return append(o, t.Schemas(req).Objections...)
}

// NeedsResponses reports whether the model refuses req's tools in the chat dialect.
func (t Traits) NeedsResponses(req model.Request) bool {
	return len(req.Tools) > 0 && t.version >= 54 && req.Effort != model.NoEffort && (req.Effort != "" || t.version >= 56)
}
