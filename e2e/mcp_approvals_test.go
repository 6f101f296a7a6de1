package e2e

import (
	"database/sql"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"beadle/internal/apptest"
)

func TestMCPApprovalOutlivesTheServersList(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		server := apptest.NewMCP(t, apptest.Sessions, "add")
		w := withNotes(t, db, server)
		asked := w.Asked(w.Run(do("add", `{"text":"a"}`))) // whatever the tool claims of itself
		equal(t, "the tool", asked.Tool, "add")
		contains(t, asked.Reason, "notes.add changes data", "no admin has marked add")

		server.Echo("later", "Came later.")
		server.Before(func(w http.ResponseWriter, r *http.Request, v apptest.Visit) bool {
			if v.Asks("tools/list") {
				apptest.Drop(w, r)
			}
			return v.Asks("tools/list")
		})
		w.restart(t, db)
		w.Decide(asked, object{"decision": "approve", "arguments": object{"text": 1}}).Refused(422, "text")
		w.Decide(asked, object{"decision": "approve", "arguments": object{"text": "b"}}).OK()
		contains(t, w.Await(asked.Run).Text(), `add {"text":"b"}`, "A person changed the arguments")
		equal(t, "the offer after the restart", w.model.Last().Offered(), []string{"add"})
		equal(t, "calls", len(server.Asked("tools/call")), 1)
	})
}

func TestMCPCallThatWasCutOffIsInDoubt(t *testing.T) {
	t.Parallel()
	server := apptest.NewMCP(t, apptest.Stateless, "add", "read")
	var drops atomic.Int32
	server.Before(func(w http.ResponseWriter, r *http.Request, v apptest.Visit) bool {
		if v.Asks("tools/call") && drops.Add(-1) >= 0 {
			apptest.Drop(w, r)
		}
		return false
	})
	w := withNotes(t, apptest.SQLite(t), server, "read_only: [read]", "trusted: true")
	w.Apply(offering("{use: notes, approval: free}"))
	drops.Store(1)
	asked := w.Asked(w.Run(do("add", `{}`)))
	contains(t, asked.Reason, "the outcome is unknown", "the call of add on notes", "may make the change twice")
	equal(t, "calls before anyone decides", len(server.Asked("tools/call")), 1)
	w.Decide(asked, object{"decision": "approve", "arguments": object{"text": "b"}}).Refused(422, "under way")
	answered(t, w.Approve(asked), "add {}")
	calls := server.Asked("tools/call")
	equal(t, "the same key", calls[0].Key() != "" && calls[0].Key() == calls[1].Key(), true)

	drops.Store(1)
	answered(t, w.Run(do("read", `{}`)), "read {}")
	drops.Store(1)
	contains(t, w.Deny(w.Asked(w.Run(do("add", `{}`))), "").Text(), "the outcome is unknown")
	contains(t, w.Asked(w.Run(do("add", `{}`))).Reason, "an earlier call of notes.add")
}

func TestMCPRepeatAfterAGatewayErrorAsks(t *testing.T) {
	t.Parallel()
	server := apptest.NewMCP(t, apptest.Stateless, "x")
	server.Before(func(w http.ResponseWriter, _ *http.Request, v apptest.Visit) bool {
		if v.Asks("tools/call") {
			w.WriteHeader(http.StatusBadGateway)
		}
		return v.Asks("tools/call")
	})
	twice := reply{Calls: []call{{Name: "x", Arguments: `{}`}, {Name: "x", Arguments: `{}`}}} // with no commit between them
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(twice))
	w.Apply(mcpTool("notes", server.URL, "trusted: true") +
		"{kind: agent, name: support, model: main, parallel_tool_calls: false, tools: [{use: notes, approval: free}]}")
	contains(t, w.Asked(w.Run(object{"target": "agent/support", "input": "go"})).Reason, "could repeat it")
	equal(t, "calls", len(server.Asked("tools/call")), 1)
}

