package e2e

import (
	"strings"
	"testing"

	"beadle/internal/apptest"
)

func TestToolIsOfferedOnlyWhileItsConditionHolds(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		refund := call{Name: "refund", Arguments: refundBody("A1", 5)}
		look := call{Name: "order_status", Arguments: `{"order": "A1"}`}
		w := newWorld(t, db, apptest.Replies(reply{Calls: []call{refund, look}}, reply{Calls: []call{refund}}, reply{Text: "done"}))
		w.Apply(refundTool(w.shop) + "---\n" + getTool("gold", w.shop.URL) + "---\n" + offering("order_status",
			`{use: refund, approval: free, when: "steps.order_status.output.endsWith('shipped')"}`, `{use: gold, when: "variables.tier == 'gold'"}`))
		answered(t, w.Run(say("refund A1")), "done")
		sent := w.model.Requests()
		equal(t, "first offer", sent[0].Offered(), []string{"order_status"})
		contains(t, sent[1].Results()[0], `unknown tool "refund"`)
		equal(t, "second offer", sent[1].Offered(), []string{"order_status", "refund"})
		changed(t, w.shop, refundBody("A1", 5))

		w.Run(withField(say("hi"), "variables", object{"tier": "gold"}))
		equal(t, "offer in another turn", w.model.Last().Offered(), []string{"order_status", "gold"})
	})
}

func TestCallsAreCapped(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk, "max_tool_calls: 2")
	contains(t, w.Run(say("order A1 B2 C3")).Text(), "A1 is shipped; B2 is shipped; Error", "max_tool_calls")
	equal(t, "lookups", len(w.shop.Visits()), 2)
	equal(t, "tool_choice", w.model.Last().ToolChoice, "none")
}

func TestSerialCallsWaitForEachOther(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.Apply(offering("{use: order_status, approval: {ask_when: \"args.order == 'A1'\"}}") + "parallel_tool_calls: false")
	run := w.Run(say("order A1 B2"))
	asked := w.Asked(run)
	equal(t, "lookups while the first waits", len(w.shop.Visits()), 0)
	w.Run(say("hello"))
	paired(t, w.model.Last())
	contains(t, w.Approve(asked).Text(), "A1 is shipped", "B2 is shipped")
	equal(t, "the first lookup", w.shop.Visits()[0].Path, "/orders/A1")
}

func TestScratchpadLastsForOneRun(t *testing.T) {
	t.Parallel()
	db := apptest.SQLite(t)
	w := newWorld(t, db, apptest.Replies(
		reply{Calls: []call{{Name: "write_note", Arguments: `{"name": "plan", "text": "look first"}`}}},
		reply{Calls: []call{{Name: "order_status", Arguments: `{"order": "A1"}`}}},
		reply{Calls: []call{{Name: "read_notes"}}}, reply{Text: "done"},
	))
	w.Apply(offering(`{use: order_status, approval: ask, when: "has(scratchpad.plan)"}`) +
		"memory: {scratchpad: true}\ninstructions: 'Plan: {{scratchpad.plan}}.'")
	asked := w.Asked(w.Run(say("go")))
	w.restart(t, db)
	answered(t, w.Approve(asked), "done")
	equal(t, "the notes", w.model.Last().Results(), []string{`{"plan":"look first"}`})
	contains(t, w.model.Last().System(), "Plan: look first.")

	w.Run(say("again"))
	contains(t, w.model.Last().System(), "Plan: .")
	equal(t, "offer", strings.Join(w.model.Last().Offered(), " "), "write_note read_notes")
}
