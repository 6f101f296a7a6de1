package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

func TestTurnIsTracedWithItsCost(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		run := w.Run(say("order A1"))
		answered(t, run, "A1 is shipped")
		equal(t, "the run's usage", run.Usage, apptest.Usage{Input: 200, Output: 40, Cost: 0.00036})
		equal(t, "the run read back", w.Get(run.ID), run)
		equal(t, "visits", w.shop.Count("/orders/A1"), 1)

		var steps []string
		for _, s := range w.Watch(run.ID).Rest().Steps() {
			steps = append(steps, fmt.Sprint(s.Path, " ", s.Kind, " ", s.Source, " ", s.Usage))
			if s.Started.IsZero() || !s.Ended.After(s.Started) {
				t.Errorf("%s lasted from %v to %v", s.Path, s.Started, s.Ended)
			}
		}
		equal(t, "the trace", steps, []string{
			"/1/model model model/main@1 {100 20 0.00018}",
			"/1/call-1/get http tool/order_status@1 {0 0 0}",
			"/1/call-1 tool tool/order_status@1 {0 0 0}",
			"/2/model model model/main@1 {100 20 0.00018}",
		})
	})
}

func TestModelIsSentTheDefinition(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.Run(say("hello"))
	sent := w.model.Last()
	equal(t, "model", sent.Model, "scripted")
	equal(t, "instructions", ownInstructions(sent), "You help customers.")
	equal(t, "an unset temperature", sent.Temperature, nil)
	tool := sent.Tools[0].Function
	equal(t, "the tool", tool.Name+": "+tool.Description, "order_status: Look up one order.")
	contains(t, string(tool.Parameters), `"order":{"type":"string"}`, `"required":["order"]`)

	w.Apply(w.support() + "temperature: 0")
	w.Run(say("hello"))
	equal(t, "temperature 0", w.model.Last().Temperature, new(0.0))
}

func TestParallelCallsOverlapAndKeepTheirOrder(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		gates := []*apptest.Gate{w.shop.Hold("/orders/A"), w.shop.Hold("/orders/B"), w.shop.Hold("/orders/C")}
		stream := w.Stream(say("order A B C"))
		for _, gate := range gates {
			gate.Await(1)
		}
		for i, gate := range slices.Backward(gates) {
			gate.Open()
			stream.AwaitStep(fmt.Sprintf("/1/call-%d", i+1))
		}
		answered(t, stream.Rest().Run(), "A is shipped; B is shipped; C is shipped")
		paired(t, w.model.Last())
	})
}

func TestToolChoiceRequiredHoldsForTheFirstCallOfEachTurn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk, "tool_choice: required")
	answered(t, w.Run(say("order A1")), "A1 is shipped")
	answered(t, w.Run(say("order B2")), "B2 is shipped")
	var required []bool
	for _, r := range w.model.Requests() {
		required = append(required, r.ToolChoice == "required")
	}
	equal(t, "calls that require a tool", required, []bool{true, false, true, false})
}

func TestToolChoiceNoneRunsNoTool(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk, "tool_choice: none")
	contains(t, w.Run(say("order A1")).Text(), "Error: no tool may be called")
	equal(t, "tool_choice", w.model.Requests()[0].ToolChoice, "none")
	equal(t, "visits", len(w.shop.Visits()), 0)
}

func TestMaxStepsEndsALoop(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		again := reply{Calls: []call{{Name: "order_status", Arguments: `{"order": "A1"}`}}}
		w := newWorld(t, db, apptest.Replies(again, again, again, reply{Text: "Hello."}), "max_steps: 3")
		contains(t, w.Run(say("go on for ever")).Text(), "max_steps")
		equal(t, "model calls", len(w.model.Requests()), 3)
		equal(t, "visits", len(w.shop.Visits()), 2)

		answered(t, w.Run(say("hello")), "Hello.")
		paired(t, w.model.Last())
	})
}

