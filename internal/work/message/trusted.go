package message

import (
	"slices"
	"strings"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/work/knowledge"
	"beadle/internal/work/thread"
)

// maxTurns bounds how far back a conversation is searched.
const maxTurns = 50

// vouchByRun removes the links that are in a run's trusted material.
func (all *links) vouchByRun(in tool.Invocation) error {
	s := in.Scope
	if len(*all) == 0 {
		return nil
	}
	all.vouch(written(s.Catalog(), s.Target()))
	if all.vouch(s.Request().Instructions); len(*all) == 0 {
		return nil
	}
	var turns []thread.Turn
	err := thread.Each(s, maxTurns, func(turn thread.Turn) bool {
		turns = append(turns, turn)
		return true
	})
	r := reading{open: *all}
	for _, turn := range slices.Backward(turns) {
		r.turn(s, turn)
	}
	r.steps(s.Root())
	r.own(in)
	*all = slices.Concat(r.spoiled, r.open)
	return err
}

type writtenKey struct{ *definition.Definition }

// written returns the instructions, and all else that the project has written for def to say and do.
func written(c *definition.Catalog, def *definition.Definition) string {
	return definition.Memo(c, writtenKey{def}, func() (all string) {
		for _, reached := range c.Reach(def) {
			if slices.Contains([]string{"agent", "persona", "prompt", "flow", tool.Kind}, reached.Kind) {
				all += texts(reached.JSON)
			}
		}
		return all
	})
}

// reading goes through a conversation from its start. A trusted tool may only be repeating what it was given, so
// a link that is passed to any tool before it has been found is spoiled: no later result counts for it.
type reading struct{ open, spoiled links }

func (r *reading) passed(arguments string) {
	if len(r.open) == 0 {
		return
	}
	kept, mentioned := r.open.without(arguments)
	r.open, r.spoiled = kept, append(r.spoiled, mentioned...)
}

func (r *reading) turn(s run.Scope, turn thread.Turn) {
	for _, source := range turn.Sources {
		if trustedBase(s, source.Knowledge) {
			r.open.vouch(source.Passage)
		}
	}
	called := map[string]string{}
	for _, m := range turn.Messages {
		for _, call := range m.Calls {
			called[call.ID] = call.Name
			r.passed(unpacked(call.Arguments))
		}
		if m.Role == model.Tool && !m.Failed && trustedTool(s.Catalog(), called[m.CallID]) {
			r.open.vouch(unpacked(m.Text))
		}
	}
}

// steps reads the run's searches, and its tools' results. An agent's or a prompt's answer is no such result.
func (r *reading) steps(s run.Scope) {
	var outside []string // the paths of the steps that brought outside content
	for _, step := range s.Steps(func(*run.Step) bool { return true }) {
		if step.Kind == "tool" {
			r.passed(texts(step.Input))
		}
		within := func(path string) bool { return strings.HasPrefix(path, step.Path+"/") }
		switch {
		case len(r.open) == 0:
			return
		case step.Outside:
			outside = append(outside, step.Path)
		case step.Kind == "search", step.Kind == "tool" && strings.HasPrefix(step.Source, tool.Kind+"/") && !slices.ContainsFunc(outside, within):
			r.open.vouch(texts(step.Output))
		}
	}
}

// own reads what a trusted tool has fetched so far in the call that is under way.
func (r *reading) own(in tool.Invocation) {
	r.passed(texts(in.Arguments))
	for _, step := range in.Scope.Steps(func(step *run.Step) bool { return step.Kind == "http" || step.Kind == "app" }) {
		if r.passed(texts(step.Input)); !step.Outside {
			r.open.vouch(texts(step.Output))
		}
	}
}

func trustedTool(c *definition.Catalog, name string) bool {
	ref := definition.Ref{Kind: tool.Kind, Name: name}
	return c.Lookup(ref) != nil && !tool.EffectOf(c, ref).Fetches
}

// trustedBase allows for the outside content that a flow may have put in a trusted one, which would have marked the thread.
func trustedBase(s run.Scope, name string) bool {
	ref, c := definition.Ref{Kind: knowledge.KindName, Name: name}, s.Catalog()
	_, base, err := definition.Resolve[knowledge.Defined](c, ref)
	return err == nil && base.Common().Trusted && (!s.Outside() || !knowledge.FedByFlows(c, ref))
}
