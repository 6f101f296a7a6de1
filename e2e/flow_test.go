package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

// drawn defines a flow. Each of the routes is a chain of names, as in "start a end", or one edge in braces.
// Any that has a colon before its first brace is one more field of the flow.
func drawn(name, nodes string, routes ...string) string {
	var edges, fields []string
	for _, route := range routes {
		if before, _, _ := strings.Cut(route, "{"); strings.Contains(before, ":") {
			fields = append(fields, route+",")
		} else if before == "" {
			edges = append(edges, route)
		} else {
			names := strings.Fields(route)
			for i := range names[1:] {
				edges = append(edges, fmt.Sprintf("{from: %s, to: %s}", names[i], names[i+1]))
			}
		}
	}
	return fmt.Sprintf("{kind: flow, name: %s, %s\n nodes: {%s},\n edges: [%s]}\n---\n", name, strings.Join(fields, " "), nodes, strings.Join(edges, ",\n "))
}

// flowParts are what the flows here use. The prompt echo gives "You said: " and its input.
const flowParts = `
{kind: prompt, name: echo, model: main, text: "{{input}}"}
---
{kind: tool, name: wrap, type: steps, trusted: true, inputs: {text: {}}, output: "<{{inputs.text}}>"}
---
`

// withFlows is a world that also has those, a trusted tool refund, and the given definitions.
func withFlows(t *testing.T, db apptest.Database, script apptest.Script, definitions ...string) world {
	t.Helper()
	w := newWorld(t, db, script)
	w.Apply(flowParts + refundTool(w.shop) + "\n---\n" + strings.ReplaceAll(strings.Join(definitions, ""), "$SHOP", w.shop.URL))
	return w
}

func toFlow(name string, input any) object { return object{"target": "flow/" + name, "input": input} }

const wrapping = "{type: tool, use: wrap}"

func TestTheInterfacesFlow(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withFlows(t, db, apptest.Clerk, drawn("triage", `route: {type: router}, billing: {type: agent, use: support},
			words: {type: split, by: words, size: 2}, brief: {type: prompt, use: echo}, joined: {type: merge, as: text}`,
			"start route", `{from: route, to: billing, when: "metadata.topic == 'billing'"}`, "{from: route, to: words, default: true}",
			"words brief joined end", "billing end"))
		billing := w.Stream(withField(toFlow("triage", "order A1"), "metadata", object{"topic": "billing"})).Rest()
		answered(t, billing.Run(), "A1 is shipped")
		equal(t, "what was streamed", billing.Text(), "A1 is shipped")
		equal(t, "it was streamed", w.model.Last().Stream, true)

		other := w.Stream(toFlow("triage", "one two\nthree  four five")).Rest()
		answered(t, other.Run(), "You said: one two\n\nYou said: three  four\n\nYou said: five")
		equal(t, "what was streamed", other.Text(), other.Run().Text())
		equal(t, "tokens", other.Run().Usage.Input, 3*apptest.InputTokens)
		contains(t, strings.Join(trace(w.Client, other.Run().ID), "\n"), "/route done", "/words/3/brief/model done", "/joined done")
	})
}

