package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"beadle/internal/contracts/approval"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/template"
	"beadle/internal/work/agent"
	"beadle/internal/work/answer"
	"beadle/internal/work/attachment"
	"beadle/internal/work/speech"
	"beadle/internal/work/thread"
)

// Executor runs a flow.
var Executor = run.Executor{Admit: admit, Execute: execute, Veil: answer.Veil, Converses: Chats, Retries: true}

// Chats reports whether a definition is a flow with a chat trigger.
func Chats(def *definition.Definition) bool {
	f, ok := def.Spec.(*Spec)
	return ok && f.Chats()
}

// Chats reports whether the flow has a chat trigger.
func (f *Spec) Chats() bool { return f.Trigger.Chat() != nil }

func admit(ctx context.Context, e *run.Engine, c *definition.Catalog, def *definition.Definition, req *run.Request) error {
	_, f, err := definition.Resolve[*Spec](c, def.Ref)
	if err != nil || req.Parent != "" {
		return err
	}
	switch chat := f.Trigger.Chat(); {
	case req.Node != "":
		err = f.admitTrial(def, req)
	case chat == nil:
	case !chat.Uploads && attachment.Any(req):
		err = fault.New(fault.Invalid, "files: %s takes no uploads", def.Latest())
	case strings.TrimSpace(template.Plain(req.Input)) == "" && len(req.Files) == 0:
		err = fault.New(fault.Invalid, "input is empty; send the user's message to %s in it", def.Latest())
	}
	if err = cmp.Or(err, f.AdmitVariables(def, req)); err != nil {
		return err
	}
	req.Hidden = append(req.Hidden, tool.HiddenBy(c, def, req)...)
	return f.admitFiles(ctx, e.Secrets, c, req)
}

func execute(ctx context.Context, s run.Scope, def *definition.Definition) (run.Result, error) {
	if s.Request().Parent != "" {
		return agent.Suggest(ctx, s, def)
	}
	_, f, err := definition.Resolve[*Spec](s.Catalog(), def.Ref)
	if err != nil {
		return run.Result{}, err
	}
	var r result
	input, err := speech.Input(ctx, s)
	if err == nil {
		r, err = f.perform(ctx, s, def, input)
	}
	err = afterDoubts(s, err)
	if saved := saveContext(ctx, s, def, r.inner.events); saved != nil && !failed(err) {
		err = saved
	}
	if r.Then = f.Trigger.Ended(s); s.Request().Thread != "" {
		r.Turn = turnOf(s, input, err).Stored()
	}
	return r.Result, err
}

func (f *Spec) perform(ctx context.Context, s run.Scope, def *definition.Definition, input json.RawMessage) (result, error) {
	req := s.Request()
	history, quotes, err := f.history(s, def)
	if err != nil {
		return result{}, err
	}
	fetched, err := quotesMarked(s)
	if err = cmp.Or(err, mark(ctx, s, quotes || fetched || f.Trigger.Outside(req)), attachment.Mark(ctx, s.At(":files"))); err != nil {
		return result{}, err
	}
	in := message{saying: sayingOf(input), files: requested(s)}
	if req.Node != "" {
		return try(ctx, s, def, in)
	}
	m := newMemory()
	if m.context, err = loadContext(ctx, s, def); err != nil {
		return result{}, err
	}
	w := newWalk(m)
	w.history = history
	return w.enter(ctx, s, def.Ref, "", in, true)
}

// mark notes that the input at s is outside content, if it is.
func mark(ctx context.Context, s run.Scope, outside bool) error {
	if !outside {
		return nil
	}
	return s.At(":input").Mark(ctx, "input")
}

// history returns the way to a chat's earlier messages, and whether those may quote outside content that
// left no mark.
func (f *Spec) history(s run.Scope, def *definition.Definition) (read func() ([]model.Message, error), quotes bool, err error) {
	chat := f.Trigger.Chat()
	if chat == nil {
		return nil, false, nil
	}
	var given []model.Message
	if s.Request().History != nil {
		given, quotes, err = agent.Given(s, def)
	}
	return sync.OnceValues(func() (_ []model.Message, err error) {
		past := thread.Given(given, chat.History)
		if s.Request().History == nil {
			past, err = thread.Read(s, chat.History)
		}
		return past.Before(nil), err
	}), quotes, err
}

// turnOf returns what the thread keeps of a run: its input, and all that it has told the user.
func turnOf(s run.Scope, input json.RawMessage, err error) thread.Turn {
	var said, awaited []string
	for _, step := range s.Steps(func(step *run.Step) bool { return step.Text != "" }) {
		said = append(said, step.Text)
	}
	for _, step := range approval.Awaited(s) {
		awaited = append(awaited, tool.NameIn(step.Source))
	}
	switch awaited = slices.Compact(slices.Sorted(slices.Values(awaited))); {
	case failed(err):
		said = append(said, thread.Interrupted)
	case errors.Is(err, run.ErrWaiting) && awaited != nil:
		said = append(said, thread.Awaiting(awaited))
	case err != nil:
		said = append(said, "I am waiting, and will go on by myself.")
	}
	asked := model.Message{Role: model.User, Text: cmp.Or(template.Plain(input), "(no message)")}
	turn := thread.Turn{Messages: []model.Message{asked}, Files: attachment.Files(s)}
	return turn.Ending(cmp.Or(answer.Paragraphs(said...), "(no answer)"))
}
