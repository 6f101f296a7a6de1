package e2e

import (
	"net/http"
	"testing"

	"beadle/internal/apptest"
)

func post(c *apptest.Client, id, name string, data any) apptest.Response {
	return c.Do("POST /api/v1/runs/"+id+"/events", object{"name": name, "data": data})
}

func ended(t *testing.T, c *apptest.Client, id string) (run apptest.Run) {
	t.Helper()
	apptest.Eventually(t, "the run's end", func() bool {
		run = c.Get(id)
		return run.Status != "running" && run.Status != "waiting"
	})
	return run
}

func TestAWaitOutlastsARestart(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withFlows(t, db, apptest.Clerk,
			drawn("nap", "n: {type: wait, for: 2s}, o: {type: tool, use: order_status}", "start n end", "start o end"),
			drawn("late", "n: {type: wait, event: paid, for: 1s, on_error: {go_to: s}}, s: {type: set, input: '{{error.message}}'}", "start n end", "s end"),
			drawn("past", "n: {type: wait, until: '{{input}}'}", "start n end"))
		nap, late := w.Run(toFlow("nap", "A1")), w.Run(toFlow("late", ""))
		equal(t, "status", nap.Status, "waiting")
		equal(t, "the other branch's requests", w.shop.Count("/orders/A1"), 1)
		w.restart(t, db)
		answered(t, ended(t, w.Client, nap.ID), "A1\n\nA1 is shipped")
		contains(t, ended(t, w.Client, late.ID).Text(), `the event "paid" had not come`)
		answered(t, w.Run(toFlow("past", "2001-01-01T00:00:00+02:00")), "2001-01-01T00:00:00+02:00")
	})
}

func TestEachEventEndsOneWait(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withFlows(t, db, apptest.Clerk, drawn("f", `first: {type: wait, event: "go-{{input}}"}, r: {type: router},
			next: {type: wait, event: line, store: {scratchpad: lines, extend: true}}`,
			"start first next r", `{from: r, to: next, when: "input != null && input != 'stop'", max: 9}`, "{from: r, to: end, default: true}", `output: "{{scratchpad.lines}}"`))
		id := w.Run(toFlow("f", "7")).ID
		for range 2 { // early, and repeated
			post(w.With("Idempotency-Key", "once"), id, "line", object{"n": 1}).OK()
		}
		post(w.Client, id, "line", 2).OK()
		post(w.Client, id, "go-7", nil).OK()
		equal(t, "status", w.Await(id).Status, "waiting")
		post(w.Client, id, "line", "stop").OK()
		answered(t, ended(t, w.Client, id), `[{"n":1},2,"stop"]`)
		post(w.Client, id, "line", nil).Refused(http.StatusConflict, "has ended")
		post(w.Client, "run_none", "line", nil).Refused(http.StatusNotFound)
	})
}

func TestAsk(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withFlows(t, db, apptest.Clerk, drawn("f", `
			ok: {type: ask, message: "Pay {{input.total}}?", on_error: {go_to: refused}}, refused: {type: set, input: "{{error.message}}"},
			form: {type: ask, message: Which account?, with: {total: "{{input.total}}"}, inputs: {account: {type: string}, total: {type: number}, vat: {type: number, default: 20}}}`,
			"start ok form end", "refused end"))
		request := w.Asked(w.Run(toFlow("f", object{"total": 5})))
		equal(t, "the question", []string{request.Tool, request.Reason, string(request.Arguments)}, []string{"f", "Pay 5?", `{"input":{"total":5}}`})
		w.Decide(request, object{"decision": "approve", "arguments": object{"input": 1}}).Refused(http.StatusUnprocessableEntity)

		form := w.Asked(w.Approve(request))
		contains(t, w.Do("GET /api/v1/approvals/"+form.ID, nil).Body, `"form":{"type":"object"`)
		w.Decide(form, object{"decision": "approve"}).Refused(http.StatusUnprocessableEntity, "account")
		w.Decide(form, object{"decision": "approve", "arguments": object{"account": "4000", "total": 6}}).OK()
		answered(t, w.Await(form.Run), `{"account":"4000","total":6,"vat":20}`)

		answered(t, w.Deny(w.Asked(w.Run(toFlow("f", object{"total": 9}))), "too much"), "a person denied it, with this note: too much")
	})
}

func TestEachPartWaitsByItself(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk, drawn("f", `s: {type: split, by: items, parallel: 1}, m: {type: merge},
		pay: {type: tool, use: refund, approval: {ask_when: "args.amount > 50"}}`, "start s pay m end"))
	run := w.Run(toFlow("f", []object{{"order": "A1", "amount": 60}, {"order": "B2", "amount": 5, "note": "not an input"}, {"order": "C3", "amount": 70}}))
	changed(t, w.shop, refundBody("B2", 5))
	requests := w.Pending(run.ID)
	equal(t, "status", w.Approve(aboutOrder(t, requests, "C3")).Status, "waiting")
	concluded(t, w.Approve(aboutOrder(t, requests, "A1")))
	equal(t, "refunds", len(w.shop.Changes()), 3)
}

func TestContextIsKeptWhileARunWaits(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withFlows(t, db, apptest.Clerk, drawn("f", `
			before: {type: set, extend: true, context: {log: "{{input}}"}}, r: {type: router}, q: {type: ask, message: Go on},
			after: {type: set, extend: true, context: {log: resumed}}, g: {type: agent, use: support}`,
			"trigger: {type: chat}", "start before r", `{from: r, to: q, when: "input == 'wait'"}`, "{from: r, to: g, default: true}", "q after end", "g end",
			`output: "{{context.log}}"`))
		turn := func(thread, input string) apptest.Run { return w.Run(withField(toFlow("f", input), "thread", thread)) }
		request := w.Asked(turn("t", "wait"))
		answered(t, turn("t", "meanwhile"), `["wait","meanwhile"]`)
		contains(t, w.model.Last().Said("assistant")[0], "waiting for a person to approve f")
		concluded(t, w.Approve(request))
		answered(t, turn("t", "last"), `["wait","meanwhile","resumed","last"]`)
		answered(t, turn("other", "alone"), `["alone"]`)
	})
}

func TestCancellingAWaitingFlow(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk,
		drawn("f", "n: {type: wait, event: never, on_error: continue}, o: {type: tool, use: order_status, input: A1}", "start n o end"))
	equal(t, "status", w.Cancel(w.Run(toFlow("f", "")).ID).Status, "cancelled")
	equal(t, "requests", len(w.shop.Visits()), 0)
}
