package guardrail

import (
	"context"
	"slices"
	"strings"

	"beadle/internal/contracts/project"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
)

// stepKind is the kind of the steps that say what a guardrail did.
const stepKind = "guardrail"

// Set is some guardrails, applied together. Nil lets everything through.
type Set []*Spec

// Of returns the guardrails that refs name. Nil refs, unlike empty ones, mean the project's default.
func Of(c *definition.Catalog, refs []definition.Ref) (set Set, err error) {
	if refs == nil {
		refs = project.Of(c).Guardrails
	}
	for _, ref := range refs {
		_, g, err := definition.Resolve[*Spec](c, ref)
		if err != nil {
			return nil, err
		}
		set = append(set, g)
	}
	return set, nil
}

// At returns those that apply to a stage.
func (set Set) At(stage Stage) (applying Set) {
	for _, g := range set {
		if g.appliesTo(stage) {
			applying = append(applying, g)
		}
	}
	return applying
}

// And returns the guardrails of both sets, each once.
func (set Set) And(other Set) Set {
	for _, g := range other {
		if !slices.Contains(set, g) {
			set = append(slices.Clip(set), g)
		}
	}
	return set
}

// Names lists the guardrails.
func (set Set) Names() []string {
	names := make([]string, len(set))
	for i, g := range set {
		names[i] = g.name
	}
	return names
}

// Refuses reports whether a text is what one of the guardrails says when it blocks.
func (set Set) Refuses(text string) bool {
	return slices.ContainsFunc(set, func(g *Spec) bool { return g.Message == strings.TrimSpace(text) })
}

// Veil keeps out of a run's trace whatever the guardrails would keep from its model or its user.
func (set Set) Veil() (veil run.Veil) {
	if slices.ContainsFunc(set, func(g *Spec) bool { return g.PersonalData != nil || g.Words != nil }) {
		veil.Screen = set.maskJSON
	}
	veil.Discreet = slices.ContainsFunc(set, func(g *Spec) bool { return g.canBlock() && (g.appliesTo(Output) || g.appliesTo(ToolResults)) })
	return veil
}

// Verdict is what became of a text.
type Verdict struct {
	// Text is what may go on. If the text was blocked, it is the guardrail's message for the user.
	Text string
	// Blocked names the guardrail that blocked it.
	Blocked string
}

// Check is [Set.Screen] and then [Set.Judge]. The model judges topics unless another is chosen for that.
func (set Set) Check(ctx context.Context, s run.Scope, text string, model definition.Ref) (Verdict, error) {
	v, err := set.Screen(ctx, s, text)
	if err != nil || v.Blocked != "" {
		return v, err
	}
	return set.Judge(ctx, s, v.Text, model)
}
