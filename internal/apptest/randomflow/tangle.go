package randomflow

import (
	"fmt"
	"math/rand/v2"
)

// Broken is the one call that fails in a [Tangle].
var Broken = map[string]*Call{Answer("broken"): {Failures: 1 << 30}}

// Tangle returns a flow whose nodes and edges are drawn with little regard for sense, so that most are invalid. With
// pauses, some nodes that would do nothing wait for an approval, which should change nothing else.
func Tangle(seed uint64, pauses bool) string {
	r, d := rand.New(rand.NewPCG(seed, 2)), &draft{}
	names := []string{"start"}
	for i := range 1 + r.IntN(8) {
		names = append(names, fmt.Sprint("n", i+1))
	}
	names = append(names, "end")
	anywhere := func() string { return names[1+r.IntN(len(names)-1)] }
	types, drawn := map[string]any{}, map[[2]string]bool{}
	edge := func(from, to string, fields object) {
		if drawn[[2]string{from, to}] && r.IntN(10) > 0 {
			return
		}
		drawn[[2]string{from, to}] = true
		if fields["default"] == nil && (types[from] == "router" || r.IntN(8) == 0) {
			fields["when"] = pick(r, "true", "false", "size(scratchpad.list) % 2 == 0")
		}
		d.edge(from, to, fields)
	}
	var closers []string // a split is likely to get its merge, and an agent its resolve
	for _, name := range names[1 : len(names)-1] {
		node := tangledNode(r, name, pauses)
		if last := len(closers) - 1; last >= 0 && r.IntN(2) == 0 {
			node, closers = object{"type": closers[last]}, closers[:last]
		}
		if closer, opens := map[any]string{"split": "merge", "agent": "resolve"}[node["type"]]; opens {
			closers = append(closers, closer)
		}
		if r.IntN(6) == 0 || node["type"] == "tool" {
			node["on_error"] = pick[any](r, "continue", object{"go_to": anywhere()}, object{"go_to": anywhere(), "max": 2})
		}
		types[name] = node["type"]
		d.node(name, node)
	}
	for i, from := range names[:len(names)-1] {
		switch {
		case r.IntN(20) == 0:
		case types[from] == "agent":
			d.edge(from, names[i+1], object{"branch": "b"})
			edge(from, names[i+1+r.IntN(len(names)-i-1)], object{})
		case types[from] == "router":
			edge(from, names[i+1], object{"default": true})
		default:
			edge(from, names[i+1], object{})
		}
	}
	for range r.IntN(len(names)) {
		from, to, fields := r.IntN(len(names)-1), 1+r.IntN(len(names)-1), object{}
		if to <= from && r.IntN(5) > 0 || r.IntN(10) == 0 {
			fields["max"] = 1 + r.IntN(2)
		}
		if types[names[from]] == "agent" && r.IntN(2) == 0 {
			fields["branch"] = "b"
		}
		edge(names[from], names[to], fields)
	}
	if r.IntN(20) == 0 {
		edge(pick(r, "end", "nowhere", anywhere()), pick(r, "start", "nowhere"), object{})
	}
	return d.yaml(Name) + `output: {text: "{{input}}", scratchpad: "{{scratchpad}}"}` + "\n"
}

func tangledNode(r *rand.Rand, name string, pauses bool) object {
	idle := object{"type": "say", "text": "{{metadata.nothing}}"}
	if pauses {
		idle = object{"type": "ask", "message": "Go on?"}
	}
	ask := object{"type": "prompt", "use": "ask", "input": name + " {{input}} {{scratchpad.list}}", "store": object{scratchpad: Extended, "extend": true}}
	return pick(r, idle, idle, ask, ask, ask,
		object{"type": "router"},
		object{"type": pick(r, "merge", "resolve")},
		object{"type": "split", "by": "items", "input": []string{"a{{input}}", "b"}},
		object{"type": "tool", "use": "read", "input": "broken"},
		object{
			"type": "agent", "use": pick(r, "together", "in_turn"), "input": name + " {{input}}", "instructions": planHeading + pick(r, "b.", "b,b.", "b;b."),
			"branches": object{"b": object{"description": "A branch.", "inputs": object{"q": object{"type": "string"}}}},
		})
}
