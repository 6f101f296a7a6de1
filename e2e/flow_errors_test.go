package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

// failFirst has the shop answer a path with a status so many times, and then as usual.
func failFirst(shop *apptest.Shop, path string, times, status int) {
	shop.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		if shop.Count(path) <= times {
			w.WriteHeader(status)
		}
		fmt.Fprint(w, `{"status": "shipped"}`)
	})
}

// payTwice posts to /first and then to /second.
const payTwice = `{kind: tool, name: pay, type: steps, trusted: true, output: paid, steps: [
	{name: a, type: http, method: POST, url: "$SHOP/first"}, {name: b, type: http, method: POST, url: "$SHOP/second"}]}
---
`

const quickly = "retry: {attempts: 3, backoff: 1ms}"

func retry(c *apptest.Client, id string) apptest.Response {
	return c.Do("POST /api/v1/runs/"+id+"/retry", nil)
}

func TestARetryRepeatsOnlyWhatFailed(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withFlows(t, db, apptest.Clerk, payTwice, drawn("f", "p: {type: tool, use: pay, "+quickly+"}", "start p end"))
		failFirst(w.shop, "/second", 4, http.StatusInternalServerError)
		run := w.Approve(w.Asked(w.Run(toFlow("f", ""))))
		failed(t, run, "node p", "500")
		equal(t, "attempts", w.shop.Count("/second"), 3)

		answered(t, apptest.Decode[apptest.Run](retry(w.Client, run.ID)), "paid")
		sent := w.shop.Changes()
		equal(t, "requests", []int{w.shop.Count("/first"), w.shop.Count("/second"), len(w.Approvals(""))}, []int{1, 5, 1})
		equal(t, "the key of the last attempt", sent[len(sent)-1].Key(), sent[1].Key())
		answered(t, w.Watch(run.ID).Rest().Run(), "paid")
		retry(w.Client, run.ID).Refused(http.StatusConflict, "not a failed one")
		retry(w.Client, w.Run(say("hello")).ID).Refused(http.StatusConflict, "only a flow")
	})
}

func TestNoRetryResendsAChangeInDoubt(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk, payTwice, drawn("f", "p: {type: tool, use: pay, approval: free, "+quickly+"}", "start p end"))
	w.shop.Handle("/first", apptest.Drop)
	request := w.Asked(w.Run(toFlow("f", "")))
	contains(t, request.Reason, "outcome is unknown")
	run := w.Deny(request, "")
	failed(t, run, "may or may not")
	retry(w.Client, run.ID).Refused(http.StatusConflict, "may or may not")
	equal(t, "requests", w.shop.Count("/first"), 1)

	failFirst(w.shop, "/first", 9, http.StatusGatewayTimeout)
	run = w.Run(toFlow("f", ""))
	failed(t, run, "504")
	retry(w.Client, run.ID).Refused(http.StatusConflict, "may or may not")
	equal(t, "requests", w.shop.Count("/first"), 2)
}

func TestADenialIsNotAskedAgain(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk, payTwice, drawn("f", "p: {type: tool, use: pay, "+quickly+"}", "start p end"))
	failed(t, w.Deny(w.Asked(w.Run(toFlow("f", ""))), "too much"), "too much")
	equal(t, "requests", len(w.Approvals("")), 1)
}

func TestAnAgentsRetryGoesOnFromItsFailedCall(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Replies(
		reply{Calls: []call{{Name: "refund", Arguments: refundBody("A1", 5)}}}, reply{Status: http.StatusBadRequest}, reply{Text: "Done."},
	), drawn("f", "g: {type: agent, use: support, tools: [{use: refund, approval: free}], "+quickly+"}", "start g end"))
	answered(t, w.Run(toFlow("f", "pay")), "Done.")
	changed(t, w.shop, refundBody("A1", 5))
	equal(t, "model calls", len(w.model.Requests()), 3)
}

func TestARetryAsksTheModelAgainForAnAnswerThatDidNotFit(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Replies(reply{Text: "no"}, reply{Text: "7"}),
		"{kind: prompt, name: count, model: main, text: Count., output_schema: {type: integer}, max_repairs: 0}\n---\n",
		drawn("f", "p: {type: prompt, use: count, "+quickly+"}", "start p end"))
	answered(t, w.Run(toFlow("f", "")), "7")
}

