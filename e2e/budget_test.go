package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"beadle/internal/apptest"
)

// greedy is a model that reads 10 tokens, and writes as many as it is allowed, up to most.
type greedy struct {
	url    string
	tokens atomic.Int64
	limit  atomic.Int64 // the max_tokens of the last request
}

func newGreedy(t *testing.T, most int64) *greedy {
	g := &greedy{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked struct {
			MaxTokens int64 `json:"max_tokens"`
		}
		_ = json.NewDecoder(r.Body).Decode(&asked)
		written := most
		if g.limit.Store(asked.MaxTokens); asked.MaxTokens > 0 {
			written = min(most, asked.MaxTokens)
		}
		g.tokens.Add(10 + written)
		fmt.Fprintf(w, `{"choices": [{"message": {"content": "ok"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 10, "completion_tokens": %d}}`, written)
	}))
	t.Cleanup(server.Close)
	g.url = server.URL
	return g
}

// define gives the model a price of one for a thousand tokens.
func (g *greedy) define(agentFields string) string {
	return fmt.Sprintf("{kind: model, name: main, provider: openai-compatible, base_url: %q, model: m, price: {input: 1000, output: 1000}}\n"+
		"---\n{kind: agent, name: support, model: main, base_instructions: 0, %s}", g.url, agentFields)
}

func from(user string) object {
	return object{"target": "agent/support", "input": "a question of ten tokens", "user": user}
}

// crowd sends n requests at once, spread over the nodes, and counts the runs that were answered.
func crowd(t *testing.T, n int, nodes ...*apptest.Node) (done int) {
	var wg sync.WaitGroup
	responses := make([]apptest.Response, n)
	for i := range n {
		wg.Go(func() { responses[i], _ = nodes[i%len(nodes)].Send("POST /api/v1/runs", from("u1")) })
	}
	wg.Wait()
	for _, response := range responses {
		if run := apptest.Decode[apptest.Run](response); run.Status == "done" {
			done++
		} else {
			failed(t, run, "over budget")
		}
	}
	return done
}

func TestConcurrentRunsCannotOvershoot(t *testing.T) {
	for name, definitions := range map[string][2]string{
		"an agent's tokens":  {"budget: {daily_user_tokens: 10000}", ""},
		"a project's tokens": {"", "daily_user_tokens: 10000"},
		"a project's money":  {"", "daily_cost: 10"},
	} {
		t.Run(name, func(t *testing.T) {
			onEach(t, func(t *testing.T, db apptest.Database) {
				model, nodes := newGreedy(t, 900), []*apptest.Node{apptest.Start(t, db)}
				if db.URL != "" {
					nodes = append(nodes, apptest.Start(t, db))
				}
				nodes[0].Apply(model.define(definitions[0]) + "\n---\n{kind: settings, name: project, budget: {" + definitions[1] + "}}")
				// Ten calls of 910 fit, and then one that is clamped. None is refused while there is room.
				equal(t, "runs answered", crowd(t, 30, nodes...), 11)
				if spent := model.tokens.Load(); spent > 10000 || spent < 9950 {
					t.Errorf("%d tokens were spent of 10000", spent)
				}
			})
		})
	}
}

func TestEachUserHasAnAllowance(t *testing.T) {
	t.Parallel()
	model, node := newGreedy(t, 1000), apptest.Start(t, apptest.SQLite(t))
	node.Apply(model.define("budget: {daily_user_tokens: 100}"))
	for _, user := range []string{"u1", "u2", ""} {
		answered(t, node.Run(from(user)), "ok")
		failed(t, node.Run(from(user)), "agent/support's budget.daily_user_tokens is 100 tokens", "midnight UTC")
	}
	node.Apply(model.define("budget: {daily_user_tokens: 300}"))
	answered(t, node.Run(from("u1")), "ok")
}

func TestProjectsCostCountsRunsFromBeforeItsBudget(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		model, node := newGreedy(t, 990), apptest.Start(t, db)
		node.Apply(model.define("") + "\n---\n{kind: tool, name: x, type: steps, output: fine}")
		equal(t, "cost", node.Run(from("u1")).Usage.Cost, 1.0)
		node.Apply("{kind: settings, name: project, currency: EUR, budget: {daily_cost: 1, run_cost: 5}}")
		failed(t, node.Run(from("u2")), "daily_cost is 1 EUR")
		failed(t, node.Run(runX(nil)), "daily_cost is 1 EUR")
	})
}