func TestWhatFlowsGive(t *testing.T) {
	t.Parallel()
	const (
		split = "parts: {type: split, by: %s}, w: " + wrapping + ", all: {type: merge, %s}"
		chain = "start parts w all end"
	)
	cases := []struct {
		name, nodes string
		routes      []string
		input       any
		want        string
	}{
		{"no nodes", "", []string{"start end"}, object{"a": 1}, `{"a":1}`},
		{"a join, in the order of its edges", "a: " + wrapping + ", b: {type: set, input: b}, j: " + wrapping,
			[]string{"start a", "start b j", "a j end"}, "x", "<b\n\n<x>>"},
		{"a join after a branch that was skipped", "r: {type: router}, a: " + wrapping + ", b: " + wrapping + ", j: " + wrapping,
			[]string{"start r", `{from: r, to: a, when: "metadata.absent"}`, "{from: r, to: b, default: true}", "a j", "b j end"}, "x", "<<x>>"},
		{"one message by two ways", "a: {type: set, scratchpad: {k: 1}}, b: {type: set, scratchpad: {k: 2}}", []string{"start a end", "start b end"}, "x", "x"},
		{"parallel writes, as the nodes are listed", "b: {type: set, extend: true, scratchpad: {k: b}}, a: {type: set, extend: true, scratchpad: {k: a}}",
			[]string{"start a end", "start b end", `output: "{{scratchpad}}"`}, "x", `{"k":["b","a"]}`},
		{"no sight of a branch beside it", "a: {type: set, scratchpad: {k: 1}}, b: {type: set, input: '[{{scratchpad.k}}]'}",
			[]string{"start a end", "start b end", `output: "{{nodes.b.output}}"`}, "x", "[]"},
		{"a loop that ends by its condition", "w: " + wrapping + ", r: {type: router}",
			[]string{"start w r", `{from: r, to: w, when: "size(input) < 7", max: 9}`, "{from: r, to: end, default: true}"}, "x", "<<<x>>>"},
		{"a loop that ends by its bound", "w: " + wrapping + ", r: {type: router}",
			[]string{"start w r", `{from: r, to: w, when: "true", max: 1}`, "{from: r, to: end, default: true}"}, "x", "<<x>>"},
		{"characters", fmt.Sprintf(split, "characters, size: 2", "separator: ''"), []string{chain}, "ae\u0301c👩‍👩‍👧d", "<ae\u0301><c👩‍👩‍👧><d>"},
		{"words without spaces", fmt.Sprintf(split, "words, size: 2", "separator: ''"), []string{chain}, "日本語です", "<日本><語で><す>"},
		{"items, with every digit", fmt.Sprintf(split, "items", "as: json"), []string{chain}, "[1, 12345678901234567890.10]", `["<1>","<12345678901234567890.10>"]`},
		{"items in twos", fmt.Sprintf(split, "items, size: 2, input: '{{input.list}}'", "as: json"), []string{chain}, object{"list": []int{1, 2, 3}}, `["<[1,2]>","<[3]>"]`},
		{"an empty list", fmt.Sprintf(split, "items", "as: json"), []string{chain}, []int{}, "[]"},
		{"appending", fmt.Sprintf(split, "words, size: 1", "mode: append, separator: '|'"), []string{chain}, "a b", "a b|<a>|<b>"},
		{"by tools", fmt.Sprintf(split, "tool, use: twice", "as: tool, use: wrap"), []string{chain}, "x", `<["<x>","<x>"]>`},
		{"the parts' writes, in order", "parts: {type: split, by: items}, s: {type: set, extend: true, scratchpad: {k: '{{part.number}}:{{item}}'}}, all: {type: merge}",
			[]string{"start parts s all end", `output: "{{scratchpad.k}}"`}, []string{"a", "b", "c"}, `["1:a","2:b","3:c"]`},
		{"a merge of branches", "a: " + wrapping + ", b: {type: set, input: 2}, m: {type: merge, as: json}", []string{"start a m", "start b m end"}, "x", `["<x>",2]`},
		{"a router's tool", "r: {type: router, use: tool/wrap}, a: {type: set, input: A}, b: {type: set, input: B}",
			[]string{"start r", "{from: r, to: a}", `{from: r, to: b, name: "<X>"}`, "a end", "b end"}, "x", "B"},
		{"another flow, with the scratchpad", "s: {type: set, scratchpad: {k: outer}}, f: {type: flow, use: inner, with: {v: '{{input}}'}}",
			[]string{"start s f end", `output: "{{nodes.f.output}} {{scratchpad.k}}"`}, "x", "outer x inner"},
		{"a prompt with a flow's roots", "p: {type: prompt, use: fields, input: {total: 5}}", []string{"start p end"}, "x", "You said: 5 after x"},
		{"a named node's message", "a: " + wrapping + ", b: " + wrapping + ", p: {type: prompt, use: echo, sees: {messages: a}}", []string{"start a b p end"}, "x", "You said: <x>"},
		{"all messages and the rest", "a: {type: tool, use: wrap, store: {scratchpad: k}}, p: {type: prompt, use: echo, sees: {messages: all, scratchpad: true}}",
			[]string{"start a p end"}, "x", "You said: <data name=\"start\">x</data>\n\n<data name=\"a\"><x></data>\n\n<data name=\"scratchpad\">{\"k\":\"<x>\"}</data>"},
		{"a condition on JSON that is text", "r: {type: router}, a: {type: set, input: large}", []string{"start r", "{from: r, to: end, default: true}",
			`{from: r, to: a, when: "input.total > 9 && nodes.start.output.total > 9"}`, "a end"}, "```json\n{\"total\": 10}\n```", "large"},
		{"text like a template", "a: " + wrapping + ", s: {type: say}", []string{"start a s end"}, "{{metadata}}", "<{{metadata}}>"},
	}
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk, `
{kind: tool, name: twice, type: steps, trusted: true, inputs: {text: {}}, output: ["{{inputs.text}}", "{{inputs.text}}"]}
---
{kind: prompt, name: fields, model: main, text: "{{input.total}} after {{nodes.start.output}}"}
---
`, drawn("inner", "a: {type: set, input: '{{scratchpad.k}} {{variables.v}}', scratchpad: {k: inner}}", "start a end"))
	for _, c := range cases {
		w.Apply(drawn("f", c.nodes, c.routes...))
		run := w.Run(toFlow("f", c.input))
		equal(t, c.name, run.Text()+run.Error, c.want)
	}
}

