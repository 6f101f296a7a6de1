package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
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
	t := &turn{root: in.Scope, input: gjson.GetBytes(in.Arguments, "input").Str, entry: in.Definition, marked: in.Marked()}
	result, err := t.take(ctx, in.Definition)
	if run.Recoverable(err) && tool.Attempted(in.Scope) { // or the caller would take it for undone, and repeat it
		err = fmt.Errorf("%w. But the agent had already begun to change data, so do not repeat the call", err)
	}
	return result.Output, err
}
