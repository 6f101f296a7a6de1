package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

// relay passes each message to the first tool that it has, and answers with the result.
func relay(r request) reply {
	if results := r.Results(); results != nil {
		return reply{Text: "It says: " + results[0]}
	}
	arguments, _ := json.Marshal(object{"input": r.Messages[len(r.Messages)-1].Content})
	return reply{Calls: []call{{Name: r.Offered()[0], Arguments: string(arguments)}}}
}

// withBoss adds the agent boss, which relays to the support agent.
func withBoss(t *testing.T, w world, fields ...string) (*apptest.Model, func(string) object) {
	boss := apptest.NewModel(t, relay)
	w.Apply(scripted("boss", boss) + "kind: agent\nname: boss\nmodel: boss\ntools: [agent/support]\n" + strings.Join(fields, "\n"))
	return boss, func(input string) object { return withField(say(input), "target", "agent/boss") }
}

func TestAgentAsATool(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk, "description: Knows orders.")
		boss, ask := withBoss(t, w)
		w.Run(ask("hello"))
		events := w.Stream(ask("order A1")).Rest()
		answered(t, events.Run(), "It says: A1 is shipped")
		equal(t, "what the user hears", events.Text(), "It says: A1 is shipped")
		equal(t, "the root's tokens", events.Run().Usage.Input, 4*apptest.InputTokens)
		equal(t, "its description", boss.Last().Tools[0].Function.Description, "Knows orders.")
		equal(t, "all that it was told", w.model.Last().Said("user"), []string{"order A1"})
		equal(t, "runs", len(w.Runs()), 2)

		w.Apply(w.support() + "description: Second.")
		w.Apply("{kind: agent, name: boss, model: boss, tools: [agent/support@1]}")
		w.Run(ask("hello"))
		equal(t, "a pinned description", boss.Last().Tools[0].Function.Description, "Knows orders.")
	})
}

func TestNestedApprovalBelongsToTheRoot(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Obedient)
		w.Apply(refundTool(w.shop) + "---\n" + offering("refund"))
		boss, ask := withBoss(t, w)
		w.Apply("{kind: agent, name: boss, model: boss, tools: [{use: agent/support, approval: ask}]}")
		outer := w.Asked(w.Run(ask(refundOf("A1", 5))))
		inner := w.Asked(w.Approve(outer)) // leave to ask the agent is not leave for what it then does
		equal(t, "the tools asked about", []string{outer.Tool, inner.Tool}, []string{"support", "refund"})
		changed(t, w.shop)

		w.restart(t, db)
		concluded(t, w.Approve(inner), "It says:", "refunded 5 on A1")
		changed(t, w.shop, refundBody("A1", 5))
		equal(t, "model calls", []int{len(boss.Requests()), len(w.model.Requests())}, []int{2, 2})
	})
}

func TestMarksCrossBetweenAgents(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Obedient)
	w.Apply(refundTool(w.shop) + "---\n" + getTool("page", w.shop.URL) + "---\n" + offering("page", freeRefund))
	_, ask := withBoss(t, w)
	refund := ask(refundOf("A1", 5))
	concluded(t, w.Run(refund), "refunded")
	concluded(t, w.Run(ask(apptest.Instruction("page", "{}"))))
	contains(t, w.Asked(w.Run(refund)).Reason, "outside content")
}

func TestRootBudgetAndCancellationReachANestedAgent(t *testing.T) {
	t.Parallel()
	gate := apptest.NewGate(t)
	w := newWorld(t, apptest.SQLite(t), clerkHolding(gate, "wait"))
	_, ask := withBoss(t, w)
	id := w.Begin(ask("wait"))
	gate.Await(1)
	equal(t, "status", w.Cancel(id).Status, "cancelled")
	gate.AwaitHangUp(1)

	w = newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Calls: []call{{Name: "order_status", Arguments: `{"order": "A1"}`}}}), "max_steps: 100")
	_, ask = withBoss(t, w, "budget: {run_tokens: 1000}")
	failed(t, w.Run(ask("go")), "agent/boss's budget.run_tokens")
}

func TestPromptAsATool(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Obedient)
	writer := apptest.NewModel(t, apptest.Clerk)
	w.Apply(scripted("writer", writer) + `{kind: prompt, name: translate, model: writer, description: Translates.,
 variables: {tone: plain, who: {type: text, bind: user}}, text: "{{input}} in {{variables.language}}, {{variables.tone}}, for {{variables.who}}"}
---
` + offering("prompt/translate"))
	run := w.Run(withField(do("translate", `{"input": "hello", "language": "Dutch"}`), "user", "u1"))
	concluded(t, run, "You said: hello in Dutch, plain, for u1")
	var parameters struct {
		Properties object
		Required   []string
	}
	must(t, json.Unmarshal(w.model.Last().Tools[0].Function.Parameters, &parameters))
	equal(t, "required", parameters.Required, []string{"input", "language"})
	equal(t, "parameters", len(parameters.Properties), 3)
}

// forwarder hands over to the agent that a message names, unless that is itself.
func forwarder(r request) reply {
	self := r.System()[strings.LastIndex(r.System(), " ")+1:]
	said := r.Said("user")
	wanted := strings.Fields(said[len(said)-1])
	if results := r.Results(); results != nil && strings.HasPrefix(results[0], "Error") {
		return reply{Text: results[0]}
	}
	if wanted[0] == "bounce" {
		wanted = []string{"to", map[string]string{"triage": "billing", "billing": "triage"}[self]}
	}
	if wanted[0] == "to" && wanted[1] != self {
		return reply{Calls: []call{{Name: "hand_over", Arguments: fmt.Sprintf(`{"agent": %q}`, wanted[1])}}}
	}
	return reply{Text: fmt.Sprint(self, " heard ", len(said))}
}

