package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"beadle/internal/contracts/budget"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
)

// Question is a request, with all that a run wants done around it.
type Question struct {
	Request
	// Models are tried in order, until one answers.
	Models []definition.Ref
	// Timeout, if set, bounds each attempt.
	Timeout time.Duration
	// Shortens says that the caller will ask again with less if the context window overflows. Otherwise
	// the next model is tried.
	Shortens bool
	// Once forbids retries.
	Once bool
	// Traced records the messages in the step, for a request that the steps before it do not show.
	Traced bool

	// Aloud makes the reply's text part of the answer, streamed to whoever listens to the run.
	Aloud bool
	// FlushOn holds streamed text back until one of these appears in it.
	FlushOn []string
	// OnCalls, if set, is shown the reply's calls before they are recorded.
	OnCalls func([]Call)
	// Review, if set, sees the whole message before anyone else does, and may change it. It may do steps
	// below the scope that it is given.
	Review func(context.Context, run.Scope, *Message) (Finding, error)
}

// Finding is what a review made of a message.
type Finding struct {
	// Blocked names the guardrail that stopped it.
	Blocked string `json:"-"`
	// Fault says why it is not an acceptable answer.
	Fault string `json:"fault,omitempty"`
	// Aside keeps its text from the user.
	Aside bool `json:"-"`
}

// Answer is the reply to a [Question].
type Answer struct {
	Reply
	Finding
	// By is the one of the question's models that gave it.
	By definition.Ref
}

// record is a model step's output. What the model said aloud is the step's Text.
type record struct {
	Text      string  `json:"text,omitempty"`
	Reasoning string  `json:"reasoning,omitempty"`
	Calls     []Call  `json:"calls,omitempty"`
	Native    *Native `json:"native,omitempty"`
	Usage     Usage   `json:"usage"`
	Finding
}

// A failed step has one of these as its output if a replay must know more than that it failed.
const (
	tooLong = `{"too_long":true}`
	final   = `{"final":true}` // no other model is asked
)

type overflow struct{ error }

func (o overflow) Unwrap() error { return o.error }

// Overflowed reports whether a call failed because its input exceeds the model's context window.
func Overflowed(err error) bool {
	_, ok := errors.AsType[overflow](err)
	return ok
}

// Ask is the one way to call a model. The first model's step is at s, and its fallbacks' are below.
func Ask(ctx context.Context, s run.Scope, q Question) (Answer, error) {
	var failures error
	for i, ref := range q.Models {
		c := caller{Question: q, scope: placeOf(s, i), spare: i+1 < len(q.Models)}
		step, err := c.call(ctx, ref)
		if err == nil {
			return answerIn(step, ref)
		} else if !run.Recoverable(err) || step == nil {
			return Answer{}, err
		}
		if failures != nil {
			err = fmt.Errorf("%w. Then its fallback, %w", failures, err)
		}
		failures = err
		switch outcome := string(step.Output); {
		case placeOf(s, i+1).Recorded(): // a replay goes the way that the run did
		case outcome == tooLong && (q.Shortens || !c.spare):
			return Answer{}, overflow{failures}
		case outcome == final:
			return Answer{}, failures
		}
	}
	return Answer{}, failures
}

func placeOf(s run.Scope, model int) run.Scope {
	if model == 0 {
		return s
	}
	return s.At(":fallback-" + strconv.Itoa(model))
}

func (c caller) call(ctx context.Context, ref definition.Ref) (_ *run.Step, err error) {
	if c.def, c.provider, err = definition.Resolve[Provider](c.scope.Catalog(), ref); err != nil {
		return nil, err
	}
	if c.estimate = c.ask(); c.Aloud {
		budget.Expect(c.scope, c.estimate)
	}
	return c.scope.Do(ctx, "model", c.def.String(), func(step *run.Step) error { return c.attempt(ctx, step) })
}

func answerIn(step *run.Step, by definition.Ref) (Answer, error) {
	var r record
	err := schema.Unmarshal(step.Output, &r)
	r.Blocked = step.Blocked
	message := Message{Role: Assistant, Text: step.Text + r.Text, Reasoning: r.Reasoning, Calls: r.Calls, Native: r.Native}
	return Answer{Reply{message, step.Truncated, r.Usage}, r.Finding, by}, err
}

// Sees reports whether a model is taken to read images.
func Sees(c *definition.Catalog, ref definition.Ref) bool {
	_, provider, err := definition.Resolve[Provider](c, ref)
	picture := Request{Messages: []Message{{Role: User, Images: []Image{{}}}}}
	return err == nil && !slices.ContainsFunc(objections(provider, picture), func(o Objection) bool { return o.Setting == Images })
}
