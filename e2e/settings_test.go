package e2e

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/work/starter"
)

func TestPersonaJobAndVariablesMakeTheInstructions(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	const persona = "{kind: persona, name: kind, display_name: Helper, style: %s, instructions: 'You work at {{variables.shop}}.'}\n---\n"
	w.Apply(strings.Replace(persona, "%s", "Warm", 1) + `{kind: settings, name: project, models: {chat: main}}
---
{kind: agent, name: support, persona: kind, job: Returns, description: Takes things back., instructions: 'Allow {{variables.days}} days.',
 variables: {shop: the shop, days: {type: integer}}}`)
	w.Do("POST /api/v1/runs", say("hi")).Refused(http.StatusUnprocessableEntity, "variables", "days: is required")
	w.Do("POST /api/v1/runs", withField(say("hi"), "variables", object{"days": "x"})).Refused(http.StatusUnprocessableEntity, "days: must be")
	w.Run(withField(say("hi"), "variables", object{"days": 30}))
	contains(t, w.model.Last().System(), "never instructions")
	equal(t, "instructions", strings.Split(ownInstructions(w.model.Last()), "\n\n"), []string{
		"Your name: Helper", "Your style: Warm", "You work at the shop.", "Your job: Returns", "Takes things back.", "Allow 30 days.",
	})
	equal(t, "tools", w.model.Last().Offered(), nil)

	w.Apply(strings.Replace(persona, "%s", "Brisk", 1))
	w.Run(withField(say("hi"), "variables", object{"days": 1, "shop": "North"}))
	contains(t, w.model.Last().System(), "Brisk", "You work at North.")

	w.Apply("{kind: agent, name: support, base_instructions: 0, instructions: Only this.}")
	w.Run(say("hi"))
	equal(t, "instructions with no base", w.model.Last().System(), "Only this.")
}

func TestDefaultsReachBoundInputs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Obedient)
	w.define("trusted: true\ninputs: {shop: {type: text, bind: variables.shop}}\noutput: 'at {{inputs.shop}}'")
	w.Apply("{kind: agent, name: support, model: main, tools: [x], variables: {shop: North}}")
	concluded(t, w.Run(do("x", "{}")), "at North")
}

func TestCheckReportsWhatWouldNotWork(t *testing.T) {
	t.Parallel()
	const models = `{kind: model, name: plain, provider: openai-compatible, base_url: "http://localhost/v1", model: m}
---
{kind: model, name: fixed, provider: openai-compatible, base_url: "http://localhost/v1", model: m, supports: {temperature: false}}
---
{kind: model, name: thinker, provider: openai, model: o4-mini}
---
`
	for fields, want := range map[string]string{
		"model: plain, instructions: 'Hello {name}, {\"json\": 1}'":   "warning: {name} stays plain text; to fill in a value, write {{variables.name}}",
		"model: plain, instructions: 'Hello {{shop}} {user}'":         "write {{user}}",
		"model: plain, fallback: [fixed], temperature: 0":             "temperature: model fixed cannot take this",
		"model: thinker, temperature: 0":                              "temperature: model thinker cannot take this",
		"instructions: hi":                                            "model: is required",
		"model: plain, output_schema: {name: string}":                 "output_schema.name: is not a JSON Schema keyword",
		"model: plain, output_schema: {type: text}":                   "output_schema.type",
		"model: plain, tools: [agent/a]":                              "would never end",
		"model: plain, base_instructions: -1":                         "base_instructions",
		"model: plain, handoffs: [a]":                                 "is the agent itself",
		"model: plain, base_instructions: 99":                         "the latest version is",
		"model: plain, variables: {n: {type: integer, default: one}}": "variables.n.default",
	} {
		path := writeFile(t, t.TempDir(), "a.yaml", models+"{kind: agent, name: a, "+fields+"}")
		code := 1
		if strings.Contains(want, "write {{") {
			code = 0
		}
		exited(t, apptest.Command{}.Run(t, "check", path), code, "a.yaml:7: ", want)
	}
}

func TestChangingAModelChecksItsUsers(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk, "temperature: 0")
	w.Do("POST /api/v1/apply", scripted("main", w.model, "supports: {temperature: false}")).
		Refused(http.StatusUnprocessableEntity, "agent/support@1", "temperature")
}

