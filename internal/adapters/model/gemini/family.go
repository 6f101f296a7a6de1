package gemini

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// A family is what some models are known to take. The zero value suits the newest.
type family struct {
	// refuses are the efforts that the models do not take.
	refuses []model.Effort
	// leastBudget is set for models that take their effort in tokens, not as a level.
	leastBudget int
	// early models do not check signatures, and cannot hold an answer to a schema beside tools.
	early bool

	noThinking, noStrict, noSchema, noImages, noTemperature bool
}

var (
	noneOrMinimal = []model.Effort{model.NoEffort, model.Minimal}
	beforeThought = family{early: true, noThinking: true, noStrict: true, noSchema: true}

	// families goes by the start of a model's name. The first match counts.
	families = []struct {
		prefix string
		family
	}{
		{"gemini-1", beforeThought},
		{"gemini-2.0", beforeThought},
		{"gemini-2.5-flash-image", beforeThought},
		{"gemini-2.5-pro", family{early: true, leastBudget: 128, refuses: []model.Effort{model.NoEffort}}},
		{"gemini-2.5-flash-lite", family{early: true, leastBudget: 512}},
		{"gemini-2.5", family{early: true, leastBudget: 1}},
		{"gemini-3-pro", family{refuses: []model.Effort{model.NoEffort, model.Minimal, model.Medium}}},
		{"gemini-3.1-pro", family{refuses: noneOrMinimal}},
		{"gemini-3.5-flash-lite", family{refuses: []model.Effort{model.NoEffort}, noTemperature: true}},
		{"gemini-3.6", family{refuses: []model.Effort{model.NoEffort}, noTemperature: true}},
		{"gemini-3.7", family{refuses: noneOrMinimal}},
		{"gemini-3.8", family{refuses: noneOrMinimal, noTemperature: true}},
		{"gemini-3", family{refuses: []model.Effort{model.NoEffort}}},
		{"gemini-4", family{refuses: noneOrMinimal, noTemperature: true}},
		{"gemma-4", family{refuses: []model.Effort{model.NoEffort, model.Low, model.Medium}, noStrict: true, noSchema: true}},
		{"gemma", beforeThought},
	}
)

func familyOf(c *model.Common) (f family) {
	name := path.Base(c.Model)
	for _, row := range families {
		if strings.HasPrefix(name, row.prefix) {
			f = row.family
			break
		}
	}
	// An alias or a tuned model's number says too little to risk a schema on.
	f.noSchema = !wire.Supported(c.Supports.OutputSchema, !f.noSchema && strings.HasPrefix(name, "gemini-"))
	f.noThinking = !wire.Supported(c.Supports.Reasoning, !f.noThinking)
	f.noTemperature = !wire.Supported(c.Supports.Temperature, !f.noTemperature)
	f.noImages = !wire.Supported(c.Supports.Images, true)
	if c.Supports.Reasoning != nil {
		f.refuses = nil
	}
	return f
}

func (f family) objections(req model.Request) []model.Objection {
	o := f.output(req).Objections
	thinks := req.Effort != "" && req.Effort != model.NoEffort
	o.Add(f.noThinking && thinks, model.ReasoningEffort, "it does not reason; remove reasoning_effort")
	o.Add(slices.Contains(f.refuses, req.Effort), model.ReasoningEffort, fmt.Sprintf("it has no effort %s; choose another, such as high", req.Effort))
	o.Add(thinks && req.MaxTokens > 0 && req.MaxTokens <= f.leastBudget, model.MaxTokens,
		fmt.Sprintf("its least reasoning takes %d tokens; raise max_tokens", f.leastBudget))
	o.Add(f.noTemperature && req.Temperature != nil, model.Temperature, "it ignores temperature; remove it")
	o.Images(req, !f.noImages)
	o.Warn(f.noStrict && req.Strict, model.StrictSchemas, "it cannot be held to its tools' schemas; Beadle still checks what it writes")
	o.Warn(req.Serial, model.ParallelCalls, wire.NoSerial)
	return o
}

// output returns the schema that the answer is held to. Tools' schemas are taken as they are.
func (f family) output(req model.Request) wire.Schemas {
	return wire.Hold(model.Request{Output: req.Output, Strict: req.Strict}, func(doc []byte, _ bool) (json.RawMessage, error) {
		switch {
		case f.noSchema:
			return nil, wire.ErrNoSchemas
		case len(req.Tools) > 0 && (f.early || req.ToolChoice == model.Required):
			return nil, errors.New("it takes none beside these tools")
		}
		closed, err := wire.Close(doc, false)
		return closed.JSON, err
	})
}

var budgets = map[model.Effort]int{model.Minimal: 512, model.Low: 2048, model.Medium: 8192, model.High: 24576}

// thinking returns the configuration for req's effort, or nil if that needs none.
func (f family) thinking(req model.Request) *thinking {
	switch {
	case req.Effort == "", req.Effort == model.NoEffort && f.noThinking:
		return nil
	case req.Effort == model.NoEffort:
		return &thinking{Budget: new(0)}
	case f.leastBudget == 0:
		return &thinking{Shown: true, Level: strings.ToUpper(string(req.Effort))}
	}
	budget := budgets[req.Effort]
	if req.MaxTokens > 0 { // thoughts count against it, and must leave room for the answer
		budget = max(min(budget, req.MaxTokens/2), f.leastBudget)
	}
	return &thinking{Shown: true, Budget: &budget}
}
