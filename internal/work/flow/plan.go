package flow

import (
	"maps"
	"slices"
)

// plan returns the flow's top block, or nil if it has reported why there can be none.
func (p *planner) plan() *block {
	f := p.flow
	p.findLast()
	all := reach(following, f.start)
	delete(all, f.start)
	delete(all, f.end)
	body := p.nest(nil, f.start.edges, all, nil)
	if !p.failed {
		p.checkEnds()
	}
	if p.failed {
		return nil
	}
	return body
}

// nest makes a block of some nodes, which are entered by the given edges. Each split and agent among them first
// takes the nodes that it holds. The edges in cut leave the block, wherever they lead.
func (p *planner) nest(holder *Node, entries []*Edge, nodes map[*Node]bool, cut map[*Edge]bool) *block {
	inside := func(e *Edge) bool { return nodes[e.to] }
	top := breadthFirst(func(n *Node) []*Node {
		var held map[*Node]bool
		switch n.holder = holder; {
		case p.failed:
			return nil
		case is[*splitNode](n):
			p.takeParts(n, nodes)
		case n.entries != nil:
			held = p.takeBranches(n, entries, nodes)
		case is[*resolveNode](n) && (holder == nil || !is[*agentNode](holder)):
			p.fail(p.of(n), "must be in a branch of one agent, and not within a split there; only that agent's branch edges may lead to it")
		}
		leaving := n.all()
		if is[*splitNode](n) {
			leaving = slices.DeleteFunc(leaving, func(e *Edge) bool { return slices.Contains(n.entries, e) })
		}
		for inner := range held {
			if inner.holder == n {
				leaving = append(leaving, inner.exits...)
			}
		}
		n.exits = slices.DeleteFunc(leaving, func(e *Edge) bool { return held[e.to] })
		slices.SortFunc(n.exits, byIndex)
		return targets(n.exits, inside)
	}, targets(entries, inside)...)
	if p.failed {
		return nil
	}
	return p.arrange(top, cut)
}

// takeParts gives a split the nodes between it and its merge, and one edge that leads straight there.
func (p *planner) takeParts(split *Node, nodes map[*Node]bool) {
	var merge *Node
	depths := map[*Node]int{split: 0} // how many splits are open as each is entered
	var follow func(edges []*Edge, depth int)
	follow = func(edges []*Edge, depth int) {
		for _, e := range edges {
			n := e.to
			switch known, seen := depths[n]; {
			case p.failed, seen && known == depth:
			case seen || !nodes[n]:
				p.fail(p.edges[e], "leads out of the parts of %s; each must reach a merge first. To handle a part's failure elsewhere, give the split on_error", split.name)
			case is[*mergeNode](n) && depth == 1 && merge != nil:
				p.fail(p.of(split), "its parts reach both %s and %s; a split has one merge", merge.name, n.name)
			case is[*mergeNode](n) && depth == 1:
				merge, depths[n] = n, depth
			case is[*mergeNode](n):
				depths[n] = depth
				follow(n.all(), depth-1)
			case is[*splitNode](n):
				depths[n] = depth
				follow(n.edges, depth+1)
				follow(n.all()[len(n.edges):], depth)
			default:
				depths[n] = depth
				follow(n.all(), depth)
			}
		}
	}
	if follow(split.edges, 1); merge == nil && !p.failed {
		p.fail(p.of(split), "its parts reach no merge; add one")
	}
	held := map[*Node]bool{}
	for n := range depths {
		held[n] = n != split && n != merge
	}
	for _, e := range slices.SortedFunc(maps.Keys(p.edges), byIndex) {
		if !p.failed && (held[e.to] || e.to == merge) && !held[e.from] && !slices.Contains(split.edges, e) {
			p.fail(p.edges[e], "leads into the parts of %s from outside them; lead it to a node after %s", split.name, merge.name)
		}
	}
	if !p.failed {
		onward := &Edge{From: split.name, To: merge.name, from: split, to: merge, index: split.edges[0].index}
		split.entries, split.edges = split.edges, []*Edge{onward}
		split.inner = p.nest(split, split.entries, held, nil)
	}
}

// takeBranches gives an agent the nodes that can be reached only through its branches.
func (p *planner) takeBranches(agent *Node, entries []*Edge, nodes map[*Node]bool) map[*Node]bool {
	beside := func(e *Edge) bool { return nodes[e.to] && !slices.Contains(agent.entries, e) }
	others := reach(func(n *Node) []*Node { return targets(n.all(), beside) }, targets(entries, beside)...)
	own := func(e *Edge) bool { return nodes[e.to] && !others[e.to] }
	next := func(n *Node) []*Node { return targets(n.all(), own) }
	held := reach(next, targets(agent.entries, own)...)

	// What follows a resolve runs apart, once the agent has answered.
	later := map[*Edge]bool{}
	for n := range held {
		for _, e := range n.edges {
			later[e] = is[*resolveNode](n)
		}
	}
	agent.inner = p.nest(agent, agent.entries, held, later)
	resolves := func(n *Node) bool { return is[*resolveNode](n) && n.holder == agent }
	first := targets(agent.entries, own)
	early := reach(func(n *Node) []*Node {
		return targets(n.all(), func(e *Edge) bool { return own(e) && (!later[e] || !resolves(n)) })
	}, first...)
	for _, n := range breadthFirst(next, first...) {
		again := func(after *Node) bool { return early[after] || resolves(after) }
		if resolves(n) && slices.ContainsFunc(breadthFirst(next, targets(n.edges, own)...), again) {
			p.fail(p.of(n), "leads to another resolve, or to a node that may also run before one; a call returns once")
		}
	}
	return held
}
