package e2e

import (
	"regexp"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

var firstNumber = regexp.MustCompile(`"number":(\d+)`)

// librarian searches for each message with its first tool, and cites the best passage that it is shown.
func librarian(r request) reply {
	last := r.Messages[len(r.Messages)-1]
	switch m := firstNumber.FindStringSubmatch(last.Content); {
	case strings.Contains(r.System(), "Rewrite the user's last message"):
		return reply{Text: "When do parcels arrive?"}
	case m != nil:
		return reply{Text: "See [" + m[1] + "]."}
	case last.Role == "tool" || r.Tools == nil || strings.HasPrefix(last.Content, "repeat "):
		return reply{Text: last.Content}
	}
	return reply{Calls: []call{{Name: r.Offered()[0], Arguments: `{"query": "` + last.Content + `"}`}}}
}

func citing(t *testing.T, db apptest.Database, base, agent string) world {
	w := withPolicies(newWorld(t, db, librarian), base, shopPolicies...)
	w.Apply("{kind: agent, name: support, model: main, " + agent + "}")
	return w
}

func documentsOf(run apptest.Run) (names []string) {
	for _, c := range run.Citations {
		names = append(names, c.Document)
	}
	return names
}

func TestAnswersCarryCitations(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := citing(t, db, "description: Shop rules.", "knowledge: {use: [policies]}")
		run := w.Run(say("Can I get a refund?"))
		answered(t, run, "See [1].")
		equal(t, "citations", w.Get(run.ID).Citations, []apptest.Citation{{
			Number: 1, Cited: true, Document: "returns.md", Passage: "# Returns\n\nUnused items can be sent back within 30 days for your money back.",
		}})
		contains(t, w.model.Last().Tools[0].Function.Description, "Shop rules.")

		// A number means one passage for the whole conversation.
		run = w.Run(say("When are salaries paid?"))
		answered(t, run, "See [3].")
		lacks(t, "what the model read", w.model.Last().Body, "Friday")
		equal(t, "from an earlier turn", documentsOf(w.Run(say("repeat [1-2] and [99]"))), []string{"returns.md", "delivery.md"})
		equal(t, "for staff", documentsOf(w.Run(withField(as("u1", say("When are salaries paid?")), "groups", []string{"staff"}))), []string{"staff/pay.md"})
		contains(t, command(w.Client, "").OK(t, "run", "support", "refund"), "See [1].\n[1] returns.md: # Returns")
	})
}

func TestAlwaysLooksUpARewrittenQuestion(t *testing.T) {
	t.Parallel()
	w := citing(t, apptest.SQLite(t), "", "knowledge: {use: [policies], when: always, top_k: 1}")
	equal(t, "at first", documentsOf(w.Run(say("Can I get a refund?"))), []string{"returns.md"})
	equal(t, "calls and tools", []int{len(w.model.Requests()), len(w.model.Last().Tools)}, []int{1, 0})
	equal(t, "later", documentsOf(w.Run(say("And money back?"))), []string{"delivery.md"})
	equal(t, "the history", w.model.Last().Said("user")[0], "Can I get a refund?")

	w.Apply("{kind: agent, name: support, model: main, knowledge: {use: [policies], when: always, rewrite: false}}")
	equal(t, "as it was asked", documentsOf(w.Run(say("And money back?"))), []string{"returns.md"})
}

func TestWhoseBasesAreOffered(t *testing.T) {
	t.Parallel()
	w := citing(t, apptest.SQLite(t), "", "")
	w.Apply("{kind: knowledge, name: lore}\n---\n{kind: persona, name: p, knowledge: {use: [lore]}}")
	for fields, want := range map[string]string{
		"": "search_knowledge", "when: never": "", "separate_tools: true": "search_policies search_lore",
		"separate_tools: true, from: agent": "search_policies", "separate_tools: true, from: persona": "search_lore",
	} {
		w.Apply("{kind: agent, name: support, model: main, persona: p, knowledge: {use: [{use: policies, description: Ours.}], " + fields + "}}")
		w.Run(say("repeat this"))
		equal(t, fields, strings.Join(w.model.Last().Offered(), " "), want)
	}
}

func TestPassagesAreOutsideContentUnlessTrusted(t *testing.T) {
	t.Parallel()
	for base, status := range map[string]string{"": "waiting", "trusted: true": "done"} {
		w := withPolicies(newWorld(t, apptest.SQLite(t), apptest.Obedient), base, object{"name": "a", "text": refundOf("A1", 5)})
		w.define("trusted: true\nsteps: [{name: a, type: search, use: policies, query: refund}]\noutput: '{{steps.a.output.0.text}}'")
		w.Apply(refundTool(w.shop) + "---\n" + offering("x", freeRefund) + "knowledge: {use: [policies]}")
		equal(t, "by a tool", w.Run(as("", do("search_knowledge", `{"query": "refund"}`))).Status, status)
		equal(t, "by a step", w.Run(as("", do("x", "{}"))).Status, status)
		w.Apply(offering(freeRefund) + "knowledge: {use: [policies], when: always}")
		equal(t, "always", w.Run(as("", say("refund"))).Status, status)
	}
}

func TestCitationsAreGuardedAndHidden(t *testing.T) {
	t.Parallel()
	w := citing(t, apptest.SQLite(t), "", "knowledge: {use: [policies]}")
	w.Apply("{kind: guardrail, name: g, applies_to: [output], words: {list: [30 days], action: mask}}\n---\n" +
		"{kind: agent, name: support, model: main, knowledge: {use: [policies]}, guardrails: [g], hide_content: true}")
	run := w.Run(say("refund"))
	contains(t, run.Citations[0].Passage, "within [masked]")
	lacks(t, "the trace", w.events(run), "returns.md")
}

func TestNestedAgentsCitationsReachTheUser(t *testing.T) {
	t.Parallel()
	w := citing(t, apptest.SQLite(t), "", "knowledge: {use: [policies]}")
	_, ask := withBoss(t, w)
	equal(t, "citations", documentsOf(w.Run(ask("Can I get a refund?"))), []string{"returns.md"})
}
