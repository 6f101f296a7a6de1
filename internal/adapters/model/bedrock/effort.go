package bedrock

import (
	"beadle/internal/adapters/model/claude"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// effortFields writes an effort in the format of a model's maker.
type effortFields func(model.Effort) object

func commonEffort(e model.Effort) object { return object{"reasoning_effort": e} }

func qwenEffort(e model.Effort) object { return object{"reasoning_config": e} }

func nestedEffort(e model.Effort) object { return object{"reasoning": object{"effort": e}} }

func novaEffort(e model.Effort) object {
	if e == model.NoEffort {
		return object{"reasoningConfig": object{"type": "disabled"}}
	}
	return object{"reasoningConfig": object{"type": "enabled", "maxReasoningEffort": e}}
}

// reason asks for req's effort, and reports whether earlier reasoning goes back with its messages.
func (r *request) reason(req model.Request, f family, turns []wire.Turn) (resend bool) {
	switch {
	case f.claude.Known():
		return r.follow(f.claude.Plan(req, turns))
	case req.Effort == "":
	case f.effort != nil:
		r.Own = f.effort(req.Effort)
	case req.Effort != model.NoEffort || f.alwaysThinks: // a refusal is better than a setting that does nothing
		r.Own = commonEffort(req.Effort)
	}
	return true
}

func (r *request) follow(plan claude.Plan) (resend bool) {
	if plan.Thinking.Type == "" {
		return plan.Resend
	}
	plan.Thinking.Binding = claude.Binding{} // a beta that Converse is not known to have
	r.Own = object{"thinking": plan.Thinking}
	if plan.Effort != "" {
		r.Own["output_config"] = object{"effort": plan.Effort}
	}
	if plan.Thinking.Budget > 0 { // Bedrock's own limit may be below the budget
		r.Inference.MaxTokens = plan.MaxTokens
	}
	return plan.Resend
}
