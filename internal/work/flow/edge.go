package flow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"beadle/internal/contracts/model"
	"beadle/internal/ground/condition"
	"beadle/internal/ground/template"
)

// Edge leads from one node to another.
type Edge struct {
	From        string `json:"from" doc:"The node that it leaves, or start."`
	To          string `json:"to" doc:"The node that it leads to, or end."`
	When        string `json:"when,omitempty" min:"1" form:"common,condition" doc:"Take it only if this holds. A missing key makes it false."`
	Default     bool   `json:"default,omitempty" doc:"From a router: take it if no other is taken."`
	Name        string `json:"name,omitempty" doc:"From a router: what its prompt or tool calls this edge. By default, the node that it leads to."`
	Description string `json:"description,omitempty" doc:"From a router: tells its prompt when to choose this edge."`
	Branch      string `json:"branch,omitempty" doc:"From an agent: the branch that begins with this edge."`
	Max         int    `json:"max,omitempty" min:"1" max:"10000" doc:"Bounds the loop that this edge closes: it is taken at most so many times."`

	from, to *Node
	index    int // orders what arrives at a join
	when     *condition.Condition
}

func (e *Edge) label() string { return cmp.Or(e.Name, e.To) }

func (e *Edge) check(c checker) {
	if e.When != "" {
		e.when = c.at("when").condition(e.When)
	}
	switch {
	case e.from == nil:
	case e.Default && !is[*routerNode](e.from):
		c.At("default").Errorf("is for an edge from a router; every edge from %s is taken, unless it has a when", e.From)
	case e.Default && e.When != "":
		c.At("default").Errorf("cannot be given together with when; keep one")
	}
}

// holds reports whether the edge's condition does, if it has one.
func (e *Edge) holds(values func() template.Values) (bool, error) {
	if e.When == "" {
		return true, nil
	}
	holds, err := false, errors.New("it was published under a release that read it differently")
	if e.when != nil {
		if holds, err = e.when.Eval(values()); errors.Is(err, condition.ErrMissing) {
			holds, err = e.when.Holds(structured(values()))
		}
	}
	if err != nil {
		return false, fmt.Errorf("the condition on the edge to %s cannot be worked out: %w", e.To, err)
	}
	return holds, nil
}

// structured returns the values with each message that is JSON written as text, as a model's may be, read as JSON.
// A condition on its members would otherwise be false without a word.
func structured(values template.Values) template.Values {
	read := func(path ...string) json.RawMessage {
		value, _ := values.Lookup(path)
		if text := model.Unfenced(template.Plain(value)); strings.IndexAny(text, "{[") == 0 && json.Valid([]byte(text)) {
			return json.RawMessage(text)
		}
		return value
	}
	all := maps.Clone(values)
	all["input"], all["item"] = read("input"), read("item")
	all["nodes"] = template.Lazy(func() any {
		outputs := template.Values{}
		for name := range values["nodes"].(template.Lazy)().(template.Values) {
			outputs[name] = template.Values{"output": read("nodes", name, "output")}
		}
		return outputs
	})
	return all
}

func (e *Edge) exhausted() error {
	return fmt.Errorf("the edge to %s has been taken %d times, which is its max, and there is no other to take", e.To, e.Max)
}

// choose returns those of the edges that hold and are not spent.
func (w *walk) choose(edges []*Edge, values func() template.Values) (taken []*Edge, err error) {
	var spent *Edge
	for _, e := range edges {
		if holds, err := e.holds(values); err != nil {
			return nil, err
		} else if holds && w.spent(e) {
			spent = e
		} else if holds {
			taken = append(taken, e)
		}
	}
	if taken == nil && spent != nil {
		return nil, spent.exhausted()
	}
	return taken, nil
}

// reach returns the given nodes, and all that next leads to from them.
func reach(next func(*Node) []*Node, from ...*Node) map[*Node]bool {
	reached := map[*Node]bool{}
	for _, n := range breadthFirst(next, from...) {
		reached[n] = true
	}
	return reached
}

// breadthFirst is [reach] as a list, nearest first.
func breadthFirst(next func(*Node) []*Node, from ...*Node) (order []*Node) {
	seen := map[*Node]bool{nil: true}
	add := func(nodes []*Node) {
		for _, n := range nodes {
			if !seen[n] {
				seen[n], order = true, append(order, n)
			}
		}
	}
	add(from)
	for i := 0; i < len(order); i++ {
		add(next(order[i]))
	}
	return order
}

func sources(n *Node) (nodes []*Node) {
	for _, e := range n.in {
		nodes = append(nodes, e.from)
	}
	return nodes
}

// targets returns where the edges lead, of those that pass a test. With no test, all do.
func targets(edges []*Edge, test func(*Edge) bool) (nodes []*Node) {
	for _, e := range edges {
		if test == nil || test(e) {
			nodes = append(nodes, e.to)
		}
	}
	return nodes
}
