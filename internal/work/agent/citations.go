package agent

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"beadle/internal/contracts/guardrail"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/retriever"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/schema"
)

// source is a passage as a model is shown it.
type source struct {
	Number    int    `json:"number"`
	Knowledge string `json:"knowledge"`
	Document  string `json:"document"`
	Row       string `json:"row,omitempty"`
	Page      int    `json:"page,omitzero"`
	Heading   string `json:"heading,omitempty"`
	Text      string `json:"text"`
}

// numbering gives each passage of a run a number that no other in sight has, whichever agent found it.
type numbering struct {
	sync.Mutex
	last     int
	replayed bool
}

// searchesBelow returns what the searches at and below a scope have found.
func searchesBelow(s run.Scope) (all []source) {
	for _, step := range s.Steps(func(step *run.Step) bool {
		return strings.HasPrefix(step.Source, tool.BuiltinKind+"/search_")
	}) {
		all = append(all, parseSources(step.Output)...)
	}
	return all
}

func parseSources(doc []byte) (sources []source) {
	if schema.Unmarshal(doc, &sources) != nil { // then it says that there are none
		return nil
	}
	return sources
}

// countFrom makes the run's numbers follow those in the agent's history.
func (a *stint) countFrom(context.Context) error {
	for _, c := range a.past.Sources() {
		n := run.Local(a.scope, func() *numbering { return &numbering{} })
		n.last = max(n.last, c.Number) // before any search has begun
	}
	return nil
}

func (a *stint) number(passages []retriever.Passage) []source {
	n := run.Local(a.scope, func() *numbering { return &numbering{} })
	n.Lock()
	defer n.Unlock()
	if a.scope.Replaying() && !n.replayed {
		n.replayed = true
		for _, s := range searchesBelow(a.scope.Root()) {
			n.last = max(n.last, s.Number)
		}
	}
	sources := make([]source, len(passages))
	for i, p := range passages {
		n.last++
		sources[i] = source{n.last, p.Knowledge, p.Document, p.Row, p.Page, p.Heading, p.Text}
	}
	return sources
}

// noteSources keeps the passages that a call has found, by itself or through another agent, as the guardrails
// let them through.
func (a *stint) noteSources(c *call) (sources []source) {
	switch {
	case c.told.whole == "": // it was withheld
	case c.offer.searches:
		sources = parseSources([]byte(c.told.whole))
	case c.offer.Offer != nil && (c.offer.Offer.Use.Kind == kind || c.offer.Offer.Use.Kind == flowKind):
		cites := refersTo(c.told.whole)
		sources = slices.DeleteFunc(searchesBelow(c.scope), func(s source) bool { return !cites(s.Number) })
	}
	guards := a.voice.Guards.At(guardrail.ToolResults).And(a.voice.Guards.At(guardrail.Output)) // the user is shown them
	for _, s := range sources {
		a.Sources = append(a.Sources, run.Citation{
			Number: s.Number, Knowledge: s.Knowledge, Document: s.Document, Row: s.Row, Page: s.Page, Passage: model.Head(guards.Mask(s.Text), run.MaxCited),
		})
	}
	return sources
}

var (
	marker = regexp.MustCompile(`[\[【]\d{1,9}(?:(?:[,;] *|[-–])\d{1,9})*[\]】]`)
	span   = regexp.MustCompile(`(\d+)(?:[-–](\d+))?`)
)

// refersTo returns a test of whether a text cites a number, as in [1], [1, 2] or [1-3].
func refersTo(text string) func(number int) bool {
	spans := span.FindAllStringSubmatch(strings.Join(marker.FindAllString(text, -1), ""), -1)
	return func(number int) bool {
		return slices.ContainsFunc(spans, func(m []string) bool {
			first, _ := strconv.Atoi(m[1])
			last, _ := strconv.Atoi(cmp.Or(m[2], m[1]))
			return first <= number && number <= last
		})
	}
}

// cited returns the passages that an answer refers to or, if it refers to none, all that its turn found.
func (a *stint) cited(text string) []run.Citation {
	known := slices.Concat(a.past.Sources(), a.Sources)
	if len(known) == 0 {
		return nil
	}
	cites := refersTo(text)
	cited := slices.DeleteFunc(known, func(c run.Citation) bool { return !cites(c.Number) })
	for i := range cited {
		cited[i].Cited = true
	}
	if len(cited) == 0 {
		cited = slices.Clone(a.Sources)
	}
	slices.SortStableFunc(cited, func(a, b run.Citation) int { return cmp.Compare(a.Number, b.Number) })
	return cited
}
