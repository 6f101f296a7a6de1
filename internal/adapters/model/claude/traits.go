// Package claude knows what Anthropic's models take, whichever provider serves them.
package claude

import (
	"regexp"
	"strings"
	"sync"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`claude-(?:([a-z]+)-)?(\d)(?:[-.](\d)\b)?`) })

// Traits are what a model's name tells. Rules are written for a version and all later ones, so
// that a new model is taken to be like the last.
type Traits struct {
	family string
	// version is 46 for 4.6, and zero for a name that is not Claude's.
	version  int
	supports model.Supports
}

// Of returns the traits of a model. Its name may have a cloud's prefix and suffix.
func Of(c *model.Common) Traits {
	t := Traits{supports: c.Supports}
	if m := namePattern().FindStringSubmatch(c.Model); m != nil {
		t.family, t.version = m[1], 10*int(m[2][0]-'0')
		if m[3] != "" {
			t.version += int(m[3][0] - '0')
		}
	} else if strings.Contains(c.Model, "claude-mythos") { // the preview has no number
		t.family, t.version = "mythos", 47
	}
	return t
}

// Known reports whether the model is Claude.
func (t Traits) Known() bool { return t.version > 0 }

// TakesSchemas reports whether the model can be held to a schema.
func (t Traits) TakesSchemas() bool { return wire.Supported(t.supports.OutputSchema, t.version >= 45) }

func (t Traits) adaptive() bool { return t.version >= 46 }

func (t Traits) alwaysThinks() bool {
	return t.family == "fable" || t.family == "mythos" || t.family == "opus" && t.version >= 55
}

func (t Traits) thinksUnasked() bool {
	return t.alwaysThinks() || t.version >= 50 && t.family != "haiku"
}

// Objections lists what the model cannot take in req, apart from schemas.
func (t Traits) Objections(req model.Request) (o wire.Objections) {
	asked := req.Effort != "" && req.Effort != model.NoEffort
	budgeted := asked && !t.adaptive()
	if heat := req.Temperature; heat != nil {
		takes := wire.Supported(t.supports.Temperature, t.version < 47)
		o.Add(!takes, model.Temperature, "it takes no temperature; remove it")
		o.Add(takes && t.Known() && *heat > 1, model.Temperature, "its temperature is at most 1; lower it")
		o.Add(takes && t.Known() && *heat < 1 && asked, model.Temperature,
			"it takes no temperature while it thinks; remove this or reasoning_effort")
	}
	o.Add(asked && !wire.Supported(t.supports.Reasoning, !t.Known() || t.version >= 37), model.ReasoningEffort,
		"it does not think before it answers; remove this")
	o.Add(req.Effort == model.NoEffort && t.alwaysThinks(), model.ReasoningEffort, "it always thinks; use low")
	o.Warn(req.Effort == model.Minimal && t.adaptive(), model.ReasoningEffort, "its least effort is low, which is sent instead")
	o.Add(budgeted && req.MaxTokens > 0 && req.MaxTokens <= leastBudget, model.MaxTokens,
		"it needs more than 1024 tokens to think; raise this, or remove reasoning_effort")
	if req.ToolChoice == model.Required {
		o.Add(budgeted && t.Known(), model.ToolUse, "it cannot be made to call a tool while it thinks; use auto, or remove reasoning_effort")
		o.Add(t.version > 50 && t.thinksUnasked(), model.ToolUse, "it cannot be made to call a tool; use auto")
	}
	o.Images(req, wire.Supported(t.supports.Images, true))
	return o
}