func TestRunCaps(t *testing.T) {
	t.Parallel()
	model, node := newGreedy(t, 1000), apptest.Start(t, apptest.SQLite(t))
	node.Apply(strings.ReplaceAll(model.define(""), "1000", "1"))
	answered(t, node.Run(from("")), "ok")
	equal(t, "max_tokens far from any cap", model.limit.Load(), 0)

	node.Apply(model.define("budget: {run_cost: 0.5}, max_tokens: 2000"))
	if cost := node.Run(from("")).Usage.Cost; cost > 0.5 || cost < 0.45 {
		t.Errorf("the run cost %v with a cap of 0.5", cost)
	}
	node.Apply("{kind: settings, name: project, budget: {run_cost: 0.001}}")
	failed(t, node.Run(from("")), "the project's budget.run_cost is 0.001 USD")
}

func TestDefaultCapStopsARunawayAgent(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Calls: []call{{Name: "order_status", Arguments: `{"order": "A1"}`}}}), "max_steps: 1000")
	w.Apply(fmt.Sprintf("{kind: model, name: main, provider: openai-compatible, base_url: %q, model: m, price: {input: 5000, output: 5000}}", w.model.URL))
	run := w.Run(say("go"))
	failed(t, run, "budget.run_cost is 25 USD")
	if run.Usage.Cost > 25 || run.Usage.Cost < 10 {
		t.Errorf("the run cost %v", run.Usage.Cost)
	}
}

func TestMoneyBudgetRefusesAModelWithNoPrice(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.Apply(fmt.Sprintf("{kind: model, name: main, provider: openai-compatible, base_url: %q, model: m}", w.model.URL))
	answered(t, w.Run(say("hi")), "You said: hi")
	w.Apply("{kind: settings, name: project, budget: {daily_cost: 100}}")
	failed(t, w.Run(say("hi")), "model main has no price", "daily_cost")
	equal(t, "model calls", len(w.model.Requests()), 1)
}

func TestSpentBudgetStopsTheToolsOfTheCallThatSpentIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk, fmt.Sprintf("budget: {daily_user_tokens: %d}", apptest.InputTokens+apptest.OutputTokens))
	failed(t, w.Run(say("order A1")), "over budget")
	equal(t, "model calls", len(w.model.Requests()), 1)
	equal(t, "visits", len(w.shop.Visits()), 0)
}

func TestReservationSurvivesARestartWithoutBeingCountedTwice(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		gate := apptest.NewGate(t)
		w := newWorld(t, db, clerkHolding(gate, "hi"), "budget: {daily_user_tokens: 1000}")
		id := w.Begin(say("hi"))
		gate.Await(1)
		w.Stop()
		gate.Open()
		w.Node = apptest.Start(t, db)
		answered(t, w.Await(id), "You said: hi")
		answered(t, w.Run(say("again")), "You said: again")
	})
}

func TestPauseStopsToolsAndModels(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		gate := apptest.NewGate(t)
		w := newWorld(t, db, clerkHolding(gate, "order A1"))
		w.Apply(getTool("change", w.shop.URL+"/change", "method: DELETE"))
		waiting := w.Run(object{"target": "tool/change"})
		decide := "POST /api/v1/approvals/" + apptest.Items[struct{ ID string }](w.Do("GET /api/v1/approvals", nil))[0].ID
		id := w.Begin(say("order A1"))
		gate.Await(1)

		command := apptest.Command{Env: []string{"BEADLE_URL=" + w.URL, "BEADLE_KEY=" + apptest.AdminKey}}
		command.OK(t, "pause")
		gate.Open()
		failed(t, w.Await(id), "paused")
		w.Do("POST /api/v1/runs", order("A1")).Refused(http.StatusServiceUnavailable, "paused", "beadle unpause")
		w.Do(decide, object{"decision": "approve"}).Refused(http.StatusServiceUnavailable, "paused")
		equal(t, "visits", len(w.shop.Visits()), 0)

		command.OK(t, "unpause")
		w.Do(decide, object{"decision": "approve"}).OK()
		equal(t, "the run that waited", w.Await(waiting.ID).Status, "done")
		answered(t, w.Run(say("order B2")), "B2 is shipped")
		contains(t, w.Do("GET /api/v1/audit", nil).Body, `"project.pause"`, `"project.unpause"`)
	})
}

func TestUnderestimatedInputsDoNotAddUp(t *testing.T) {
	t.Parallel()
	const each = apptest.InputTokens + apptest.OutputTokens // several times the estimate for so short a request
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.Apply("{kind: agent, name: support, model: main, max_tokens: 20, budget: {daily_user_tokens: 1000}}")
	if spent := crowd(t, 30, w.Node) * each; spent > 1000+each || spent < 1000-each {
		t.Errorf("%d tokens were spent of 1000", spent)
	}
}