func TestCheckFindsWhatIsWrongWithAFlow(t *testing.T) {
	t.Parallel()
	const (
		a, b   = "a: {type: say}, ", "b: {type: say}, "
		split  = "s: {type: split, by: words}, m: {type: merge}, "
		router = "r: {type: router}, "
		agent  = "g: {type: agent, use: support, branches: {t: {}}}, z: {type: resolve}, "
		branch = "{from: g, to: z, branch: t}"
	)
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk)
	for _, c := range []struct {
		nodes  string
		routes []string
		want   string
	}{
		{a + b, []string{"start a end", "b end"}, "nodes.b: can never run"},
		{a + b, []string{"start a end", "start b"}, "nodes.b: is a dead end"},
		{a, []string{"start a ned"}, `no node named "ned"; did you mean "end"`},
		{a + b, []string{"start a b a", "b end"}, "edges[2]: leads back to a, and could go round for ever"},
		{a + b, []string{"start a b", "{from: b, to: a, max: 2}"}, "never leads to end"},
		{"a: {type: say, on_error: {go_to: a}}", []string{"start a end"}, "on_error: leads back to a"},
		{"a: {type: prompt, use: ecko}", []string{"start a end"}, `no prompt named "ecko"`},
		{"a: {type: tool, use: wrap, with: {txet: 1}}", []string{"start a end"}, `wrap has no such input; did you mean "text"`},
		{"a: {type: tool}", []string{"start a end"}, "use: is required"},
		{"a: {type: flow, use: f}", []string{"start a end"}, "would never end"},
		{"a: {type: say, text: '{{nodes.b.output}}'}, " + b, []string{"start a b end"}, "b never runs before this"},
		{a, []string{"start a", `{from: a, to: end, when: "nodes.c.output == 'nodes.d'"}`}, `no node named "c"`},
		{split + a + "b: {type: say, text: '{{nodes.a.output}}'}", []string{"start s a m b end"}, "a runs once for each part of s"},
		{split + a, []string{"start s a m end", "a end"}, "leads out of the parts of s"},
		{split + a, []string{"start s a m end", "start a"}, "leads into the parts of s"},
		{router + a, []string{"start r a end"}, "needs when or default"},
		{router + a, []string{"start r", "{from: r, to: a, default: true}", "{from: r, to: end, default: true}", "a end"}, "more than one default"},
		{a, []string{"start a", "{from: a, to: end, default: true}"}, "is for an edge from a router"},
		{"z: {type: resolve}", []string{"start z end"}, "must be in a branch"},
		{agent, []string{"start g end", "{from: g, to: z, branch: u}"}, `no branch named "u"`},
		{agent + "y: {type: resolve}", []string{"start g end", branch, "z y"}, "a call returns once"},
		{"g: {type: agent, use: support, branches: {t: {routes: [refnud]}}}, z: {type: resolve}", []string{"start g end", branch}, "support has no tool named refnud"},
		{"end: {type: say}", []string{"start end"}, "is built in"},
		{"a: {type: sink, use: knowledge/k, name: ../x}", []string{"start a end"}, "not a path within"},
		{"a: {type: process, mask: [email]}, b: {type: prompt, use: echo, sees: {files: true}}", []string{"start a b end"}, "what a has masked"},
		{"a: {type: wait}", []string{"start a end"}, "needs for, until or event"},
	} {
		answer := w.Do("POST /api/v1/apply", drawn("f", c.nodes, c.routes...))
		if answer.Status != http.StatusUnprocessableEntity {
			t.Errorf("%v was accepted; want %q", c.routes, c.want)
			continue
		}
		contains(t, answer.Refused(http.StatusUnprocessableEntity).Detail, c.want)
	}
}

