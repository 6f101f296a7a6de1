package agent

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/tool"
	"beadle/internal/work/answer"
)

// An agent serves as a tool by taking a turn within its caller's run, so that its tokens, approvals, marks
// and cancellation are that run's.

var agentAsTool = sync.OnceValue(func() tool.Builtin {
	return tool.NewBuiltin("", "", `{"input": {"type": "string", "minLength": 1,
		"description": "The task or question, with all that is needed for it. The agent sees nothing else of this conversation."}}`)
})

// Settings implements [tool.Tool]. The agent is trusted because its own tools mark what they fetch.
func (a *Spec) Settings() *tool.Common {
	settings := agentAsTool().Common
	settings.Description = a.Description
	return &settings
}

// Run implements [tool.Tool].
func (*Spec) Run(ctx context.Context, in tool.Invocation) (json.RawMessage, error) {
	t := newTurn(in.Scope, in.Definition, answer.Job{Input: json.RawMessage(gjson.GetBytes(in.Arguments, "input").Raw)})
	t.marked = in.Marked()
	result, err := t.take(ctx, in.Definition)
	return result.Output, in.Unfinished(err)
}
