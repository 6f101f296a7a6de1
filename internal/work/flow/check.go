package flow

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"sync"

	"beadle/internal/ground/condition"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/answer"
)

// checker checks a node's templates and conditions against what exists by the time it runs.
type checker struct {
	*definition.Check
	flow    *Spec
	node    *Node // nil for an edge from a node that is unknown
	earlier func() map[*Node]bool
}

func newChecker(c *definition.Check, f *Spec, n *Node) checker {
	return checker{c, f, n, sync.OnceValue(func() map[*Node]bool { return reach(sources, n) })}
}

func (c checker) at(path ...any) checker {
	c.Check = c.At(path...)
	return c
}

// text checks a template that may use more roots than the usual ones.
func (c checker) text(text string, more ...string) {
	for _, path := range c.Template(text, answer.Roots(more...)...) {
		if path[0] == "nodes" && len(path) > 1 {
			c.reads(path[1])
		}
		if path[0] == "nodes" && len(path) > 2 && path[2] != "output" {
			c.Errorf("a node has only an output; write nodes.%s.output.%s", path[1], path[2])
		}
	}
}

// json checks every text within doc.
func (c checker) json(doc json.RawMessage, more ...string) {
	c.EachText(doc, func(at *definition.Check, text string) {
		c.Check = at
		c.text(text, more...)
	})
}

// members checks an object of templates, and returns it as one.
func (c checker) members(m schema.Map[json.RawMessage], more ...string) json.RawMessage {
	doc, _ := schema.Marshal(m) // made of parsed JSON
	c.json(doc, more...)
	return doc
}

// nodeInCondition passes over the texts in an expression, and finds the nodes that the rest names.
var nodeInCondition = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?:^|[^\w.'"])nodes(?:\.(\w+)|\[['"]([\w-]+)['"]\])`)

func (c checker) condition(expression string) *condition.Condition {
	compiled, err := condition.Compile(expression, answer.Roots()...)
	if err != nil {
		c.Errorf("%v", err)
	}
	for _, m := range nodeInCondition.FindAllStringSubmatch(expression, -1) {
		if name := m[1] + m[2]; name != "" {
			c.reads(name)
		}
	}
	return compiled
}

// reads reports a node whose output cannot be read from here.
func (c checker) reads(name string) {
	other := c.find(name)
	if other == nil || c.flow.body == nil {
		return
	} else if !c.earlier()[other] {
		c.Errorf("%s never runs before this; add an edge that leads from it to here", name)
	}
	for split := other.holder; split != nil; split = split.holder {
		if is[*splitNode](split) && !c.node.within(split) {
			c.Errorf("%s runs once for each part of %s, so only that part can read it; read their merge", name, split.name)
			return
		}
	}
}

// find returns a node, or reports that there is none.
func (c checker) find(name string) *Node {
	n := c.flow.nodes[name]
	if n == nil {
		c.Errorf("there is no node named %.80q%s", name, schema.Suggest(name, slices.Sorted(maps.Keys(c.flow.nodes))))
	}
	return n
}

func (n *Node) within(holder *Node) bool {
	return n != nil && (n.holder == holder || n.holder.within(holder))
}