func TestOnError(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk,
		drawn("help", "skipped: "+wrapping+", tell: {type: set, input: 'help: {{error.node}} {{input}}'}", "start skipped tell end"))
	failFirst(w.shop, "/orders/A1", 1000, http.StatusNotFound)
	w.shop.Hold("/orders/slow")
	for _, c := range []struct{ onError, input, output, said string }{
		{"continue", "A1", "[] o", "[] o"},
		{"{then: continue, output: 'no {{input}}', message: Sorry.}", "A1", "[no A1] o", "Sorry.[no A1] o"},
		{"{go_to: spare, message: '{{error.message}}'}", "slow", "<slow>", "it did not finish within 50ms; raise its timeout<slow>"},
		{"{flow: help, go_to: tell}", "A1", "help: o A1", "help: o A1"},
		{"{flow: help}", "A1", "help: o <A1>", "help: o <A1>"},
		{"{message: We will look into it.}", "A1", "", "We will look into it."},
	} {
		nodes, routes := "o: {type: tool, use: order_status, timeout: 50ms, on_error: "+c.onError+"}, next: {type: set, input: '[{{input}}] {{error.node}}'}", []string{"start o next end"}
		if c.input != "slow" {
			nodes = strings.Replace(nodes, "50ms", "1m", 1)
		} else {
			nodes, routes = nodes+", spare: "+wrapping, append(routes, "spare end")
		}
		w.Apply(drawn("f", nodes, routes...))
		events := w.Stream(toFlow("f", c.input)).Rest()
		equal(t, c.onError, events.Run().Text(), c.output)
		if c.input == "slow" {
			contains(t, events.Text(), c.said)
		} else {
			equal(t, c.onError, events.Text(), c.said)
		}
	}
	contains(t, w.Log.String(), "a run goes on after a failure", "HTTP 404")
}

func TestARetryOfASplitDoesOnlyItsUnfinishedParts(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withFlows(t, db, apptest.Clerk, drawn("f",
			"s: {type: split, by: words, size: 1, parallel: 1}, o: {type: tool, use: order_status}, m: {type: merge, separator: ', '}", "start s o m end"))
		failFirst(w.shop, "/orders/B", 1, http.StatusNotFound)
		run := w.Run(toFlow("f", "A B C"))
		failed(t, run, "node s: part 2 of 3: node o")
		equal(t, "parts begun after the failure", w.shop.Count("/orders/C"), 0)
		w.restart(t, db)
		answered(t, apptest.Decode[apptest.Run](retry(w.Client, run.ID)), "A is shipped, B is shipped, C is shipped")
		equal(t, "requests", len(w.shop.Visits()), 4)
	})
}

func TestARetryAsksAgainWhatTheFailureWithdrew(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk,
		drawn("f", "q: {type: ask, message: Go}, o: {type: tool, use: order_status}", "start q end", "start o end", "trigger: {type: chat}"))
	gate := w.shop.Hold("/orders/A1")
	failFirst(w.shop, "/orders/A1", 1, http.StatusNotFound)
	id := w.Begin(withField(toFlow("f", "A1"), "thread", "t"))
	apptest.Eventually(t, "the question", func() bool { return len(w.Pending(id)) == 1 })
	gate.Open()
	failed(t, w.Await(id), "404")
	answered(t, w.Approve(w.Asked(apptest.Decode[apptest.Run](retry(w.Client, id)))), "A1\n\nA1 is shipped")
	w.Run(say("hello"))
	equal(t, "the thread", w.model.Last().Said("assistant"), []string{"A1\n\nA1 is shipped"})
}

func TestAFailedSplitLeavesNobodyDeciding(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk, payTwice, drawn("f", `s: {type: split, by: words, size: 1, parallel: 1, on_error: continue},
		r: {type: router}, q: {type: ask, message: Go}, p: {type: tool, use: pay, approval: free}, bad: {type: process}, m: {type: merge}, n: {type: wait, event: e}`,
		"start s r", `{from: r, to: q, when: "input == 'ask'"}`, `{from: r, to: p, when: "input == 'pay'"}`, "{from: r, to: bad, default: true}",
		"q m", "p m", "bad m n end"))
	w.shop.Handle("/first", apptest.Drop)
	run := w.Run(toFlow("f", "ask pay fail"))
	lacks(t, "the trace, while a change is in doubt", strings.Join(trace(w.Client, run.ID), "\n"), "/s failed")
	requests := w.Pending(run.ID)
	contains(t, requests[1].Reason, "outcome is unknown")
	equal(t, "status", w.Deny(requests[1], "").Status, "waiting")
	equal(t, "the other part's question", statusOf(w.Client, requests[0]), "cancelled")
}

func TestAnAgentsRetryDoesNotAskWhatWasDenied(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Replies(reply{Calls: []call{{Name: "refund", Arguments: refundBody("A1", 5)}}}),
		"{kind: agent, name: hasty, model: main, max_steps: 2, tools: [refund]}\n---\n",
		drawn("f", "g: {type: agent, use: hasty, deliver: stream, "+quickly+"}, w: "+wrapping, "start g w end"))
	failed(t, w.Deny(w.Asked(w.Run(toFlow("f", "pay"))), ""), "max_steps")
	equal(t, "requests", len(w.Approvals("")), 1)
}

func TestAnExcuseIsNeverTakenForAnAnswer(t *testing.T) {
	t.Parallel()
	const guarded = "g: {type: agent, use: support, guardrails: [rude], deliver: stream}"
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk, "{kind: guardrail, name: rude, words: {list: [darn]}}\n---\n",
		drawn("last", guarded, "start g end"), drawn("midway", guarded+", w: "+wrapping, "start g w end"),
		drawn("outer", "f: {type: flow, use: last, deliver: stream}, w: "+wrapping, "start f w end"))
	equal(t, "blocked by", w.Run(toFlow("last", "darn")).Blocked, "rude")
	failed(t, w.Run(toFlow("midway", "darn")), "blocked by guardrail rude")
	failed(t, w.Run(toFlow("outer", "darn")), "blocked by guardrail rude")
}
