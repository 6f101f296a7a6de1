package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/guardrail"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/thread"
)

const (
	handOverName = "hand_over"
	// maxHandovers bounds those of one turn.
	maxHandovers = 5
)

func (a *Spec) checkHandoffs(c *definition.Check) {
	var names []string
	for i := range a.Handoffs {
		ref := &a.Handoffs[i]
		if c.At(i).Mention(ref, kind); ref.Name == c.Name() {
			c.At(i).Errorf("is the agent itself")
		} else if slices.Contains(names, ref.Name) {
			c.At(i).Errorf("%s is listed twice", ref.Name)
		} else {
			names = append(names, ref.Name)
			c.At(i).Across(func(c *definition.Check, catalog *definition.Catalog) { a.checkSuccessor(c, catalog, *ref) })
		}
	}
	if names != nil {
		choices, _ := schema.Marshal(names) // only text
		a.handOver = tool.NewBuiltin(handOverName, "Hands the conversation over to another agent, who answers this message and later ones:",
			fmt.Sprintf(`{"agent": {"type": "string", "enum": %s}}`, choices))
	}
}

func (a *Spec) checkSuccessor(c *definition.Check, catalog *definition.Catalog, ref definition.Ref) {
	_, other, err := definition.Resolve[*Spec](catalog, ref)
	if err != nil {
		return
	}
	if a.OutputSchema != nil && (other.OutputSchema == nil || !schema.Equal(a.OutputSchema, other.OutputSchema)) {
		c.Errorf("%s would answer in its place, so it needs the same output_schema", ref.Name)
	}
}

// describeHandOver adds what each agent is for, as its definition now says.
func (a *stint) describeHandOver() tool.Builtin {
	b := a.handOver
	for _, ref := range a.Handoffs {
		if _, other, err := definition.Resolve[*Spec](a.scope.Catalog(), ref); err == nil {
			b.Description += strings.TrimSuffix("\n- "+ref.Name+": "+other.Description, ": ")
		}
	}
	return b
}

func handedTo(name string) string {
	return "Handed over. From here on, the assistant is the agent " + name + ", who now answers the user."
}

func (a *stint) handOverTo(_ context.Context, in tool.Invocation) (any, error) {
	name := gjson.GetBytes(in.Arguments, "agent").Str
	if slices.Contains(a.had, name) {
		return "", errors.New(name + " has already passed this message on; answer it yourself")
	} else if len(a.had) > maxHandovers {
		return "", fmt.Errorf("this message has been handed over %d times, which is the limit; answer it yourself", maxHandovers)
	}
	return handedTo(name), nil
}

// noteSuccessor reads the result of a handover. Of several in one message, the last stands.
func (a *stint) noteSuccessor(result string) {
	for _, ref := range a.Handoffs {
		if result == handedTo(ref.Name) {
			a.successor = a.scope.Catalog().Lookup(ref)
		}
	}
}

// takeOver notes that the agent has the turn.
func (a *stint) takeOver(context.Context) error {
	a.had = append(a.had, a.def.Name)
	if a.def.Name == a.entry.Name {
		return nil
	}
	_, entry, err := definition.Resolve[*Spec](a.scope.Catalog(), a.entry.Ref)
	if err != nil {
		return err
	}
	inherited, err := guardrail.Of(a.scope.Catalog(), entry.Guardrails)
	a.voice.Guards = a.voice.Guards.And(inherited)
	return err
}

// holder returns the agent that an earlier turn handed the thread to, or else the one that was asked.
func (t *turn) holder(ctx context.Context) (*definition.Definition, error) {
	s, c := t.root.At("handover"), t.root.Catalog()
	_, entry, err := definition.Resolve[*Spec](c, t.entry.Ref)
	// The thread may have been handed over since the run first looked.
	if err != nil || len(entry.Handoffs) == 0 || s.Replaying() && !s.Recorded() {
		return t.entry, err
	}
	var source string
	if !s.Recorded() {
		handover, err := thread.HandedOver(s)
		if err != nil || handover.From != t.entry.Name {
			return t.entry, err
		}
		successor := successorNamed(c, t.entry, handover.To)
		if successor == nil { // no longer among the handoffs
			return t.entry, nil
		}
		source = successor.String()
	}
	step, err := s.Note(ctx, "handover", source, func(*run.Step) error { return nil })
	if err != nil {
		return nil, err
	}
	ref, _ := definition.ParseRef(step.Source) // written from a Ref
	return c.Find(ref)
}

// successorNamed finds an agent that a chain of handovers from def can lead to.
func successorNamed(c *definition.Catalog, def *definition.Definition, name string) *definition.Definition {
	for all, i := []*definition.Definition{def}, 0; i < len(all); i++ {
		if all[i].Name == name {
			return all[i]
		}
		for _, ref := range all[i].Spec.(*Spec).Handoffs {
			if next := c.Lookup(ref); next != nil && !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return nil
}

// settleHandover notes who answers the next turn. An agent that failed does not keep a thread that it has
// just been handed, and a turn that has waited does not undo what later ones did.
func (t *turn) settleHandover(failed bool) (err error) {
	holder := t.entry.Name
	switch {
	case len(t.entry.Spec.(*Spec).Handoffs) == 0:
	case len(t.had) > 1 && !failed:
		holder = t.had[len(t.had)-1]
	default:
		t.Handover, err = thread.HandedOver(t.root)
	}
	if holder != t.entry.Name {
		t.Handover = thread.Handover{From: t.entry.Name, To: holder}
	}
	return err
}