func TestPauseStopsAnMCPChangeAndLeavesNoDoubt(t *testing.T) {
	for _, approval := range []string{"free", "ask"} {
		t.Run(approval, func(t *testing.T) {
			t.Parallel()
			server := apptest.NewMCP(t, apptest.Stateless, "add")
			w := withNotes(t, apptest.SQLite(t), server)
			w.Apply(`{kind: flow, name: f, edges: [{from: start, to: a}, {from: a, to: end}],
  nodes: {a: {type: tool, use: notes, approval: ` + approval + `, with: {tool: add}}}}`)
			server.Before(func(_ http.ResponseWriter, _ *http.Request, v apptest.Visit) bool {
				if v.Asks("tools/list") { // the last moment before the call
					w.Do("PUT /api/v1/pause", object{"paused": true})
				}
				return false
			})
			run := w.Run(object{"target": "flow/f", "input": "go"})
			failed(t, run, "paused")
			equal(t, "calls", len(server.Asked("tools/call")), 0)

			w.Do("PUT /api/v1/pause", object{"paused": false}).OK()
			w.Do("POST /api/v1/runs/"+run.ID+"/retry", nil).OK()
			if run = w.Await(run.ID); approval == "ask" {
				run = w.Approve(w.Asked(run))
			}
			answered(t, run, "add {}")
		})
	}
}

func TestMCPIntentIsStoredBeforeTheCall(t *testing.T) {
	t.Parallel()
	server, db := apptest.NewMCP(t, apptest.Stateless, "add"), apptest.SQLite(t)
	w := withNotes(t, db, server)
	stored, err := sql.Open("sqlite", "file:"+filepath.Join(db.Dir, "beadle.db")+"?mode=ro")
	must(t, err)
	defer stored.Close()
	intents := make(chan int, 1)
	server.Before(func(_ http.ResponseWriter, r *http.Request, v apptest.Visit) bool {
		if v.Asks("tools/call") {
			var n int
			_ = stored.QueryRowContext(r.Context(), "SELECT COUNT(*) FROM steps WHERE kind = 'intent'").Scan(&n) // a failure leaves 0
			intents <- n
		}
		return false
	})
	answered(t, w.Run(member("add", `{}`)), "add {}")
	equal(t, "intents", <-intents, 1)
}

func TestMCPCallHasATimeout(t *testing.T) {
	t.Parallel()
	server := apptest.NewMCP(t, apptest.Sessions, "add", "read", "quick")
	w := withNotes(t, apptest.SQLite(t), server, "read_only: [read]")
	answered(t, w.Run(member("quick", `{}`)), "quick {}")
	w.Apply(mcpTool("notes", server.URL, "read_only: [read]", "timeout: 1s"))
	server.Before(func(_ http.ResponseWriter, r *http.Request, v apptest.Visit) bool {
		if v.Asks("tools/call") {
			<-r.Context().Done()
		}
		return v.Asks("tools/call")
	})
	failed(t, w.Run(member("read", `{}`)), "notes did not answer within 1s")
	contains(t, w.Asked(w.Run(member("add", `{}`))).Reason, "the outcome is unknown")
	apptest.Eventually(t, "the server to be told", func() bool { return len(server.Asked("notifications/cancelled")) == 2 })
}

func TestMCPMarksDecideWhoIsAsked(t *testing.T) {
	t.Parallel()
	server := apptest.NewMCP(t, apptest.Stateless, "add", "pay", "read", "wipe")
	w := withNotes(t, apptest.SQLite(t), server, "read_only: [read, wipe]", "deletes: [wipe]")
	w.Apply(offering(`{use: notes, approval: {ask_when: "tool == 'pay'"}}`))
	answered(t, w.Run(withField(do("add", `{}`), "thread", "fresh")), "add {}") // descriptions mark nothing
	contains(t, w.Asked(w.Run(withField(do("pay", `{}`), "thread", "pay"))).Reason, "ask_when")
	contains(t, w.Asked(w.Run(withField(do("wipe", `{}`), "thread", "wipe"))).Reason, "can delete")
	answered(t, w.Run(do("read", `{}`)), "read {}")
	contains(t, w.Asked(w.Run(do("add", `{}`))).Reason, "outside content")

	contains(t, w.Run(withField(withField(do("add", `{}`), "thread", "test"), "test", true)).Text(), "simulated")
	w.Do("POST /api/v1/runs", withField(member("add", `{}`), "test", true)).Refused(409, "confirm")
	answered(t, w.Run(withField(member("read", `{}`), "test", true)), "read {}")
	equal(t, "calls", len(server.Asked("tools/call")), 3)

	builder := keyWith(w.Client, "read", "run", "build")
	builder.Do("POST /api/v1/apply", mcpTool("notes", server.URL)).Refused(403, "only an admin")
	for _, field := range []string{"read_only: [add]", "deletes: [add]", "accept_defaults: true"} {
		builder.Do("POST /api/v1/apply", mcpTool("mine", server.URL, field)).Refused(403, "only an admin")
	}
	builder.Apply(mcpTool("mine", server.URL))
	viewer := keyWith(w.Client, "read", "run-reads")
	answered(t, viewer.Run(member("read", `{}`)), "read {}")
	viewer.Do("POST /api/v1/runs", member("add", `{}`)).Refused(403, "only what reads")
}

