package agent

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/schema"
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

func (t *turn) readNotes(context.Context, tool.Invocation) (any, error) { return t.scratchpad(), nil }

// scratchpad returns the notes of the whole run or, in a flow, the flow's with the agent's own over them.
func (t *turn) scratchpad() template.Values {
	all, s := template.Values{}, t.root.Root()
	if t.flow != nil {
		theirs, _ := t.flow.Roots().Lookup([]string{"scratchpad"})
		for name, value := range gjson.ParseBytes(theirs).ForEach {
			all[name.Str] = json.RawMessage(value.Raw)
		}
		s = t.root
	}
	for _, note := range notesBelow(s) {
		all[note.Key] = note.Value
	}
	return all
}

func notesBelow(s run.Scope) (notes schema.Map[json.RawMessage]) {
	for _, step := range s.Steps(func(step *run.Step) bool { return step.Source == tool.BuiltinKind+"/"+writeNoteName }) {
		notes.Add(gjson.GetBytes(step.Input, "name").Str, json.RawMessage(gjson.GetBytes(step.Input, "text").Raw))
	}
	return notes
}
