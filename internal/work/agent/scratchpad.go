package agent

import (
	"context"
	"sync"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/template"
)

// The scratchpad is the run's own journal: a note is the arguments of the step that wrote it. So it is
// shared by all the agents of a run, survives a crash, and needs no store.

const writeNoteName = "write_note"

var writeNoteTool = sync.OnceValue(func() tool.Builtin {
	return tool.NewBuiltin(writeNoteName, "Keeps a note on a scratchpad until this task ends. A note of the same name is replaced.", `{
		"name": {"type": "string", "minLength": 1, "maxLength": 64},
		"text": {"type": "string", "maxLength": 20000}}`)
})

var readNotesTool = sync.OnceValue(func() tool.Builtin {
	return tool.NewBuiltin("read_notes", "Reads all the notes on the scratchpad.", `{}`)
})

func writeNote(context.Context, tool.Invocation) (any, error) { return "Noted.", nil }

func readNotes(_ context.Context, in tool.Invocation) (any, error) { return notes(in.Scope), nil }

func notes(s run.Scope) template.Values {
	all := template.Values{}
	for _, step := range s.Steps(func(step *run.Step) bool { return step.Source == tool.BuiltinKind+"/"+writeNoteName }) {
		all[gjson.GetBytes(step.Input, "name").Str] = gjson.GetBytes(step.Input, "text").Str
	}
	return all
}
