package bench

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"beadle/internal/apptest"
)

// BenchmarkFeatures compares a turn that uses one more feature with a plain one.
func BenchmarkFeatures(b *testing.B) {
	node := startSupport(b, apptest.SQLite(b), "")
	node.Apply(`{kind: agent, name: budgeted, model: main, tools: [order_status], budget: {daily_user_tokens: 1000000000}}
---
{kind: agent, name: asking, model: main, tools: [{use: order_status, approval: ask}]}
---
{kind: guardrail, name: g, personal_data: {}, words: {list: [project falcon], patterns: ['INT-\d+']}}
---
{kind: agent, name: guarded, model: main, tools: [order_status], guardrails: [g]}
---
{kind: agent, name: hidden, model: main, tools: [order_status], hide_content: true}
---
{kind: agent, name: remembering, model: main, tools: [order_status], memory: {inject: all, tools: true}}`)
	for i := range 20 {
		node.Do("POST /api/v1/end-users/u1/memories", apptest.JSON{"text": fmt.Sprint("Ordered a teapot on day ", i)}).OK()
	}
	turn := func(agent string) apptest.Run {
		return node.Run(apptest.JSON{"target": "agent/" + agent, "input": "order A1", "user": "u1"})
	}
	for _, c := range []struct {
		name   string
		target float64
		turn   func()
	}{
		{"openai", 1.5, func() {
			node.Do("POST /v1/chat/completions", `{"model": "support", "messages": [{"role": "user", "content": "order A1"}]}`).OK()
		}},
		{"budget", 2, func() { turn("budgeted") }},
		{"guardrail", 1.5, func() { turn("guarded") }},
		{"hide_content", 2, func() { turn("hidden") }},
		{"memory", 2, func() { turn("remembering") }},
		{"approval", 4, func() { // with the three more calls of the approver's client
			run := turn("asking")
			request := apptest.Items[struct{ ID string }](node.Do("GET /api/v1/approvals?run="+run.ID, nil))[0]
			node.Do("POST /api/v1/approvals/"+request.ID, apptest.JSON{"decision": "approve"}).OK()
			node.Await(run.ID)
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			plain, with := alternate(func(int) { turn("support") }, func(int) { c.turn() })
			b.ReportMetric(micros(plain), "plain-µs")
			b.ReportMetric(micros(with), "with-µs")
			atMost(b, "with/plain", float64(with)/float64(plain), c.target)
		})
	}
}

// BenchmarkLargeCalls checks that ten times the work in one tool call takes about ten times as long.
func BenchmarkLargeCalls(b *testing.B) {
	shop := serve(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var rows int
		_, _ = fmt.Sscan(r.URL.RawQuery, &rows)
		fmt.Fprint(w, "[", strings.Repeat(`{"item": "a \"blue\" teapot,\n50% off", "total": 34.50},`, rows), "0]")
	}))
	node := apptest.Start(b, apptest.SQLite(b))
	node.SetSecret("KEY", "a-secret-that-must-be-masked")
	node.Apply(fmt.Sprintf(`{kind: tool, name: response, type: steps, inputs: {n: {}}, steps: [
  {name: get, type: http, url: "%[1]s?{{inputs.n}}", max_bytes: 20000000}]}
---
{kind: tool, name: repeat, type: steps, inputs: {n: {}}, steps: [
  {name: get, type: http, url: "%[1]s?{{inputs.n}}"},
  {name: each, type: repeat, over: "{{steps.get.body}}", max_items: 10000, steps: [{name: one, type: http, url: "%[1]s"}]}]}`, shop))
	for tool, size := range map[string]int{"response": 18_000, "repeat": 999} { // 1 MB, and 1,000 items
		b.Run(tool, func(b *testing.B) {
			took := func(n int) time.Duration {
				began := time.Now()
				if run := node.Run(apptest.JSON{"target": "tool/" + tool, "input": apptest.JSON{"n": n}}); run.Status != "done" {
					b.Fatal(run.Error)
				}
				return time.Since(began)
			}
			small, large := took(size), took(10*size)
			b.ReportMetric(micros(small)/1000, "small-ms")
			b.ReportMetric(micros(large)/1000, "large-ms")
			atMost(b, "large/small", float64(large)/float64(small), 15)
		})
	}
}
