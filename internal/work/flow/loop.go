package flow

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"beadle/internal/contracts/run"
	"beadle/internal/work/graph"
)

// loop is the nodes of a cycle. It runs their block once for each round, until no edge back is taken.
type loop struct {
	back []*Edge
	body *block
}

// arrange makes a block of nodes that are listed nearest first. The nodes of each cycle become one loop.
func (p *planner) arrange(nodes []*Node, cut map[*Edge]bool) *block {
	b := &block{units: []unit{nil}, unitOf: map[*Node]int{}, cut: cut}
	inside, before := reach(func(*Node) []*Node { return nil }, nodes...), map[*Node][]*Node{}
	live := func(e *Edge) bool { return inside[e.to] && !cut[e] }
	next := func(n *Node) []*Node { return targets(n.exits, live) }
	for _, n := range nodes {
		for _, to := range next(n) {
			before[to] = append(before[to], n)
		}
	}
	heads := map[*Node]*Node{}
	loops := map[*Node]*loop{}
	for _, head := range nodes {
		if heads[head] != nil || !slices.ContainsFunc(head.in, func(e *Edge) bool { return e.Max > 0 }) {
			continue
		}
		ahead, behind := reach(next, head), reach(func(n *Node) []*Node { return before[n] }, head)
		members := slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return !ahead[n] || !behind[n] })
		if loops[head] = p.closeLoop(head, members, cut); loops[head] != nil {
			for _, n := range members {
				heads[n] = head
			}
		}
	}

	names := []string{":start"}
	listed := slices.SortedFunc(slices.Values(nodes), func(a, b *Node) int { return a.index - b.index })
	for _, n := range listed {
		if head := heads[n]; head == nil {
			b.unitOf[n], b.units, names = len(b.units), append(b.units, n), append(names, n.name)
		} else if b.unitOf[head] == 0 {
			b.unitOf[head], b.units, names = len(b.units), append(b.units, loops[head]), append(names, head.name+":loop")
		}
		if head := heads[n]; head != nil {
			b.unitOf[n] = b.unitOf[head]
		}
	}
	var edges []graph.Edge
	for _, n := range listed {
		edges = append(edges, graph.Edge{To: b.unitOf[n]}) // any may be entered, as by another flow's on_error
		for _, to := range next(n) {
			if heads[n] == nil || heads[n] != heads[to] {
				edges = append(edges, graph.Edge{From: b.unitOf[n], To: b.unitOf[to]})
			}
		}
	}
	var err error
	if b.graph, err = graph.New(names, edges); err != nil {
		p.reportCycle(nodes, live, next)
	}
	return b
}

// closeLoop returns the loop that the bounded edges from members back to head make, if there are any.
func (p *planner) closeLoop(head *Node, members []*Node, cut map[*Edge]bool) *loop {
	l, inner := &loop{}, map[*Edge]bool{}
	maps.Copy(inner, cut)
	for _, n := range members {
		for _, e := range n.exits {
			if e.to == head && e.Max > 0 && !cut[e] {
				l.back, inner[e], p.bounds[e] = append(l.back, e), true, true
			}
		}
	}
	if l.back == nil {
		return nil
	}
	l.body = p.arrange(members, inner)
	return l
}

// reportCycle blames an edge that leads back to a node no further from the start.
func (p *planner) reportCycle(nodes []*Node, live func(*Edge) bool, next func(*Node) []*Node) {
	for i, n := range slices.Backward(nodes) {
		for _, e := range n.exits {
			if at := p.edges[e]; at != nil && e.Max == 0 && live(e) && slices.Contains(nodes[:i+1], e.to) && reach(next, e.to)[n] {
				p.fail(at, "leads back to %s, and could go round for ever; bound it with max", e.To)
				return
			}
		}
	}
	p.fail(p.At("edges"), "form a cycle that could go round for ever; bound it with max")
}

func (l *loop) run(ctx context.Context, s run.Scope, w walk, in []arrival) (all outcome, err error) {
	taken, outer := map[*Edge]int{}, w.spent
	w.spent = func(e *Edge) bool { return e.Max > 0 && taken[e] == e.Max || outer(e) }
	for round := 1; in != nil && err == nil; round++ {
		var o outcome
		o, err = l.body.run(ctx, s.At(strconv.Itoa(round)), w, in)
		all.events, w, in = append(all.events, o.events...), w.after(o.events), nil
		// An edge out is followed when the loop is over, with what it carried in the last round that took it.
		all.next = slices.DeleteFunc(all.next, func(earlier arrival) bool { return takes(o.next, earlier.edge) })
		for _, a := range o.next {
			if !slices.Contains(l.back, a.edge) {
				all.next = append(all.next, a)
				continue
			} else if !takes(in, a.edge) { // once a round, though several calls of an agent may take it
				taken[a.edge]++
			}
			in = append(in, a)
		}
	}
	return all, err
}

func takes(arrivals []arrival, e *Edge) bool {
	return slices.ContainsFunc(arrivals, func(a arrival) bool { return a.edge == e })
}
