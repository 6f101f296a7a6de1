package randomflow

import (
	"fmt"
	"math"
)

// question returns a template that reads a node's input and some of the state, and what that should give.
func (g generator) question(name string) (template string, filled func(*state, *string) string) {
	root, key := pick(g.Rand, scratchpad, scratchpad, context), pick(g.Rand, overwritten, Extended, mixed)
	return fmt.Sprintf("%s|{{input}}|{{%s.%s}}", name, root, key), func(s *state, in *string) string {
		return name + "|" + *in + "|" + s.read(root, key)
	}
}

func (g generator) target() write {
	w := write{root: pick(g.Rand, scratchpad, context), key: pick(g.Rand, overwritten, Extended, Extended, mixed)}
	if g.doomed { // a run that waits has stored its context, which a later failure does not undo
		w.root = scratchpad
	}
	w.extend = w.key == Extended || w.key == mixed && g.oneIn(2)
	return w
}

// outside is a node that makes one call, whose answer it may store.
func (g generator) outside(what string, c Call, fields ...object) piece {
	name := g.name(what)
	template, filled := g.question(name)
	node, w, stores := merged(object{"input": template}, fields...), g.target(), g.oneIn(3) && c.Failures < c.Times
	if stores {
		node["store"] = object{w.root: w.key, "extend": w.extend}
	}
	g.node(name, node)
	return piece{name, name, func(s *state, in *string) *string {
		c.Question = filled(s, in)
		if w.value = s.call(c); c.Failures < c.Times {
			s.finish(name)
		}
		if stores {
			s.writes = append(s.writes, w)
		}
		return new(w.value)
	}}
}

func reading() object { return object{"type": "tool", "use": "read"} }

func call(g generator) piece {
	return g.outside("call", Call{Times: 1}, pick(g.Rand, object{"type": "prompt", "use": "ask"}, reading()))
}

func change(g generator) piece {
	g.waits++
	return g.outside("change", Call{Times: 1, Changes: true}, object{"type": "tool", "use": "change", "approval": pick(g.Rand, "free", "free", "ask")})
}

func retries(attempts int) object {
	return object{"retry": object{"attempts": attempts, "backoff": "1ms"}}
}

// flaky fails at first. If it has no retry of its own, the whole run has to be retried.
func flaky(g generator) piece {
	if !g.caught && g.oneIn(4) {
		g.waits++
		return failingOnce(g)
	}
	failures := 1 + g.IntN(2)
	return g.outside("flaky", Call{Times: failures + 1, Failures: failures}, reading(), retries(3))
}

func failingOnce(g generator) piece { return g.outside("once", Call{Times: 2, Failures: 1}, reading()) }

func failing(g generator, attempts int, fields ...object) piece {
	return g.outside("failing", Call{Times: attempts, Failures: math.MaxInt}, merged(reading(), fields...), retries(attempts))
}

// continuing is an on_error, whose output is that of [continued].
func continuing() object {
	return object{"on_error": object{"then": "continue", "output": "after {{input}}"}}
}

func continued(in *string) *string { return new("after " + *in) }

// rescued always fails, and then continues or goes to a handler.
func rescued(g generator) piece {
	if g.oneIn(2) {
		p := failing(g, 1+g.IntN(2), continuing())
		return piece{p.first, p.last, func(s *state, in *string) *string {
			p.run(s, in)
			return continued(in)
		}}
	}
	handler := g.piece()
	p, last := failing(g, 1+g.IntN(2), object{"on_error": object{"go_to": handler.first}}), call(g)
	g.edge(p.last, last.first)
	handled := chain(g, handler, last)
	return piece{p.first, last.last, func(s *state, in *string) *string {
		p.run(s, in)
		return handled.run(s, in)
	}}
}

func set(g generator) piece {
	name, w := g.name("set"), g.target()
	g.node(name, object{"type": "set", w.root: object{w.key: name + " {{input}}"}, "extend": w.extend})
	return piece{name, name, func(s *state, in *string) *string {
		w.value = name + " " + *in
		s.writes = append(s.writes, w)
		s.finish(name)
		return in
	}}
}

func event(g generator) piece {
	g.waits++
	before := call(g)
	name := g.add("wait", object{"type": "wait", "event": "{{input}}", "trusted": g.oneIn(2)})
	return chain(g, before, piece{name, name, func(s *state, in *string) *string {
		s.Events = append(s.Events, *in)
		s.finish(name)
		return new(Answer(*in))
	}})
}

// Deny is the message of the ask nodes that are to be denied.
const Deny = "Say no."

func ask(g generator) piece {
	g.waits++
	message := pick(g.Rand, "Say yes.", "Say yes.", Deny)
	name := g.add("ask", merged(continuing(), object{"type": "ask", "message": message}))
	return piece{name, name, func(s *state, in *string) *string {
		if message == Deny {
			return continued(in)
		}
		s.finish(name)
		return in
	}}
}