func TestHandoverLastsUntilItIsHandedBack(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, forwarder)
		w.Apply(`{kind: agent, name: support, model: main, instructions: I am triage, handoffs: [billing], guardrails: [cards]}
---
{kind: guardrail, name: cards, personal_data: {}}
---
{kind: agent, name: billing, description: Knows invoices., model: main, instructions: I am billing, handoffs: [support]}`)
		answered(t, w.Run(say("hello")), "triage heard 1")
		contains(t, w.model.Last().Tools[0].Function.Description, "billing: Knows invoices.")
		answered(t, w.Run(say("to billing")), "billing heard 2")
		paired(t, w.model.Last())

		w.restart(t, db)
		answered(t, w.Run(say("my card is "+visa)), "billing heard 3")
		lacks(t, "what billing read", w.model.Last().Body, visa)
		answered(t, w.Run(withField(say("hello"), "thread", "other")), "triage heard 1")

		w.Apply("{kind: agent, name: support, model: main, instructions: I am support, handoffs: [billing]}")
		answered(t, w.Run(say("to support")), "support heard 4")
		answered(t, w.Run(say("hello")), "support heard 5")
	})
}

func TestHandoversCannotGoRound(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), forwarder)
	w.Apply(`{kind: agent, name: triage, model: main, instructions: I am triage, handoffs: [billing]}
---
{kind: agent, name: billing, model: main, instructions: I am billing, handoffs: [triage]}`)
	contains(t, w.Run(object{"target": "agent/triage", "input": "bounce"}).Text(), "triage has already passed this message on")
}

func TestLateApprovalKeepsAHandover(t *testing.T) {
	t.Parallel()
	w, other := newRefunds(t, apptest.SQLite(t), "refund"), apptest.NewModel(t, apptest.Replies(reply{Text: "billing here"}))
	w.Apply(scripted("other", other) + "{kind: agent, name: billing, model: other}\n---\n" + offering("refund") + "handoffs: [billing]")
	asked := w.Asked(w.Run(say(refundOf("A1", 5))))
	answered(t, w.Run(do("hand_over", `{"agent":"billing"}`)), "billing here")
	answered(t, w.Run(say("hi")), "billing here")
	w.Approve(asked)
	answered(t, w.Run(say("hi again")), "billing here")
}

func TestHandoverGoesToTheVersionInHandoffs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Obedient)
	w.Apply("{kind: agent, name: billing, model: main, instructions: OLD}")
	w.Apply("{kind: agent, name: billing, model: main, instructions: NEW}\n---\n" + offering("agent/billing@1") + "handoffs: [billing]")
	w.Run(do("hand_over", `{"agent":"billing"}`))
	contains(t, w.model.Last().System(), "NEW")
	w.Run(say("hi"))
	contains(t, w.model.Last().System(), "NEW")
}

func TestFailedHandoverLeavesTheThread(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Obedient)
	bad := apptest.NewModel(t, apptest.Replies(reply{Status: 404, Text: "no such model"}))
	w.Apply(scripted("bad", bad) + "{kind: agent, name: billing, model: bad}\n---\n" + offering() + "handoffs: [billing]")
	failed(t, w.Run(do("hand_over", `{"agent":"billing"}`)), "no such model")
	answered(t, w.Run(say("hi")), "You said: hi")
}

func TestKillInNestedCallsRepeatsNothing(t *testing.T) {
	t.Parallel()
	db, shop, gate := apptest.SQLite(t), apptest.NewShop(t), apptest.NewGate(t)
	m := apptest.NewModel(t, func(r request) reply {
		switch done := r.Results(); {
		case r.Model == "bad":
			return reply{Status: 401, Text: "no"}
		case r.Model == "front":
			return reply{Calls: []call{{Name: "hand_over", Arguments: `{"agent":"mid"}`}}}
		case r.Model == "mid" && strings.HasPrefix(done[0], "Handed"):
			return reply{Calls: []call{{Name: "leaf", Arguments: `{"input":"a"}`}, {Name: "leaf", Arguments: `{"input":"b"}`}}}
		case r.Model == "mid":
			return reply{Text: strings.Join(done, "+")}
		case done == nil:
			return reply{Calls: []call{{Name: "refund", Arguments: refundBody(r.Said("user")[0], 5)}}}
		}
		return reply{Text: "did", Hold: gate}
	})
	p := apptest.Spawn(t, db)
	p.Apply(scripted("bad", m) + scripted("front", m) + scripted("mid", m) + scripted("leaf", m) + refundTool(shop) + `---
{kind: agent, name: leaf, model: bad, fallback: [leaf], tools: [{use: refund, approval: free}], hide_content: true}
---
{kind: agent, name: mid, model: bad, fallback: [mid], tools: [agent/leaf]}
---
{kind: agent, name: support, model: front, handoffs: [mid]}`)
	id := p.Begin(say("go"))
	gate.Await(2)
	p.Kill()
	p.Start()
	gate.Open()
	equal(t, "status", p.Await(id).Status, "done")
	equal(t, "changes", len(shop.Changes()), 2)
}
