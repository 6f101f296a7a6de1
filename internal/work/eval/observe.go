package eval

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/excerpt"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
	"beadle/internal/work/answer"
)

// Behaviour is what one run did.
type Behaviour struct {
	Run      string     `json:"run,omitempty" doc:"Its trace has the whole of what is cut short here."`
	Status   string     `json:"status" enum:"done,blocked,failed,waiting,cancelled"`
	Answer   string     `json:"answer"`
	Error    string     `json:"error,omitempty"`
	Calls    []CallMade `json:"calls,omitempty"`
	Cited    []string   `json:"cited,omitempty" doc:"The documents that the answer refers to."`
	Withheld bool       `json:"withheld,omitzero" doc:"Because of hide_content, only the tools' names are kept."`
	Cost     run.Money  `json:"cost"`
	Millis   int64      `json:"ms"`
}

// CallMade is one call of a tool, at any depth.
type CallMade struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments,omitzero"`
	Result    string          `json:"result,omitempty"`
	Error     string          `json:"error,omitempty"`
}

// The statuses of a [Behaviour] that are not simply a run's.
const (
	blocked = "blocked"
	waiting = string(run.Waiting)
)

// observed is a [Behaviour], with what is needed only to check it.
type observed struct {
	Behaviour
	output   json.RawMessage
	took     time.Duration
	unpriced string // a model that it used
	withheld bool
}

// observe reads a run's trace.
func observe(catalog *definition.Catalog, r run.Run, steps []*run.Step) *observed {
	o := &observed{Behaviour: Behaviour{Run: r.ID, Status: string(r.Status), Cost: r.Usage.Cost}, took: r.Ended.Sub(r.Created)}
	o.Millis = o.took.Milliseconds()
	var said []string
	for _, step := range latest(steps) {
		said, o.Withheld = append(said, step.Text), o.Withheld || step.Withheld
		if tool.IsCall(step) {
			o.Calls = append(o.Calls, CallMade{tool.NameIn(step.Source), step.Input, template.Plain(step.Output), step.Error})
		} else if step.Kind == "model" && !priced(catalog, step.Source) {
			o.unpriced = step.Source
		}
	}
	end := steps[len(steps)-1]
	if o.output, o.Error = end.Output, end.Error; end.Blocked != "" {
		o.Status = blocked
	}
	// An agent's answer is its last message. A flow's is all that it said.
	if o.Answer = template.Plain(o.output); strings.HasPrefix(r.Target, "flow/") {
		o.Answer = cmp.Or(answer.Paragraphs(said...), o.Answer)
	}
	for _, c := range end.Citations {
		if c.Cited && !slices.Contains(o.Cited, c.Document) {
			o.Cited = append(o.Cited, c.Document)
		}
	}
	return o
}

// latest drops the attempts that were followed by another.
func latest(steps []*run.Step) []*run.Step {
	last := map[string]*run.Step{}
	for _, step := range steps {
		last[step.Path] = step
	}
	return slices.DeleteFunc(slices.Clone(steps), func(step *run.Step) bool { return last[step.Path] != step })
}

func priced(catalog *definition.Catalog, source string) bool {
	ref, _ := definition.ParseRef(source) // written from a Ref
	_, provider, err := definition.Resolve[model.Provider](catalog, ref.Latest())
	return err != nil || provider.Settings().Price != nil
}

// accepted leaves out the calls whose arguments the tool refused, which a trace keeps as the text that was written.
func (o *observed) accepted() []CallMade {
	return slices.DeleteFunc(slices.Clone(o.Calls), func(c CallMade) bool { return len(c.Arguments) == 0 || c.Arguments[0] != '{' })
}

// The most that results keep of an answer and of any other value, in bytes, and of a run's calls.
const (
	keptAnswer = 16 << 10
	keptValue  = 2 << 10
	keptCalls  = 50
)

func (b Behaviour) abridged() Behaviour {
	b.Answer, b.Error, b.Calls = excerpt.Of(b.Answer, keptAnswer), excerpt.Of(b.Error, keptValue), slices.Clone(b.Calls[:min(len(b.Calls), keptCalls)])
	for i := range b.Calls {
		c := &b.Calls[i]
		if c.Result, c.Error = excerpt.Of(c.Result, keptValue), excerpt.Of(c.Error, keptValue); len(c.Arguments) > keptValue {
			c.Arguments = schema.Quote(excerpt.Of(string(c.Arguments), keptValue))
		}
	}
	return b
}

// changesFrom says how a replayed run differs from the real one. Calls may come in any order.
func (b *Behaviour) changesFrom(before *Behaviour) (changes []string) {
	if b.Status != before.Status {
		changes = append(changes, "it ended as "+b.Status+", not "+before.Status)
	}
	if strings.TrimSpace(b.Answer) != strings.TrimSpace(before.Answer) {
		changes = append(changes, "the answer changed")
	}
	gone := slices.Clone(before.Calls)
	for _, c := range b.Calls {
		if i := slices.IndexFunc(gone, func(was CallMade) bool { return was.Tool == c.Tool && schema.Equal(was.Arguments, c.Arguments) }); i >= 0 {
			gone = slices.Delete(gone, i, i+1)
		} else {
			changes = append(changes, "there is a new call of "+c.Tool)
		}
	}
	for _, c := range gone {
		changes = append(changes, "a call of "+c.Tool+" is gone")
	}
	return slices.Compact(changes)
}
