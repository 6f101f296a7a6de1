package e2e

import (
	"strings"
	"testing"

	"beadle/internal/apptest"
)

const verdictSchema = `output_schema:
  type: object
  properties: {state: {enum: [shipped, lost]}, id: {type: integer}, note: {type: string}, by: {type: [string, "null"]}}
  required: [state]
  additionalProperties: false`

func TestAnswersThatFitAreAccepted(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), func(r request) reply { return reply{Text: r.Said("user")[0]} }, verdictSchema, "history: 0")
	for said, want := range map[string]string{
		`{"state": "lost", "id": 12345678901234567890123}`: `{"state":"lost","id":12345678901234567890123}`,
		"Here:\n```json\n{\"state\":\"lost\"}\n```\n":      `{"state":"lost"}`,
		`{"state":"lost","note":null,"by":null}`:           `{"state":"lost","by":null}`,
		"{\"state\":\"lost\",\"note\":\"```a```\"}":        "{\"state\":\"lost\",\"note\":\"```a```\"}",
	} {
		before := len(w.model.Requests())
		answered(t, w.Run(say(said)), want)
		equal(t, "model calls", len(w.model.Requests())-before, 1)
	}
	contains(t, w.model.Last().System(), `"enum":["shipped","lost"]`)
	w.Apply(offering() + verdictSchema)
	w.Run(as("", say(`{"state": "lost"}`)))
	contains(t, w.model.Last().Body, "response_format")
}

func TestBadAnswerIsRepairedUnseen(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Replies(
			reply{Text: "Let me look.", Calls: []call{{Name: "order_status", Arguments: `{"order": "A1"}`}}},
			reply{Text: "It has shipped!"}, reply{Text: `{"state": "sent"}`}, reply{Text: `{"state":"shipped"}`},
		), verdictSchema)
		events := w.Stream(say("Where is A1?")).Rest()
		answered(t, events.Run(), `{"state":"shipped"}`)
		equal(t, "the stream's text", events.Text(), `{"state":"shipped"}`)
		equal(t, "lookups", w.shop.Count("/orders/A1"), 1)
		contains(t, w.model.Last().Said("user")[2], "state:", "shipped")

		w.Run(say("Thanks"))
		equal(t, "the history", w.model.Last().Said("assistant"), []string{"Let me look.", `{"state":"shipped"}`})
	})
}

func TestRepairsAreBounded(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Text: `{}`}), verdictSchema)
	failed(t, w.Run(say("hi")), "output_schema after 3 tries", "state: is required")
	w.Apply("kind: prompt\nname: p\nmodel: main\ntext: hi\nmax_repairs: 0\n" + verdictSchema)
	failed(t, w.Run(object{"target": "prompt/p"}), "after 1 tries")
	equal(t, "model calls", len(w.model.Requests()), 4)
}

func TestAnExcuseIsNotGivenAsStructuredOutput(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk, verdictSchema, "max_steps: 1")
	failed(t, w.Run(say("order A1")), "max_steps")
	w = newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Text: `{"sta`, Finish: "length"}), verdictSchema)
	failed(t, w.Run(say("hi")), "raise max_tokens")
}

func TestOutputNeedNotBeAnObject(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Text: " [1, 2]\n"}), "output_schema: {type: array, items: {type: integer}}")
	equal(t, "output", strings.ReplaceAll(string(w.Run(say("hi")).Output), " ", ""), "[1,2]")
}