func TestBadCallsGoBackAsErrors(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, tool, arguments, finish, want string }{
		{"malformed", "order_status", `{"order": A1}`, "", "invalid arguments"},
		{"wrong type", "order_status", `{"order": 1}`, "", "string"},
		{"missing argument", "order_status", `{}`, "", "order"},
		{"unknown argument", "order_status", `{"order": "A1", "ordre": "B2"}`, "", "ordre"},
		{"not an object", "order_status", `["A1"]`, "", "object"},
		{"duplicate key", "order_status", `{"order": "A1", "order": "B2"}`, "", "order"},
		{"unknown tool", "order_statu", `{"order": "A1"}`, "", "order_status"},
		{"cut off", "order_status", `{"order": "A`, "length", "cut off"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			bad := reply{Calls: []call{{Name: c.tool, Arguments: c.arguments}}, Finish: c.finish}
			sorry := reply{Text: "Sorry."}
			w := newWorld(t, apptest.SQLite(t), apptest.Replies(bad, sorry, bad, sorry))
			for _, run := range []func() apptest.Run{
				func() apptest.Run { return w.Run(say("whole")) },
				func() apptest.Run { return w.Stream(say("streamed")).Rest().Run() },
			} {
				answered(t, run(), "Sorry.")
				paired(t, w.model.Last())
				contains(t, strings.Join(w.model.Last().Results(), ""), "Error: ", c.want)
			}
			equal(t, "visits", len(w.shop.Visits()), 0)
		})
	}
}

func TestFailedToolDoesNotSpoilItsNeighbour(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.shop.Handle("/orders/X", http.NotFound)
	contains(t, w.Run(say("order X A1")).Text(), "Error: ", "404", "; A1 is shipped")
}

func TestPromptAndToolAreTargets(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		w.Apply("kind: prompt\nname: brief\nmodel: main\ntext: 'In {{variables.tongue}}: {{input}}'")
		answered(t, w.Run(object{
			"target": "prompt/brief", "input": "{{variables.tongue}}", "variables": object{"tongue": "Welsh"},
		}), "You said: In Welsh: {{variables.tongue}}")
		equal(t, "a prompt's tools", len(w.model.Last().Tools), 0)

		answered(t, w.Run(object{"target": "tool/order_status", "input": object{"order": "A1"}}), "A1 is shipped")
		failed(t, w.Run(object{"target": "tool/order_status", "input": object{"order": 1}}), "order", "string")
		equal(t, "visits", len(w.shop.Visits()), 1)
		equal(t, "model calls", len(w.model.Requests()), 1)
	})
}

func TestNumbersKeepEveryDigit(t *testing.T) {
	const (
		id      = "12345678901234567890123"
		total   = "0.12345678901234567890"
		literal = "9007199254740993"
		want    = `{"id":` + id + `,"total":` + total + `,"fixed":` + literal + `}`
	)
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Replies(
			reply{Calls: []call{{Name: "invoice", Arguments: `{"id": ` + id + `}`}}}, reply{Text: "Done."}))
		w.shop.Handle("/invoices/"+id, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `{"total": `+total+`}`)
		})
		w.Apply(getTool("invoice", w.shop.URL+"/invoices/{{inputs.id}}") + `
inputs: {id: {type: integer}}
output: {id: "{{inputs.id}}", total: "{{steps.get.body.total}}", fixed: ` + literal + `}
---
{kind: agent, name: accounts, model: main, instructions: "Account {{variables.n}}", tools: [invoice]}`)

		run := w.Run(object{"target": "tool/invoice", "input": object{"id": json.Number(id)}})
		answered(t, run, want)
		answered(t, w.Get(run.ID), want)

		w.Run(object{"target": "agent/accounts", "input": "hello", "variables": object{"n": json.Number(id)}})
		equal(t, "the result", w.model.Last().Results(), []string{want})
		equal(t, "instructions", ownInstructions(w.model.Last()), "Account "+id)
	})
}

func TestNULIsKept(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		run := w.Run(say("order A\x001"))
		answered(t, w.Get(run.ID), "A\x001 is shipped")
		equal(t, "the replay", w.Watch(run.ID).Rest().Text(), "A\x001 is shipped")
		equal(t, "visits", w.shop.Count("/orders/A%001"), 1)
		w.Run(say("thanks"))
		equal(t, "the history", w.model.Last().Said("user"), []string{"order A\x001", "thanks"})

		for _, field := range []string{"thread", "user"} {
			body := say("hello")
			body[field] = "a\x00b"
			w.Do("POST /api/v1/runs", body).Refused(http.StatusUnprocessableEntity, field)
		}
	})
}
