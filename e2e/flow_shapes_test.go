package e2e

import (
	"testing"

	"beadle/internal/apptest"
)

// TestAwkwardFlows holds shapes that random flows have shown to be easy to get wrong.
func TestAwkwardFlows(t *testing.T) {
	t.Parallel()
	const twice = `agent: {type: agent, use: support, input: order A1 B2, branches: {look: {routes: [order_status]}}}`
	for name, c := range map[string]struct{ flow, want string }{
		"two calls that lead back make one round": {`
nodes:
  ` + twice + `
  count: {type: set, scratchpad: {seen: "{{args.order}}"}, extend: true}
edges:
  - {from: start, to: agent}
  - {from: agent, to: end}
  - {from: agent, to: count, branch: look}
  - {from: count, to: agent, max: 1}
  - {from: count, to: end}
output: "{{scratchpad.seen}}"`, `["A1","B2","A1","B2"]`},

		"two calls that leave a loop both arrive": {`
nodes:
  ` + twice + `
  order: {type: set, input: "{{args.order}}"}
edges:
  - {from: start, to: agent}
  - {from: agent, to: agent, max: 1}
  - {from: agent, to: end}
  - {from: agent, to: order, branch: look}
  - {from: order, to: end}`, "A1\n\nB2"},

		"an output that is said on one of two ways to a join counts once": {`
nodes: {say: {type: say}}
edges: [{from: start, to: say}, {from: start, to: end}, {from: say, to: end}]`, "go"},

		"a node that sees all sees each round in order": {`
nodes:
  more: {type: set, input: "{{input}}!"}
  note: {type: merge}
  read: {type: agent, use: support, sees: {messages: all}}
edges: [{from: start, to: more}, {from: more, to: note}, {from: note, to: more, max: 1}, {from: note, to: read}, {from: read, to: end}]`,
			`You said: <data name="start">go</data>` + "\n\n" + `<data name="note">go!</data>` + "\n\n" + `<data name="note">go!!</data>`},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
			w.Apply("kind: flow\nname: awkward" + c.flow)
			answered(t, w.Run(object{"target": "flow/awkward", "input": "go"}), c.want)
		})
	}
}
