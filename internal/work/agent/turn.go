package agent

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"beadle/internal/contracts/budget"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/template"
	"beadle/internal/work/answer"
	"beadle/internal/work/speech"
	"beadle/internal/work/thread"
)

// Executor runs one turn of an agent.
var Executor = run.Executor{Admit: admit, Execute: execute, Veil: answer.Veil, Converses: func(*definition.Definition) bool { return true }}

func admit(_ context.Context, _ *run.Engine, c *definition.Catalog, def *definition.Definition, req *run.Request) error {
	_, spec, err := definition.Resolve[*Spec](c, def.Ref)
	if err != nil || req.Parent != "" {
		return err
	}
	if strings.TrimSpace(template.Plain(req.Input)) == "" && len(req.Files) == 0 {
		return fault.New(fault.Invalid, "input is empty; send the user's message to %s in it", def.Latest())
	}
	req.Hidden = append(req.Hidden, tool.HiddenBy(c, def, req)...)
	return spec.Admit(def, req)
}

// turn is one turn under way. It outlasts a handover.
type turn struct {
	thread.Turn
	root  run.Scope
	job   answer.Job
	input string
	// direct is false for an agent that another or a flow has called, which has no thread to read or hand over.
	direct bool
	// entry is the agent that the turn was sent to. Its guardrails hold for whoever answers.
	entry *definition.Definition

	had     []string  // the agents that have had the turn
	awaited []string  // the tools whose calls await approval
	marked  bool      // by outside content that the run's own mark does not cover
	long    []passage // the texts that may be cut

	// In a flow:
	node   *Node
	flow   Flow
	left   bool // a branch did not return
	writes bool // the agent has the scratchpad's tools
}

func newTurn(s run.Scope, def *definition.Definition, job answer.Job) *turn {
	return &turn{root: s, job: job, input: template.Plain(job.Input), entry: def}
}

func execute(ctx context.Context, s run.Scope, def *definition.Definition) (run.Result, error) {
	if s.Request().Parent != "" {
		return Suggest(ctx, s, def)
	}
	job := answer.Direct(s)
	var err error
	if job.Input, err = speech.Input(ctx, s); err != nil {
		return run.Result{}, err
	}
	t := newTurn(s, def, job)
	t.direct = true
	holder, err := t.holder(ctx)
	if err != nil {
		return run.Result{}, err
	}
	result, err := t.take(ctx, holder)
	switch err = cmp.Or(t.settleHandover(err != nil && !errors.Is(err, run.ErrWaiting)), err); {
	case errors.Is(err, run.ErrWaiting):
		return run.Result{Turn: t.Ending(thread.Awaiting(t.awaited)).Stored()}, err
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
		if err != nil || t.left {
			return run.Result{}, err
		} else if def = a.successor; def != nil {
			budget.Leave(s)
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
