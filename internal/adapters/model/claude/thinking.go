package claude

import (
	"cmp"
	"slices"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// BindingBeta is the beta feature that a request with a [Binding] must name.
const BindingBeta = "thinking-binding-controls-2026-08-01"

const leastBudget = 1024

var budgets = map[model.Effort]int{model.Minimal: leastBudget, model.Low: 2048, model.Medium: 8192, model.High: 16384}

// Thinking is the field of that name in a request.
type Thinking struct {
	Type    string  `json:"type"`
	Budget  int     `json:"budget_tokens,omitzero"`
	Display string  `json:"display,omitzero"`
	Binding Binding `json:"block_binding,omitzero"`
}

// Binding says what becomes of thinking whose conversation has changed since it was signed.
type Binding struct {
	Mismatch string `json:"prefix_mismatch_behavior"`
}

// A Plan is how a request asks the model to think. Fields that are zero are not sent.
type Plan struct {
	Thinking Thinking
	// Effort goes in output_config.
	Effort    model.Effort
	MaxTokens int
	// Resend reports that earlier thinking goes back with its messages.
	Resend bool
}

// Plan fits req's effort to the model, to the output limit and to the mended history.
func (t Traits) Plan(req model.Request, turns []wire.Turn) Plan {
	p := Plan{MaxTokens: cmp.Or(req.MaxTokens, t.outputLimit())}
	switch {
	case req.Effort == model.NoEffort && t.family == "sonnet" && t.version >= 55:
		p.Thinking.Type = "between_tools"
	case req.Effort == model.NoEffort && t.Known() && t.version < 37: // it knows nothing of thinking
	case req.Effort == model.NoEffort:
		p.Thinking.Type = "disabled"
	case req.Effort == "" && !t.thinksUnasked():
		p.Resend = !t.Known() // another maker's model may think unasked
	case t.adaptive():
		p.Thinking.Type, p.Effort, p.Resend = "adaptive", req.Effort, true
		if p.Effort == model.Minimal {
			p.Effort = model.Low
		}
		if t.version >= 47 { // or else it thinks in silence, which looks like a stall
			p.Thinking.Display = "summarized"
		}
		if t.version > 50 { // instructions, tools and old turns all change within a thread
			p.Thinking.Binding.Mismatch = "drop_block"
		}
	case p.MaxTokens > leastBudget && !begunWithoutThinking(turns):
		// Half of the limit is kept for the answer.
		budget := max(min(budgets[req.Effort], p.MaxTokens/2), leastBudget)
		p.Thinking, p.Resend = Thinking{Type: "enabled", Budget: budget}, true
	}
	return p
}

// outputLimit is a limit that every model of a generation takes. A request must state one.
func (t Traits) outputLimit() int {
	switch {
	case t.version >= 37:
		return 32000
	case t.version == 30:
		return 4096
	}
	return 8192
}

// begunWithoutThinking reports that the model is in the middle of calling tools, and that the first
// of those messages has no thinking. Thinking on a budget cannot start there.
func begunWithoutThinking(turns []wire.Turn) (without bool) {
	for _, turn := range slices.Backward(turns) {
		if first := turn.Messages[0]; turn.Assistant {
			without = first.Native == nil
		} else if first.Role != model.Tool {
			break
		}
	}
	return without
}