func TestToolsStopWhenTheAgentCouldNotReportThem(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk, fmt.Sprintf("budget: {daily_user_tokens: %d}", apptest.InputTokens+apptest.OutputTokens+10))
	failed(t, w.Run(say("order A1")), "the next model call needs about")
	equal(t, "visits", len(w.shop.Visits()), 0)
}

func TestABudgetHoldsWhereverItsOwnerWorks(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		model, node := newGreedy(t, 1000), apptest.Start(t, db)
		passer := apptest.NewModel(t, apptest.Replies(reply{Calls: []call{{Name: "hand_over", Arguments: `{"agent": "support"}`}}}))
		node.Apply(model.define("budget: {daily_user_tokens: 100}") + "\n---\n" + scripted("boss", apptest.NewModel(t, relay)) + scripted("passer", passer) + `
{kind: agent, name: boss, model: boss, tools: [agent/support]}
---
{kind: agent, name: passer, model: passer, handoffs: [support]}
---
{kind: flow, name: node, nodes: {a: {type: agent, use: support}}, edges: [{from: start, to: a}, {from: a, to: end}]}
---
{kind: agent, name: free, model: main, base_instructions: 0}
---
{kind: flow, name: inner, budget: {daily_user_tokens: 100}, nodes: {a: {type: agent, use: free}}, edges: [{from: start, to: a}, {from: a, to: end}]}
---
{kind: flow, name: outer, nodes: {f: {type: flow, use: inner}}, edges: [{from: start, to: f}, {from: f, to: end}]}`)
		for target, owner := range map[string]string{
			"agent/boss": "agent/support", "agent/passer": "agent/support", "flow/node": "agent/support", "flow/outer": "flow/inner",
		} {
			ask := withField(from(target), "target", target)
			equal(t, "the first run of "+target, node.Run(ask).Status, "done")
			equal(t, "its max_tokens are within the budget", model.limit.Load() < 100, true)
			failed(t, node.Run(ask), owner+"'s budget.daily_user_tokens is 100 tokens")

			answered(t, node.Run(withField(from("first to "+owner+" "+target), "target", owner)), "ok")
			failed(t, node.Run(withField(ask, "user", "first to "+owner+" "+target)), "daily_user_tokens")
		}
	})
}

func TestAnInnerCapCountsEachUseAloneAndAcrossAWait(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk, "budget: {run_tokens: 2000}")
	w.Apply(`{kind: flow, name: each, nodes: {s: {type: split, by: words, size: 2}, a: {type: agent, use: support}, m: {type: merge}},
 edges: [{from: start, to: s}, {from: s, to: a}, {from: a, to: m}, {from: m, to: end}]}`)
	run := w.Run(object{"target": "flow/each", "input": strings.Repeat("order A1\n", 20)})
	equal(t, "the tokens of twenty uses", []any{run.Status, run.Usage.Input}, []any{"done", 40 * apptest.InputTokens})

	w = newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Calls: []call{{Name: "order_status", Arguments: `{"order": "A1"}`}}}))
	w.Apply(offering("{use: order_status, approval: ask}") + "max_steps: 100\nbudget: {run_tokens: 2000}")
	_, ask := withBoss(t, w)
	for run = w.Run(ask("go")); run.Status == "waiting"; {
		run = w.Approve(w.Asked(run))
	}
	failed(t, run, "agent/support's budget.run_tokens is 2000 tokens")
}

func TestAHoldersBudgetDoesNotBindItsSuccessor(t *testing.T) {
	t.Parallel()
	model, node := newGreedy(t, 1000), apptest.Start(t, apptest.SQLite(t))
	handsTo := func(agent string) reply {
		return reply{Calls: []call{{Name: "hand_over", Arguments: `{"agent": "` + agent + `"}`}}}
	}
	node.Apply(model.define("") + "\n---\n" + scripted("desk", apptest.NewModel(t, apptest.Replies(handsTo("holder")))) +
		scripted("holder", apptest.NewModel(t, apptest.Replies(reply{Text: "Mine."}, handsTo("support")))) + `
{kind: agent, name: desk, model: desk, handoffs: [holder]}
---
{kind: agent, name: holder, model: holder, base_instructions: 0, handoffs: [support], budget: {run_tokens: 900}}`)
	ask := object{"target": "agent/desk", "input": "hello", "thread": "t"}
	answered(t, node.Run(ask), "Mine.")
	answered(t, node.Run(ask), "ok")
	equal(t, "the successor's tokens", model.tokens.Load(), int64(1010))
}
