package agent

import (
	"context"
	"encoding/json"

	"beadle/internal/contracts/budget"
	"beadle/internal/contracts/guardrail"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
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
	past    thread.History
	recalls Memory // the agent's, and then the persona's
	profile memory.Profile
	needs   reads // the same

	tools     []offered // all that it has
	offered   []offered // those that the model was last told of
	calls     int
	limit     int                        // on the bytes shown of a passage
	results   map[string]json.RawMessage // the latest of each tool
	found     []source                   // for this message, by when: always
	prepared  string                     // by the pre-script
	successor *definition.Definition
}

var nobody = &Persona{}

func (t *turn) begin(ctx context.Context, s run.Scope, def *definition.Definition) (_ *stint, err error) {
	a, c := &stint{turn: t, def: def, persona: nobody}, s.Catalog()
	if _, a.Spec, err = definition.Resolve[*Spec](c, def.Ref); err != nil {
		return nil, err
	}
	if t.node != nil {
		a.Spec = t.node.over(a.Spec)
	}
	if a.Persona != nil {
		if _, a.persona, err = definition.Resolve[*Persona](c, *a.Persona); err != nil {
			return nil, err
		}
	}
	budget.Under(s, def)
	a.recalls, a.limit = a.Memory.over(a.persona.Memory), a.MaxResult
	a.needs = a.reads.and(a.persona.reads)
	if a.scope, err = a.Enter(s, def); err != nil {
		return nil, err
	}
	if a.voice, err = a.AnswerOptions().Voice(c, def, t.job); err != nil {
		return nil, err
	}
	a.voice.OnCalls = a.hide
	for _, prepare := range []func(context.Context) error{a.takeOver, a.gatherTools, a.readHistory, a.countFrom, a.recall, a.describe, a.announce} {
		if err := prepare(ctx); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// hear takes in the user's message and, unless that is blocked, runs the pre-script on it.
func (a *stint) hear(ctx context.Context) (guardrail.Verdict, error) {
	verdict, err := a.admit(ctx)
	if err == nil && verdict.Blocked == "" && a.PreScript != nil {
		err = a.prepare(ctx, a.scope.At("pre-script"))
	}
	return verdict, err
}

// admit checks the message, even if another agent has heard it.
func (a *stint) admit(ctx context.Context) (guardrail.Verdict, error) {
	at := a.scope.At("input")
	if a.Messages != nil {
		verdict, err := a.voice.Guards.At(guardrail.Input).Check(ctx, at, a.Messages[0].Text, a.voice.Model())
		if verdict.Blocked != "" {
			a.Messages[0] = model.Message{Role: model.User, Text: "(a message that was blocked)"}
		}
		a.voice.Mask(a.Messages)
		return verdict, err
	}
	m, verdict, err := a.voice.Hear(ctx, at, a.input, "", a.quote)
	if err == nil && verdict.Blocked == "" {
		m.Cut = a.cutIn(0)
		if a.Messages = []model.Message{m}; a.direct {
			a.Files = attachment.Files(a.scope)
		}
	}
	return verdict, err
}

func (a *stint) readHistory(context.Context) (err error) {
	req := a.scope.Request()
	if !a.direct {
		a.past = a.voice.Recall(a.job.History, a.History)
		return nil
	} else if req.History == nil {
		if a.past, err = thread.Read(a.scope, a.History); a.def.Name != a.entry.Name {
			a.past.Rewrite(a.voice.Mask)
		}
		return err
	}
	messages, marked, err := Given(a.scope, a.entry)
	a.past, a.marked = a.voice.Recall(messages, a.History), marked
	return err
}

// describe records how the agent stands, for a run that is being debugged.
func (a *stint) describe(ctx context.Context) error {
	if !a.scope.Request().Debug {
		return nil
	}
	_, err := a.scope.At("configuration").Note(ctx, "configuration", a.def.String(), func(step *run.Step) (err error) {
		tools := schema.Map[string]{}
		for _, o := range a.tools {
			tools.Add(o.Name, o.Description)
		}
		step.Output, err = schema.Marshal(schema.Map[any]{
			{Key: "model", Value: a.scope.Catalog().Lookup(a.voice.Model()).String()}, {Key: "temperature", Value: a.Temperature},
			{Key: "max_tokens", Value: a.MaxTokens}, {Key: "max_steps", Value: a.MaxSteps}, {Key: "guardrails", Value: a.voice.Guards.Names()},
			{Key: "instructions", Value: a.system()}, {Key: "tools", Value: tools}, {Key: "history", Value: len(a.past.Before(nil))},
		})
		return err
	})
	return err
}

// conversation returns all the messages that the model is to see.
func (a *stint) conversation() []model.Message {
	all := a.past.Before(a.Messages)
	if a.found != nil { // which the thread does not keep
		m := &all[len(all)-len(a.Messages)]
		passages, _ := schema.Marshal(a.found) // only text
		m.Text = answer.Paragraphs(model.Data("passages", string(passages)), m.Text)
	}
	if earlier := all[:len(all)-len(a.Messages)]; (model.Request{Messages: earlier}).HasImages() {
		aging := a.OldImages
		if len(a.voice.Seeing(a.scope.Catalog())) == 0 { // or a change of model would end the thread
			aging = attachment.Drop
		}
		aging.Apply(earlier)
	}
	return all
}