func TestAFlowThatCannotGoOnSaysWhy(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk)
	for _, c := range []struct {
		nodes  string
		routes []string
		input  any
		want   string
	}{
		{"s: {type: split, by: words}, m: {type: merge}", []string{"start s m end"}, " \n", "node s: its input is empty, so there is nothing to split"},
		{"s: {type: split, by: items}, m: {type: merge}", []string{"start s m end"}, "a, b", "is not a JSON list"},
		{"s: {type: split, by: characters, size: 1}, m: {type: merge}", []string{"start s m end"}, strings.Repeat("x", 20_001), "more than 20000 parts"},
		{"r: {type: router}", []string{"start r", `{from: r, to: end, when: "input == 'y'"}`}, "x", "add a default edge"},
		{"r: {type: router}", []string{"start r", `{from: r, to: end, when: "input > 1"}`}, "x", "cannot be worked out"},
		{"r: {type: router}", []string{"start r", `{from: r, to: end, when: "false"}`, "{from: r, to: r, default: true, max: 3}"}, "x", "taken 3 times"},
		{"r: {type: router, use: echo}", []string{"start r end"}, "x", `echo answered "You said: x", which names none of its edges`},
		{"p: {type: process}", []string{"start p end"}, "x", "no files to read"},
		{"g: {type: agent, use: support}", []string{"start g end"}, "", "its input is empty"},
		{"n: {type: wait, until: '{{input}}'}", []string{"start n end"}, "tomorrow", "not a time with its zone"},
	} {
		w.Apply(drawn("f", c.nodes, c.routes...))
		failed(t, w.Run(toFlow("f", c.input)), c.want)
	}
}

func TestASplitKeepsItsLimitAndOrder(t *testing.T) {
	t.Parallel()
	gate := apptest.NewGate(t)
	w := withFlows(t, apptest.SQLite(t), apptest.Script(apptest.Clerk).Holding(gate, func(r request) bool { return r.Said("user")[0] < "c" }),
		drawn("f", "s: {type: split, by: words, size: 1, parallel: 2}, p: {type: prompt, use: echo}, m: {type: merge, separator: ','}", "start s p m end"))
	id := w.Begin(toFlow("f", "a x b y"))
	gate.Await(2)
	equal(t, "calls while two are held", len(w.model.Requests()), 3)
	gate.Open()
	answered(t, w.Await(id), "You said: a,You said: x,You said: b,You said: y")
}

func TestAPromptRoutesAChatAmongAgents(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withFlows(t, db, func(r request) reply {
			switch said := r.Said("user"); {
			case strings.Contains(r.System(), "might ask next"):
				return reply{Text: "And then?\nWhy?"}
			case !strings.Contains(r.System(), "- money: About bills"):
				return apptest.Clerk(r)
			case !strings.Contains(r.System(), "none of those"):
				return reply{Text: "Let me think", Finish: "length"}
			case strings.Contains(said[len(said)-1], "bill"):
				return reply{Text: `"Money".`}
			}
			return reply{Text: `{"route": "general"}`}
		}, "{kind: persona, name: clerk, display_name: Till}\n---\n", drawn("desk", `r: {type: router, use: echo},
			note: {type: say, text: One moment.}, seen: {type: set, extend: true, context: {topics: "{{nodes.r.output}}"}},
			bills: {type: agent, use: support, persona: clerk, job: Bills, instructions: "So far: {{context.topics}}"},
			general: {type: agent, use: support}`,
			"trigger: {type: chat, history: 2, follow_ups: true}",
			"start r", "{from: r, to: note, name: money, description: About bills}", "r general end", "note seen bills end"))
		turn := func(input string) object { return withField(toFlow("desk", input), "thread", "t") }

		first := w.Stream(turn("my bill")).Rest()
		answered(t, first.Run(), "You said: my bill")
		equal(t, "said", first.Text(), "One moment.You said: my bill")
		answered(t, w.Run(turn("hello")), "You said: hello")
		equal(t, "history", w.model.Last().Said("assistant"), []string{"One moment.\n\nYou said: my bill"})
		lacks(t, "the other node's instructions", w.model.Last().System(), "Till")
		last := w.Run(turn("another bill"))
		equal(t, "history", w.model.Last().Said("user"), []string{"hello", "another bill"})
		contains(t, w.model.Last().System(), "Your name: Till", "Your job: Bills", `So far: ["\"Money\".","\"Money\"."]`)
		equal(t, "follow-ups", apptest.Items[string](w.Do("POST /api/v1/runs/"+last.ID+"/follow-ups", nil)), []string{"And then?", "Why?"})
		w.Do("POST /api/v1/runs", turn(" ")).Refused(http.StatusUnprocessableEntity, "input is empty")

		client := w.official(apptest.AdminKey)
		whole, err := client.Chat.Completions.New(t.Context(), chat("desk", "my bill"))
		must(t, err)
		equal(t, "on /v1", whole.Choices[0].Message.Content, "One moment.\n\nYou said: my bill")
		w.Apply(drawn("support", "", "start end", "trigger: {type: chat}") + drawn("quiet", "", "start end"))
		models, err := client.Models.List(t.Context())
		must(t, err)
		var ids []string
		for _, m := range models.Data {
			ids = append(ids, m.ID)
		}
		equal(t, "models", ids, []string{"agent/support", "desk", "flow/support"})
		_, err = client.Chat.Completions.New(t.Context(), chat("flow/quiet", "hi"))
		apiError(t, err, http.StatusNotFound, "no agent or chat flow")
	})
}