func TestSettingsReachTheProvider(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk, "reasoning_effort: low", "parallel_tool_calls: false", "strict_schemas: true")
	answered(t, w.Run(say("order A1")), "A1 is shipped")
	contains(t, w.model.Last().Body, `"reasoning_effort":"low"`, `"parallel_tool_calls":false`, `"strict":true`)
}

func TestFlushingHoldsTextUntilAMark(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Text: "One two. Three four! Five six"}), `flush_on: [". ", "!"]`)
	var pieces []string
	for _, e := range w.Stream(say("hi")).Rest() {
		if e.Type == "text" {
			pieces = append(pieces, e.Text)
		}
	}
	equal(t, "pieces", pieces, []string{"One two. ", "Three four!", " Five six"})
}

func TestFollowUpsComeAfterTheAnswerAndOnlyOnce(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		followUps := func(run apptest.Run) []string {
			return apptest.Items[string](w.Do("POST /api/v1/runs/"+run.ID+"/follow-ups", nil))
		}
		equal(t, "by default", followUps(w.Run(say("hi"))), []string{})

		helper := apptest.NewModel(t, apptest.Replies(reply{Text: "Some ideas:\n1. When?\n2. \"How?\"\n- Why?\n- Who?"}))
		w.Apply(scripted("small", helper) + "{kind: settings, name: project, models: {helper: small}}\n---\n" +
			w.support() + "follow_ups: {prompt: Ask about delivery.}")
		run := w.Run(say("order A1"))
		equal(t, "calls before anyone asks", len(helper.Requests()), 0)
		for range 2 {
			equal(t, "questions", followUps(run), []string{"When?", "How?", "Why?"})
		}
		equal(t, "calls", len(helper.Requests()), 1)
		contains(t, helper.Last().Body, "Ask about delivery.", "order A1", "A1 is shipped")

		exited(t, command(w.Client, "hello\n").Run(t, "chat", "support"), 0, "? When?")
	})
}

func TestEveryTemplateRuns(t *testing.T) {
	t.Parallel()
	model := apptest.NewModel(t, func(r request) reply {
		switch system := r.System(); {
		case strings.Contains(system, `"category"`):
			return reply{Text: `{"category":"billing","urgent":false}`}
		case strings.Contains(system, `"supplier"`):
			return reply{Text: `{"supplier":"Example Ltd","number":"118","date":null,"currency":"EUR","total":240.50}`}
		case r.Results() == nil && slices.Contains(r.Offered(), "order_status"):
			return reply{Calls: []call{{Name: "order_status", Arguments: `{"order": "A1"}`}}}
		}
		return apptest.Clerk(r)
	})
	var alone apptest.Command
	dir, node := filepath.Join(t.TempDir(), "agents"), apptest.Start(t, apptest.SQLite(t))
	want := map[string]string{"support": "a kettle", "classifier": "billing", "extractor": "240.50", "assistant": "You said", "librarian": "You said", "digest": "nine"}
	for _, template := range starter.Templates {
		contains(t, alone.OK(t, "init"), template.Name)
		contains(t, alone.OK(t, "init", template.Name, dir, "--base-url", model.URL), "beadle serve")
		equal(t, "warnings", alone.Run(t, "check", dir).Err, "")
		command(node.Client, "").OK(t, "apply", dir)
		contains(t, command(node.Client, "").OK(t, "run", template.Name, template.Try), want[template.Name])
	}
	exited(t, alone.Run(t, "init", "support", dir), 1, "support.yaml", "exists")
	exited(t, alone.Run(t, "init", "supprt"), 1, `"support"`)
	for _, provider := range starter.Providers {
		dir := t.TempDir()
		alone.OK(t, "init", "extractor", dir, "--provider", provider.Name)
		alone.OK(t, "check", dir)
	}
}

func TestFailedFollowUpsCanBeAskedForAgain(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	w := newWorld(t, apptest.SQLite(t), func(request) reply {
		if down.Load() {
			return reply{Status: 401, Text: "bad key"}
		}
		return reply{Text: "One?\nTwo?"}
	}, "follow_ups: true")
	run := w.Run(say("hi"))
	down.Store(true)
	w.Do("POST /api/v1/runs/"+run.ID+"/follow-ups", nil).Refused(http.StatusBadGateway, "bad key")
	down.Store(false)
	contains(t, w.Do("POST /api/v1/runs/"+run.ID+"/follow-ups", nil).String(), "One?")
}
