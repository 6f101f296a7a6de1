package e2e

import (
	"net/http"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

func calling(tool, arguments string) object { return toFlow("f", apptest.Instruction(tool, arguments)) }

func TestAnAgentsOwnToolsRunBranches(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withFlows(t, db, apptest.Obedient, drawn("f", `
			g: {type: agent, use: support, branches: {
				find: {description: Finds an order., inputs: {order: {type: string}}},
				start_job: {inputs: {order: {type: string}}},
				escalate: {},
				secret: {when: "scratchpad.found == 'yes'"}}},
			o: {type: tool, use: order_status}, note: {type: set, scratchpad: {found: "yes"}}, back: {type: resolve, result: "{{args.order}}: {{input}}"},
			now: {type: resolve, result: Started.}, later: {type: wait, event: go}, job: {type: tool, use: order_status, with: {order: "{{args.order}}"}},
			human: {type: set, input: A person will answer.}, w: `+wrapping,
			"start g w end", "{from: g, to: o, branch: find}", "o note back", "{from: g, to: back, branch: secret}",
			"{from: g, to: now, branch: start_job}", "now later job", "{from: g, to: human, branch: escalate}", "human end"))

		concluded(t, w.Run(calling("find", `{"order": "A1"}`)), "<", "A1: A1 is shipped")
		asked := w.model.Requests()
		equal(t, "at first", asked[0].Offered(), []string{"order_status", "find", "start_job", "escalate"})
		equal(t, "after the branch wrote", asked[1].Offered()[4], "secret")
		concluded(t, w.Run(calling("find", `{"order": 5, "more": 1}`)), "invalid arguments")

		answered(t, w.Run(calling("escalate", `{}`)), "A person will answer.")
		equal(t, "results after a branch that did not return", w.model.Last().Results(), nil)

		run := w.Run(calling("start_job", `{"order": "B2"}`))
		equal(t, "status, with the agent told", []string{run.Status, w.model.Last().Results()[0]}, []string{"waiting", "Started."})
		before := len(w.model.Requests())
		w.restart(t, db)
		post(w.Client, run.ID, "go", nil).OK()
		concluded(t, ended(t, w.Client, run.ID), "Started.")
		equal(t, "requests", []int{w.shop.Count("/orders/B2"), len(w.model.Requests())}, []int{1, before})
	})
}

func TestToolsAreRoutedThroughABranch(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Obedient, drawn("f", `
		g: {type: agent, use: support, tools: [{use: refund, approval: {ask_when: "args.amount > 20"}}],
			branches: {money: {routes: [refund]}, rest: {routes: ["*"]}}},
		check: {type: router}, refuse: {type: resolve, result: That is too much.}, tell: {type: say, text: "Calling {{tool}}. "},
		call: {type: tool}, capped: {type: tool, with: {amount: 30}}, done: {type: resolve}`,
		"start g end", "{from: g, to: check, branch: money}", "{from: g, to: tell, branch: rest}", "tell call done", "capped done",
		`{from: check, to: refuse, when: "args.amount > 100"}`, `{from: check, to: capped, when: "args.amount > 30"}`, "{from: check, to: tell, default: true}"))

	concluded(t, w.Run(calling("refund", refundBody("A1", 500))), "That is too much.")
	concluded(t, w.Run(calling("refund", refundBody("A1", 5))))
	request := w.Asked(w.Run(calling("refund", refundBody("B2", 99))))
	equal(t, "what is asked", string(request.Arguments), refundBody("B2", 30))
	concluded(t, w.Approve(request))
	changed(t, w.shop, refundBody("A1", 5), refundBody("B2", 30))
	concluded(t, w.Deny(w.Asked(w.Run(calling("refund", refundBody("C3", 25)))), "no"), "denied")

	events := w.Stream(calling("order_status", `{"order": "A1"}`)).Rest()
	equal(t, "said first", strings.HasPrefix(events.Text(), "Calling order_status. "), true)
	concluded(t, events.Run(), "A1 is shipped")
}

func TestANodeOverridesItsAgent(t *testing.T) {
	t.Parallel()
	other := apptest.NewModel(t, apptest.Obedient)
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk, scripted("other", other),
		"{kind: guardrail, name: cards, personal_data: {kinds: [card]}}\n---\n",
		"{kind: agent, name: scribe, model: main, memory: {scratchpad: true}, instructions: 'Known: {{scratchpad.known}}'}\n---\n",
		drawn("f", "s: {type: set, scratchpad: {known: 7}}, g: {type: agent, use: scribe, model: other, guardrails: [cards]}", "start s g end", `output: "{{scratchpad}}"`))
	run := w.Run(toFlow("f", "4111 1111 1111 1111 "+apptest.Instruction("write_note", `{"name": "plan", "text": "call"}`)))
	answered(t, run, `{"known":7,"plan":"call"}`)
	contains(t, other.Last().System(), "Known: 7")
	lacks(t, "what the model saw, or the trace", other.Last().Body+w.events(run), "4111 1111")
	equal(t, "calls of the agent's own model", len(w.model.Requests()), 0)
}

func TestABranchsChangesAreNeitherHiddenNorLost(t *testing.T) {
	t.Parallel()
	const pay = "pay: {type: tool, use: refund, approval: free, with: {order: A1, amount: 5}}"
	w := withFlows(t, apptest.SQLite(t), func(r request) reply {
		if results := r.Results(); results != nil && results[0] == "Booked." {
			return reply{Status: http.StatusBadRequest}
		}
		return apptest.Obedient(r)
	}, drawn("f", "g: {type: agent, use: support, on_error: continue, branches: {half: {}, book: {}}}, bad: {type: process}, now: {type: resolve, result: Booked.}, "+
		pay+", "+strings.Replace(pay, "pay", "later", 1),
		"start g end", "{from: g, to: pay, branch: half}", "pay bad", "{from: g, to: now, branch: book}", "now later"))
	concluded(t, w.Run(calling("half", "{}")), "no files", "do not repeat the call")
	concluded(t, w.Run(calling("book", "{}")))
	equal(t, "refunds", len(w.shop.Changes()), 2)
}
