package randomflow

import (
	"fmt"
	"strings"
)

// condition returns a when that holds for about half of all answers, and the same test in Go.
func (g generator) condition() (when object, holds func(*string) bool) {
	at := 1 + g.IntN(12)
	return object{"when": fmt.Sprintf("input.charAt(%d) < '8'", at)}, func(in *string) bool { return (*in)[at] < '8' }
}

func always(*string) bool { return true }

// fork runs branches in parallel, some only on a condition, and joins them.
func fork(g generator) piece {
	first := call(g)
	branches := make([]piece, 2+g.IntN(2))
	taken := make([]func(*string) bool, len(branches))
	for i := range branches {
		var when object
		if branches[i], taken[i] = g.piece(), always; i > 0 && g.oneIn(3) {
			when, taken[i] = g.condition()
		}
		g.edge(first.last, branches[i].first, when)
	}
	last, order := call(g), g.Perm(len(branches)) // outputs go by the order of the edges, and writes by that of the nodes
	for _, i := range order {
		g.edge(branches[i].last, last.first)
	}
	return piece{first.first, last.last, func(s *state, in *string) *string {
		in = first.run(s, in)
		var states []*state
		outputs := map[int]*string{}
		for i, b := range branches {
			if taken[i](in) {
				states = append(states, s.branch())
				outputs[i] = b.run(states[len(states)-1], in)
			}
		}
		s.join(states...)
		var arrived []*string
		for _, i := range order {
			if outputs[i] != nil {
				arrived = append(arrived, outputs[i])
			}
		}
		return last.run(s, joined(arrived))
	}}
}

func router(g generator) piece {
	first := call(g)
	name := g.add("router", object{"type": "router"})
	g.edge(first.last, name)
	routes := make([]piece, 2+g.IntN(2))
	taken := make([]func(*string) bool, len(routes))
	for i := range routes {
		when := object{"default": true}
		if routes[i], taken[i] = g.piece(), always; i < len(routes)-1 {
			when, taken[i] = g.condition()
		}
		g.edge(name, routes[i].first, when)
	}
	last := pick(g.Rand, call, set)(g)
	for _, route := range routes {
		g.edge(route.last, last.first)
	}
	return piece{first.first, last.last, func(s *state, in *string) *string {
		in = first.run(s, in)
		s.finish(name)
		i := 0
		for !taken[i](in) {
			i++
		}
		return last.run(s, routes[i].run(s, in))
	}}
}

// loop goes round until its bound or its condition ends it. It is left by a router's default, or by a plain edge.
func loop(g generator) piece {
	body := chain(g, set(g), g.piece(), call(g))
	bound, back, onward, again := 1+g.IntN(2), object{"when": "true"}, object{}, always
	if g.oneIn(2) {
		back, again = g.condition()
	}
	if g.oneIn(2) {
		name := g.add("router", object{"type": "router"})
		onward["default"] = true
		body = chain(g, body, piece{name, name, func(s *state, in *string) *string {
			s.finish(name)
			return in
		}})
	}
	last := call(g)
	g.edge(body.last, body.first, back, object{"max": bound})
	g.edge(body.last, last.first, onward)
	return piece{body.first, last.last, func(s *state, in *string) *string {
		in = body.run(s, in)
		for round := 0; round < bound && again(in); round++ {
			in = body.run(s, in)
		}
		return last.run(s, in)
	}}
}

func split(g generator) piece { return splitOf(g, generator.piece, nil) }

// splitOf runs a body for each of a few parts. A split that has on_error is taken to fail.
func splitOf(g generator, body func(generator) piece, fields object) piece {
	items, parallel, fails := []string{"a", "b", "c", "d"}[:1+g.IntN(4)], pick(g.Rand, 1, 2, 8), fields["on_error"] != nil
	var list []string
	for _, item := range items {
		list = append(list, item+"{{input}}")
	}
	name, waits := g.add("split", merged(object{"type": "split", "by": "items", "input": list, "parallel": parallel}, fields)), g.waits
	inner := g
	inner.raced = g.raced || fails
	part := body(inner)
	inTurn := parallel == 1 && g.waits == waits && !fails // a part that waits lets the next begin
	as := pick(g.Rand, "text", "json")
	merge, last := g.add("merge", object{"type": "merge", "as": as}), call(g)
	g.edge(name, part.first)
	g.edge(part.last, merge)
	g.edge(merge, last.first)
	return piece{name, last.last, func(s *state, in *string) *string {
		var (
			states  []*state
			outputs []string
		)
		for i, item := range items {
			if states = append(states, s.branch()); inTurn && i > 0 {
				states[i].latest = states[i-1].latest
			}
			outputs = append(outputs, *part.run(states[i], new(item+*in)))
		}
		if s.finish(merge); fails {
			outputs = []string{*continued(in)}
		} else {
			s.finish(name)
			s.join(states...)
		}
		if as == "json" {
			return last.run(s, new(encode(outputs)))
		}
		return last.run(s, new(strings.Join(outputs, "\n\n")))
	}}
}

func subflow(g generator) piece { return subflowOf(g, generator.piece, nil) }

// subflowOf puts a body in a flow of its own. One that has on_error is taken to fail.
func subflowOf(g generator, body func(generator) piece, fields object) piece {
	name, inner := g.name("flow"), g
	inner.draft = &draft{}
	p := body(inner)
	inner.publish(name, p, "")
	g.node(name, merged(object{"type": "flow", "use": name}, fields))
	return piece{name, name, func(s *state, in *string) *string {
		own := s.branch()
		defer s.join(own)
		out := p.run(own, in)
		if fields["on_error"] != nil {
			own.discard()
			return continued(in)
		}
		s.finish(name)
		return new(*out)
	}}
}

// retried is a split or a flow that is tried again because a node within it has failed.
func retried(g generator) piece {
	g.waits++
	body := func(g generator) piece { return chain(g, g.piece(), failingOnce(g)) }
	return pick(g.Rand, splitOf, subflowOf)(g, body, retries(5))
}

// abandoned is a split or a flow that fails at its end, and that the run continues after.
func abandoned(g generator) piece { return pick(g.Rand, splitOf, subflowOf)(g, doomed, continuing()) }

func doomed(g generator) piece {
	g.caught, g.doomed = true, true
	return chain(g, g.piece(), failing(g, 1))
}
