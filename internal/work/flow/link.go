package flow

import (
	"maps"
	"slices"

	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
)

// planner works out the shape of a flow, and reports what is wrong with it.
type planner struct {
	checker
	edges  map[*Edge]*definition.Check // where each was written
	bounds map[*Edge]bool              // those that close a loop
	failed bool
}

func newPlanner(c *definition.Check, f *Spec) *planner {
	return &planner{checker: checker{Check: c, flow: f}, edges: map[*Edge]*definition.Check{}, bounds: map[*Edge]bool{}}
}

func (p *planner) fail(at *definition.Check, format string, args ...any) {
	p.failed = true
	at.Errorf(format, args...)
}

func (p *planner) of(n *Node) *definition.Check { return p.At("nodes", n.name) }

// link joins the nodes by their edges, and reports whether the result can be planned.
func (p *planner) link() bool {
	f := p.flow
	f.start, f.end = &Node{place: place{name: "start"}}, &Node{place: place{name: "end"}}
	f.nodes = map[string]*Node{"start": f.start, "end": f.end}
	for i := range f.Nodes {
		n := &f.Nodes[i].Value
		if n.name, n.index = f.Nodes[i].Key, i; f.nodes[n.name] != nil {
			p.fail(p.of(n), "is built in; give the node another name")
		} else {
			f.nodes[n.name] = n
		}
	}
	for i := range f.Edges {
		e, at := &f.Edges[i], p.at("edges", i)
		if p.connect(e, at, at.at("from").find(e.From), at.at("to").find(e.To)) {
			p.sort(e, at.Check)
		}
	}
	for i := range f.Nodes {
		n := &f.Nodes[i].Value
		if o, at := n.OnError, p.at("nodes", n.name, "on_error"); o.GoTo != "" && o.Flow == nil {
			if e := (&Edge{From: n.name, To: o.GoTo, Max: o.Max}); p.connect(e, at, n, at.at("go_to").find(o.GoTo)) {
				n.rescue = e
			}
		}
	}
	if !p.failed {
		p.checkReach()
	}
	return !p.failed
}

func (p *planner) connect(e *Edge, at checker, from, to *Node) bool {
	switch {
	case from == nil || to == nil:
		p.failed = true
	case from == p.flow.end || to == p.flow.start:
		p.fail(at.Check, "nothing can lead to start, or from end")
	default:
		e.from, e.to, e.index, p.edges[e], to.in = from, to, len(p.edges), at.Check, append(to.in, e)
		return true
	}
	return false
}

// sort gives an edge to its node, as one of its own or as the start of a branch.
func (p *planner) sort(e *Edge, at *definition.Check) {
	n, list := e.from, &e.from.edges
	if e.Branch != "" {
		if list = &n.entries; !slices.Contains(branchesOf(n), e.Branch) {
			p.fail(at.At("branch"), "%s has no branch named %.80q%s", n.name, e.Branch, schema.Suggest(e.Branch, branchesOf(n)))
		}
	}
	if slices.ContainsFunc(*list, func(other *Edge) bool { return other.to == e.to && other.Branch == e.Branch }) {
		p.fail(at, "another edge leads from %s to %s; keep one, and join their conditions with ||", e.From, e.To)
	}
	*list = append(*list, e)
}

// all lists the edges that are written from a node.
func (n *Node) all() []*Edge {
	edges := slices.Concat(n.edges, n.entries)
	if n.rescue != nil {
		edges = append(edges, n.rescue)
	}
	return edges
}

func following(n *Node) []*Node { return targets(n.all(), nil) }

func (p *planner) checkReach() {
	f := p.flow
	reached := reach(following, f.start)
	for i := range f.Nodes {
		n := &f.Nodes[i].Value
		if !reached[n] {
			p.fail(p.of(n), "can never run, because no edge leads to it from start")
		}
		for _, name := range branchesOf(n) {
			if !slices.ContainsFunc(n.entries, func(e *Edge) bool { return e.Branch == name }) {
				p.fail(p.of(n).At("branches", name), "has no edge; add one from %s with branch: %s", n.name, name)
			}
		}
	}
	if f.start.edges == nil {
		p.fail(p.At("edges"), "none leads from start")
	}
}

// checkEnds reports the nodes that lead nowhere, which only those in a branch may.
func (p *planner) checkEnds() {
	f := p.flow
	leads := reach(sources, f.end)
	for i := range f.Nodes {
		n := &f.Nodes[i].Value
		if n.holder != nil && is[*agentNode](n.holder) {
			continue
		}
		if n.edges == nil {
			p.fail(p.of(n), "is a dead end; add an edge from it to end, or to another node")
		} else if !leads[n] && !slices.ContainsFunc(f.Nodes, func(m schema.Member[Node]) bool { return m.Value.edges == nil }) {
			p.fail(p.of(n), "never leads to end; add an edge out of its loop")
		}
	}
	for _, e := range slices.SortedFunc(maps.Keys(p.edges), byIndex) {
		if e.Max > 0 && !p.bounds[e] && !p.failed {
			p.edges[e].At("max").Warnf("has no effect, since this edge closes no loop that is not bounded already")
		}
	}
}

func byIndex(a, b *Edge) int { return a.index - b.index }

// findLast marks the nodes whose output is sure to be all that reaches end, and so can be streamed.
func (p *planner) findLast() {
	f := p.flow
	for _, e := range f.end.in {
		n := e.from
		if f.Output != nil || len(n.edges) != 1 || n.edges[0] != e || e.When != "" {
			continue
		}
		around := reach(func(m *Node) []*Node { return slices.DeleteFunc(sources(m), func(s *Node) bool { return s == n }) }, f.end)
		n.last = !slices.ContainsFunc(breadthFirst(sources, n), func(m *Node) bool {
			return around[m] && len(m.edges) > 1 && !is[*routerNode](m)
		})
	}
}
