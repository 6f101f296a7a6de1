// Package randomflow makes flows from a seed, for property tests.
//
// [New] builds a valid flow out of nested pieces. Each piece also says in plain sequential code what it should do,
// so the result is known without the engine. A [World] is what such a flow calls. [Tangle] draws edges at random.
package randomflow

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
)

type object = map[string]any

// Name is that of the outermost flow, and Input what it is to be run on.
const (
	Name  = "main"
	Input = "go"
)

// Flow is a valid flow, and what a run of it on a new thread must do.
type Flow struct {
	YAML string
	Expected
}

// New returns the flow of a seed.
func New(seed uint64) Flow {
	g := generator{source: &source{Rand: rand.New(rand.NewPCG(seed, 0))}, draft: &draft{}, depth: 3}
	body := chain(g, g.piece(), g.piece())
	g.publish(Name, body, `output: {text: "{{input}}", scratchpad: "{{scratchpad}}", context: "{{context}}"}`+"\n")
	s := &state{Expected: &Expected{Calls: map[string]*Call{}, Nodes: map[string]int{}}}
	s.Text = *body.run(s, new(Input))
	s.Scratchpad, s.Context = s.keys(scratchpad), s.keys(context)
	return Flow{strings.Join(g.flows, "---\n"), *s.Expected}
}

// piece is a part of a flow with one way in and one way out.
type piece struct {
	first, last string
	// run is what it should do. A node that hands its input on returns the same pointer, which a join counts once.
	run func(s *state, in *string) *string
}

// source is shared by all the flows of a seed.
type source struct {
	*rand.Rand
	named int
	waits int // how many nodes so far may wait
	flows []string
}

// draft is one flow's lines.
type draft struct{ nodes, edges strings.Builder }

func (d *draft) node(name string, fields object) {
	fmt.Fprintf(&d.nodes, "  %s: %s\n", name, encode(fields))
}

func (d *draft) edge(from, to string, fields ...object) {
	fmt.Fprintf(&d.edges, "  - %s\n", encode(merged(object{"from": from, "to": to}, fields...)))
}

func (d *draft) yaml(name string) string {
	return fmt.Sprintf("kind: flow\nname: %s\nnodes:\n%sedges:\n%s", name, &d.nodes, &d.edges)
}

// generator is passed down by value, with what holds at that place.
type generator struct {
	*source
	*draft
	depth int
	// caught says that a failure here would not fail the run, and doomed that one is sure to follow.
	caught, doomed bool
	// raced says that a failure elsewhere may keep these nodes from running.
	raced bool
}

func (g generator) publish(name string, body piece, more string) {
	g.edge("start", body.first)
	g.edge(body.last, "end")
	g.flows = append(g.flows, g.yaml(name)+more)
}

func (g generator) name(what string) string {
	if g.named++; g.raced {
		what = racedPrefix + what
	}
	return fmt.Sprint(what, g.named)
}

// add declares a node. The order of declaration is that of parallel writes.
func (g generator) add(what string, fields object) string {
	name := g.name(what)
	g.node(name, fields)
	return name
}

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (g generator) piece() piece {
	type maker = func(generator) piece
	if g.depth--; g.depth < 0 || g.oneIn(5) {
		return pick[maker](g.Rand, call, call, call, change, set, set, set, flaky, rescued, event, ask)(g)
	}
	return pick[maker](g.Rand, pair, fork, fork, router, loop, split, split, agent, agent, subflow, retried, abandoned)(g)
}

func pair(g generator) piece { return chain(g, g.piece(), g.piece()) }

func chain(g generator, pieces ...piece) piece {
	for i := 1; i < len(pieces); i++ {
		g.edge(pieces[i-1].last, pieces[i].first)
	}
	return piece{pieces[0].first, pieces[len(pieces)-1].last, func(s *state, in *string) *string {
		for _, p := range pieces {
			in = p.run(s, in)
		}
		return in
	}}
}

func merged(fields object, more ...object) object {
	for _, m := range more {
		maps.Copy(fields, m)
	}
	return fields
}

func encode(value any) string {
	doc, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(doc)
}