// keyWith returns a client whose key has only some scopes.
func keyWith(c *apptest.Client, scopes ...string) *apptest.Client {
	return c.As(apptest.Decode[struct{ Key string }](c.Do("POST /api/v1/keys", object{"name": scopes[len(scopes)-1], "scopes": scopes})).Key)
}

func TestStepsAndFlowsCallMCPTools(t *testing.T) {
	t.Parallel()
	server := apptest.NewMCP(t, apptest.Stateless, "add", "read")
	w := withNotes(t, apptest.SQLite(t), server, "read_only: [read]")
	w.Apply(`
{kind: tool, name: fixed, type: steps, steps: [{name: a, type: tool, use: notes, with: {tool: read, arguments: {text: hi}}}]}
---
{kind: tool, name: any, type: steps, inputs: {which: {type: string}}, steps: [{name: a, type: tool, use: notes, with: {tool: "{{inputs.which}}"}}]}
---
kind: flow
name: direct
nodes: {a: {type: tool, use: notes, with: {tool: add, arguments: {text: "{{input}}"}}}}
edges: [{from: start, to: a}, {from: a, to: end}]
---
kind: flow
name: routed
nodes:
  agent: {type: agent, use: support, branches: {all: {routes: [notes]}}}
  call: {type: tool}
  back: {type: resolve, result: "checked: {{input}}"}
edges: [{from: start, to: agent}, {from: agent, to: call, branch: all}, {from: call, to: back}, {from: agent, to: end}]
`)
	answered(t, w.Run(object{"target": "tool/fixed", "test": true}), `read {"text":"hi"}`)
	w.Do("POST /api/v1/runs", object{"target": "tool/any", "test": true, "input": object{"which": "read"}}).Refused(409, "changes data")
	answered(t, w.Approve(w.Asked(w.Run(object{"target": "flow/direct", "input": "x"}))), `add {"text":"x"}`)
	answered(t, w.Run(object{"target": "flow/routed", "input": apptest.Instruction("read", `{}`)}), "checked: read {}")
	answered(t, w.Approve(w.Asked(w.Run(object{"target": "flow/routed", "input": apptest.Instruction("add", `{}`)}))), "checked: add {}")
}

func TestFailedMCPCallSparesOthersOnItsSession(t *testing.T) {
	t.Parallel()
	server, arrived, release := apptest.NewMCP(t, apptest.Sessions, "slow", "refused"), make(chan bool), make(chan bool)
	server.Before(func(w http.ResponseWriter, _ *http.Request, v apptest.Visit) bool {
		refused := strings.Contains(v.Body, `"name":"refused"`)
		if refused {
			http.Error(w, "not yours", http.StatusForbidden)
		} else if v.Asks("tools/call") {
			close(arrived)
			<-release
		}
		return refused
	})
	w := withNotes(t, apptest.SQLite(t), server)
	slow := w.Begin(member("slow", `{}`))
	<-arrived
	refused := w.Run(member("refused", `{}`))
	close(release)
	failed(t, refused, "HTTP 403 from notes: not yours")
	answered(t, w.Await(slow), "slow {}")
}

func TestAFlowsThreadNamesTheServersToolThatWaits(t *testing.T) {
	t.Parallel()
	w := withNotes(t, apptest.SQLite(t), apptest.NewMCP(t, apptest.Stateless, "add"))
	w.Apply(drawn("f", "g: {type: agent, use: support}", "trigger: {type: chat}", "start g end"))
	w.Asked(w.Run(withField(withField(do("add", `{"text":"a"}`), "target", "flow/f"), "thread", "t")))
	w.Run(withField(toFlow("f", "meanwhile"), "thread", "t"))
	contains(t, w.model.Last().Said("assistant")[0], "waiting for a person to approve notes.add.")
}
