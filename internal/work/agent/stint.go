package agent

import (
	"context"
	"encoding/json"
	"slices"

	"beadle/internal/contracts/guardrail"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/answer"
	"beadle/internal/work/attachment"
	"beadle/internal/work/memory"
	"beadle/internal/work/thread"
)

// stint is one agent's part in a turn.
type stint struct {
	*turn
	*Spec
	def     *definition.Definition
	scope   run.Scope
	persona *Persona
	voice   *answer.Voice
	history thread.History
	memory  Memory // the agent's, and then the persona's
	profile memory.Profile
	reads   reads

	tools     []offered // all that it has
	offered   []offered // those that the model was last told of
	calls     int
	limit     int                        // on the bytes shown of a passage
	results   map[string]json.RawMessage // the latest of each tool
	successor *definition.Definition
}

var nobody = &Persona{}

func (t *turn) begin(ctx context.Context, s run.Scope, def *definition.Definition) (_ *stint, err error) {
	a, c := &stint{turn: t, def: def, persona: nobody}, s.Catalog()
	if _, a.Spec, err = definition.Resolve[*Spec](c, def.Ref); err != nil {
		return nil, err
	}
	if a.Persona != nil {
		if _, a.persona, err = definition.Resolve[*Persona](c, *a.Persona); err != nil {
			return nil, err
		}
	}
	a.memory, a.limit = a.Memory.over(a.persona.Memory), a.MaxResult
	a.reads = reads{a.Spec.reads.profile || a.persona.reads.profile, a.Spec.reads.scratchpad || a.persona.reads.scratchpad}
	if a.scope, err = a.Enter(s, def); err != nil {
		return nil, err
	}
	if a.voice, err = a.Voice(c, def, t.aloud); err != nil {
		return nil, err
	}
	a.voice.OnCalls = a.hide
	for _, prepare := range []func(context.Context) error{a.takeOver, a.gatherTools, a.readHistory, a.recall} {
		if err := prepare(ctx); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// hear takes in the user's message, or checks it again if another agent has heard it.
func (a *stint) hear(ctx context.Context) (verdict guardrail.Verdict, err error) {
	at := a.scope.At("input")
	if a.Messages != nil {
		if verdict, err = a.voice.Guards.At(guardrail.Input).Check(ctx, at, a.Messages[0].Text, a.voice.Model()); err == nil {
			a.Messages[0].Text = verdict.Text
		}
		if verdict.Blocked != "" {
			a.Messages[0] = model.Message{Role: model.User, Text: "(a message that was blocked)"}
		}
	} else {
		var m model.Message
		if m, verdict, err = a.voice.Hear(ctx, at, a.input, "", a.quote); err == nil && verdict.Blocked == "" {
			m.Cut = a.cutIn(0)
			a.Messages = []model.Message{m}
		}
	}
	a.input = a.voice.Guards.At(guardrail.Input).Mask(a.input)
	return verdict, err
}

func (a *stint) readHistory(context.Context) (err error) {
	req := a.scope.Request()
	if !a.aloud {
		return nil
	} else if req.History == nil {
		a.history, err = thread.Read(a.scope, a.History)
		return err
	}
	var messages []model.Message
	err = schema.Unmarshal(req.History, &messages)
	for i := 0; err == nil && i < len(messages); i++ {
		// The caller sends back what it was first sent, before any guardrail.
		messages[i].Text = a.voice.Guards.At(guardrail.Input).Mask(messages[i].Text)
		messages[i].Images, _, err = attachment.Of(a.scope, i+1)
	}
	a.history = thread.Given(messages, a.History)
	// A caller that keeps the conversation keeps no marks with it, so an earlier answer may be quoting
	// any outside content that this agent can fetch.
	c := a.scope.Catalog()
	a.marked = slices.ContainsFunc(messages, func(m model.Message) bool { return m.Role == model.Assistant }) &&
		slices.ContainsFunc(toolsInReach(c, a.entry), func(ref definition.Ref) bool { return tool.EffectOf(c, ref).Fetches })
	return err
}

// conversation returns all the messages that the model is to see.
func (a *stint) conversation() []model.Message {
	all := a.history.Before(a.Messages)
	if earlier := all[:len(all)-len(a.Messages)]; (model.Request{Messages: earlier}).HasImages() {
		aging := a.OldImages
		if len(a.voice.Seeing(a.scope.Catalog())) == 0 { // or a change of model would end the thread
			aging = attachment.Drop
		}
		aging.Apply(earlier)
	}
	return all
}