func TestOneNodeCanBeTriedAlone(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk, drawn("f", `gate: {type: ask, message: Pay}, r: {type: router},
		pay: {type: tool, use: refund, approval: free, with: {order: "{{nodes.gate.output.note}}", amount: "{{scratchpad.sum}}"}},
		g: {type: agent, use: support, instructions: "Mind {{scratchpad.sum}}."}`,
		"start gate r", `{from: r, to: pay, when: "scratchpad.sum > 3"}`, "{from: r, to: g, default: true}", "pay end", "g end"))
	try := func(node string) object {
		return object{"target": "flow/f", "input": "order A1", "node": node,
			"sample": object{"nodes": object{"gate": object{"note": "A1"}}, "scratchpad": object{"sum": 5}}}
	}
	answered(t, w.Run(try("r")), "pay")
	paid := w.Run(try("pay"))
	answered(t, paid, `{"simulated":true}`)
	contains(t, w.events(paid), `"input":{"order":"A1","amount":5}`)
	changed(t, w.shop)
	contains(t, w.events(w.Run(try("g"))), `"kind":"configuration"`, "Mind 5.", `"model":"model/main@1"`, `"order_status":"`, `"input_tokens":100`)
	w.Do("POST /api/v1/runs", try("gaet")).Refused(http.StatusUnprocessableEntity, `"gate"`)
	w.As(newKey(w.Client, "run").Key).Do("POST /api/v1/runs", try("pay")).Refused(http.StatusForbidden)
}

func TestAFlowServesAsATool(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Obedient,
		drawn("pay", "p: {type: tool, use: refund, with: {order: '{{input}}', amount: 5}}, w: "+wrapping, "start p w end", "description: Pays back."),
		"{kind: agent, name: support, model: main, tools: [flow/pay]}")
	run := w.Approve(w.Asked(w.Run(do("pay", `{"input": "A1"}`))))
	concluded(t, run, "<")
	changed(t, w.shop, refundBody("A1", 5))
}

func TestFlowsInTheTerminal(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk,
		drawn("nap", "s: {type: say, text: 'Wait, {{metadata.who}}.'}, n: {type: wait, for: 300ms}, w: {type: tool, use: wrap, input: '{{input.a}}'}", "start s n w end"),
		drawn("call", "n: {type: wait, event: paid}, o: {type: tool, use: order_status}", "start n o end"))
	beadle := command(w.Client, "")
	equal(t, "output", beadle.OK(t, "run", "nap", `{"a": 1}`, "--metadata", "who=you"), "Wait, you.\n<1>\n")
	equal(t, "one node", beadle.OK(t, "run", "flow/nap", `{"a": 2}`, "--node", "w", "--sample", "{}"), "<2>\n")
	exited(t, beadle.Run(t, "run", "call", "x"), 1, `waiting for the event "paid"`)

	id, down := w.Runs()[0].ID, []int{http.StatusNotFound, http.StatusOK}
	w.shop.Handle("/orders/A1", func(rw http.ResponseWriter, _ *http.Request) {
		rw.WriteHeader(down[min(w.shop.Count("/orders/A1"), 2)-1])
		fmt.Fprint(rw, `{"status": "found"}`)
	})
	beadle.OK(t, "event", id, "paid", "A1")
	failed(t, w.Await(id), "node o", "404")
	equal(t, "after a retry", beadle.OK(t, "retry", id), "A1 is found\n")
	equal(t, "waits", slices.Contains(trace(w.Client, id), "/n/over done"), true)
}
