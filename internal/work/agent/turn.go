package agent

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/template"
	"beadle/internal/work/answer"
	"beadle/internal/work/thread"
)

// Executor runs one turn of an agent.
var Executor = run.Executor{Admit: admit, Execute: execute, Veil: answer.Veil, Converses: true}

func admit(c *definition.Catalog, def *definition.Definition, req *run.Request) error {
	_, spec, err := definition.Resolve[*Spec](c, def.Ref)
	if err != nil || req.Parent != "" {
		return err
	}
	if strings.TrimSpace(template.Plain(req.Input)) == "" && len(req.Files) == 0 {
		return fault.New(fault.Invalid, "input is empty; send the user's message to %s in it", def.Latest())
	}
	for _, reached := range toolsInReach(c, def) {
		req.Hidden = append(req.Hidden, tool.HiddenBy(c, reached, req)...)
	}
	return spec.Admit(def, req)
}

type reachKey struct{ *definition.Definition }

// toolsInReach lists the tools of an agent, and of all the agents that may act for it.
func toolsInReach(c *definition.Catalog, def *definition.Definition) []definition.Ref {
	return definition.Memo(c, reachKey{def}, func() (tools []definition.Ref) {
		for _, reached := range c.Reach(def) {
			if spec, ok := reached.Spec.(*Spec); ok {
				for _, offer := range spec.Tools {
					tools = append(tools, offer.Use)
				}
			}
		}
		return tools
	})
}

// turn is one turn under way. It outlasts a handover.
type turn struct {
	thread.Turn
	root  run.Scope
	input string
	// aloud is false for an agent that another has called, which has no history and cannot hand over.
	aloud bool
	// entry is the agent that the turn was sent to. Its guardrails hold for whoever answers.
	entry *definition.Definition

	had     []string  // the agents that have had the turn
	awaited []string  // the tools whose calls await approval
	marked  bool      // by outside content that the run's own mark does not cover
	long    []passage // the texts that may be cut
}

func execute(ctx context.Context, s run.Scope, def *definition.Definition) (run.Result, error) {
	if s.Request().Parent != "" {
		return suggest(ctx, s, def)
	}
	t := &turn{root: s, input: template.Plain(s.Request().Input), aloud: true, entry: def}
	holder, err := t.holder(ctx)
	if err != nil {
		return run.Result{}, err
	}
	result, err := t.take(ctx, holder)
	switch err = cmp.Or(t.settleHandover(err != nil && !errors.Is(err, run.ErrWaiting)), err); {
	case errors.Is(err, run.ErrWaiting):
		// The thread goes on meanwhile, and its next turns must know of this one.
		return run.Result{Turn: t.Ending("I am waiting for a person to approve " + strings.Join(t.awaited, " and ") + ".").Stored()}, err
	case err != nil:
		return run.Result{Turn: t.Unfinished().Stored()}, err
	default:
		result.Turn = t.Stored()
		return result, nil
	}
}

// take has def answer the turn, or else whoever it hands over to.
func (t *turn) take(ctx context.Context, def *definition.Definition) (run.Result, error) {
	for s := t.root; ; s = t.root.At("to-" + def.Name) {
		a, err := t.begin(ctx, s, def)
		if err != nil {
			return run.Result{}, err
		}
		reply, err := a.answer(ctx)
		if err != nil {
			return run.Result{}, err
		} else if def = a.successor; def != nil {
			continue
		}
		result, err := a.voice.Result(reply)
		if err == nil && t.Messages != nil { // a message that was blocked leaves nothing
			t.Messages = append(t.Messages, reply.Message)
		}
		if err == nil && reply.Blocked == "" {
			result.Citations = a.cited(reply.Message.Text)
		}
		return result, err
	}
}
