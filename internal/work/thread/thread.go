// Package thread keeps a conversation as whole turns, and gives a model as many as it may see.
// A turn is a user's message and all that followed from it, so no call is ever parted from its result.
package thread

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/schema"
)

// Turn is one turn, and what it leaves for later ones. With nothing but messages, it is stored as their list.
type Turn struct {
	// Messages begin with the user's.
	Messages []model.Message `json:"messages"`
	// Summary stands for earlier turns from this one on.
	Summary Summary `json:"summary,omitzero"`
	// Handover says who answers the next turn.
	Handover Handover `json:"handover,omitzero"`
	// Files are its attachments, as they came.
	Files []File `json:"files,omitempty"`
	// Sources are the passages that were found for it.
	Sources []run.Citation `json:"sources,omitempty"`

	position int64
}

// File is an attachment.
type File struct {
	Name   string     `json:"name"`
	Type   string     `json:"type,omitempty"`
	Size   int        `json:"size,omitzero"`
	Stored run.Stored `json:"stored"`
}

// Handover says that the messages which a thread sends to one agent go to another.
type Handover struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Stored returns the turn as [run.Result] takes it.
func (t Turn) Stored() []byte {
	var stored any = t
	if t.Messages == nil {
		return nil
	} else if t.Summary == (Summary{}) && t.Handover == (Handover{}) && t.Files == nil && t.Sources == nil {
		stored = t.Messages
	}
	doc, _ := schema.Marshal(stored) // holds only text, and JSON that was parsed
	return doc
}

// Parse undoes [Turn.Stored].
func Parse(stored []byte) (t Turn, err error) {
	if stored[0] == '[' {
		err = schema.Unmarshal(stored, &t.Messages)
	} else {
		err = schema.Unmarshal(stored, &t)
	}
	return t, err
}

// filesIn is [Parse] for the files alone.
func filesIn(stored []byte) (files []File, err error) {
	if stored[0] == '[' {
		return nil, nil
	}
	if listed := gjson.GetBytes(stored, "files"); listed.Exists() {
		err = schema.Unmarshal([]byte(listed.Raw), &files)
	}
	return files, err
}

// Ending returns the turn with a last message from the assistant.
func (t Turn) Ending(text string) Turn {
	t.Messages = append(slices.Clip(t.Messages), model.Message{Role: model.Assistant, Text: text})
	return t
}

// Interrupted ends a turn that failed or was cancelled.
const Interrupted = "I was interrupted before I could answer."

// Awaiting ends a turn that waits for approvals. The thread goes on meanwhile, and its next turns must know.
func Awaiting(tools []string) string {
	return "I am waiting for a person to approve " + strings.Join(tools, " and ") + "."
}

// maxKeptResult bounds a tool's result in an unfinished turn. A huge one may be why the turn failed,
// and would then fail every later turn too.
const maxKeptResult = 2000

// Unfinished returns what the thread should keep of a turn that failed or was cancelled. If tools
// were called, the model must know next time. Otherwise nothing happened, and the user can ask again.
func (t Turn) Unfinished() Turn {
	if len(t.Messages) < 2 {
		return Turn{}
	}
	t.Messages = slices.Clone(t.Messages)
	for i, m := range t.Messages {
		if m.Role == model.Tool && utf8.RuneCountInString(m.Text) > maxKeptResult {
			t.Messages[i].Text, t.Messages[i].Cut = fmt.Sprintf("%.*s… (cut)", maxKeptResult, m.Text), nil
		}
	}
	return t.Ending(Interrupted)
}
