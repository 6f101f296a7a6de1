package e2e

import (
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

const card = "4000 QZXV 5566"

// payWorld has a tool with hidden and bound inputs, whose shop echoes all that it is sent.
func payWorld(t *testing.T, db apptest.Database, script apptest.Script) world {
	w := newWorld(t, db, script)
	w.shop.Handle("/pay", mirror)
	w.define(`inputs:
  card: {type: text, hidden: true}
  code: {type: integer, hidden: true, minimum: 100}
  amount: {type: number}
  payer: {type: text, bind: user}
  shop: {type: text, bind: variables.shop, default: main}
steps:
  - {name: a, type: http, method: POST, url: "SHOP/pay?card={{inputs.card}}", json: "{{inputs}}"}`)
	w.Apply("{kind: agent, name: support, model: main, tools: [x]}")
	return w
}

func payScript(arguments string) apptest.Script {
	return func(r request) reply {
		if len(r.Results()) > 0 || !strings.HasPrefix(r.Messages[len(r.Messages)-1].Content, "pay") {
			return reply{Text: "ok"}
		}
		return reply{Calls: []call{{Name: "x", Arguments: arguments}}}
	}
}

func asUser(input string) object {
	request := say(input)
	request["user"] = "u1"
	return request
}

func TestHiddenValuesAreUsedButNeverShown(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := payWorld(t, db, payScript(`{"card": "`+card+`", "code": 737, "amount": 5}`))
		run := w.Run(asUser("pay"))
		equal(t, "status", run.Status, "waiting")
		offered := string(w.model.Last().Tools[0].Function.Parameters)
		lacks(t, "the schema", offered, "payer")
		lacks(t, "the schema", offered, "hidden")

		// The values must outlive the process that was told them.
		w.Stop()
		w.Node = apptest.Start(t, db)
		pending := w.Do("GET /api/v1/approvals?status=pending", nil)
		contains(t, pending.Body, `{"card":"[hidden]","code":"[hidden]","amount":5,"payer":"u1","shop":"main"}`)
		decide := "POST /api/v1/approvals/" + apptest.Items[struct{ ID string }](pending)[0].ID
		edit := func(arguments object) apptest.Response {
			return w.Do(decide, object{"decision": "approve", "arguments": arguments})
		}
		edit(object{"amount": 4, "card": "other"}).Refused(http.StatusUnprocessableEntity, "card is hidden or bound")
		edit(object{"amount": 4, "payer": "u2"}).Refused(http.StatusUnprocessableEntity, "payer is hidden or bound")
		edit(object{"amount": "4"}).Refused(http.StatusUnprocessableEntity, "amount: must be a number")
		edit(object{"amount": 4, "code": "[hidden]"}).OK()
		answered(t, w.Await(run.ID), "ok")
		contains(t, w.model.Last().Results()[0], `"amount":4`, `"card":"`+card+`"`, `"code":737`, `"payer":"u1"`)

		answered(t, w.Run(asUser("thanks")), "ok")
		contains(t, w.model.Last().Messages[2].Calls[0].Function.Arguments, card)

		shown := w.Do("GET /api/v1/runs/"+run.ID+"/events", nil).Body + w.Do("GET /api/v1/approvals", nil).Body + w.Log.String()
		for _, value := range []string{"QZXV", `code":737`, `code\":737`, `code\": 737`} {
			lacks(t, "what is shown", shown, value)
		}
		nowhereOnDisk(t, db, card)
	})
}

// nowhereOnDisk checks that no file in the data folder holds a text as it is.
func nowhereOnDisk(t *testing.T, db apptest.Database, text string) {
	t.Helper()
	must(t, filepath.WalkDir(db.Dir, func(path string, entry fs.DirEntry, err error) error {
		if stored, _ := os.ReadFile(path); err == nil && !entry.IsDir() {
			lacks(t, path, string(stored), text)
		}
		return err
	}))
}

func TestHiddenValueIsMaskedWhereItWasSaidEarlier(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := payWorld(t, db, payScript(`{"card": "`+card+`", "code": 7, "amount": "x"}`))
		run := w.Run(asUser("pay with " + card))
		answered(t, run, "ok")
		contains(t, w.model.Last().Results()[0], "amount: must be a number")
		events := w.Do("GET /api/v1/runs/"+run.ID+"/events", nil).Body
		contains(t, events, "pay with [hidden]")
		lacks(t, "the trace", events, "QZXV")
	})
}

func TestBoundInputsComeFromTheRun(t *testing.T) {
	t.Parallel()
	w := payWorld(t, apptest.SQLite(t), apptest.Clerk)
	request := runX(object{"card": card, "code": 737, "amount": 1})
	failed(t, w.Run(request), "payer", "bound to user")

	request["user"], request["variables"] = "u1", object{"shop": "north"}
	events := w.Do("POST /api/v1/runs", withField(request, "stream", true)).Body
	contains(t, events, `\"payer\":\"u1\",\"shop\":\"north\"`)
	lacks(t, "the live trace", events, "QZXV")
	contains(t, w.shop.Visits()[0].Query, "QZXV")

	failed(t, w.Run(withField(request, "input", object{"card": card, "code": 737, "amount": 1, "payer": "u2"})), "payer: unknown field")
	equal(t, "payments", w.shop.Count("/pay"), 1)
}

func withField(request object, name string, value any) object {
	changed := maps.Clone(request)
	changed[name] = value
	return changed
}

func TestModelCannotBlankOutWhatTheApproverSees(t *testing.T) {
	t.Parallel()
	w := payWorld(t, apptest.SQLite(t), apptest.Replies(
		reply{Calls: []call{{Name: "x", Arguments: `{"card": [1299.99, "main"]}`}}},
		reply{Calls: []call{{Name: "x", Arguments: `{"card": "1299", "code": 737, "amount": 1299.99}`}}},
	))
	w.Run(asUser("pay"))
	contains(t, w.Do("GET /api/v1/approvals", nil).Body, `"amount":1299.99,"payer":"u1","shop":"main"`)
}

func TestBoundHiddenValueIsHiddenEvenIfUnused(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.define("inputs: {token: {type: text, hidden: true, bind: variables.token}}\noutput: fine")
	w.Apply("{kind: agent, name: support, model: main, tools: [x]}")
	run := w.Run(withField(say("hi"), "variables", object{"token": card}))
	lacks(t, "the trace", w.Do("GET /api/v1/runs/"+run.ID+"/events", nil).Body, "QZXV")
}
