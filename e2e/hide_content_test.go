package e2e

import (
	"database/sql"
	"net/http"
	"path/filepath"
	"testing"

	"beadle/internal/apptest"
)

const confidence = "QZXV"

// traceless checks that nothing which can be read back holds the confidence.
func (w world) traceless(t *testing.T, runs ...apptest.Run) {
	t.Helper()
	shown := w.Do("GET /api/v1/runs", nil).Body + w.Do("GET /api/v1/audit", nil).Body + w.Log.String()
	for _, run := range runs {
		shown += w.events(run) + w.Do("GET /api/v1/runs/"+run.ID, nil).Body
	}
	lacks(t, "what is kept", shown, confidence)
}

func TestHideContentAnswersOnlyTheLiveCaller(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk, "hide_content: true")
		first := w.With("Idempotency-Key", "k").Run(attach(say("I am "+confidence), object{"file_name": confidence, "text": confidence}))
		contains(t, first.Text(), "You said: I am "+confidence)
		events := w.Stream(say("order " + confidence)).Rest()
		answered(t, events.Run(), confidence+" is shipped")
		equal(t, "the live text", events.Text(), confidence+" is shipped")
		contains(t, w.model.Last().Said("user")[0], "I am "+confidence)

		w.traceless(t, first, events.Run())
		nowhereOnDisk(t, db, confidence)
		replay := w.Watch(events.Run().ID).Rest()
		equal(t, "steps", len(replay.Steps()), 4)
		equal(t, "usage", replay.Run().Usage, events.Run().Usage)
		equal(t, "withheld", replay.Run().Withheld, true)
		answered(t, w.With("Idempotency-Key", "k").Run(say("again")), "")
	})
}

func TestHideContentKeepsErrorsFromTheLog(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Status: http.StatusBadRequest, Text: "cannot read " + confidence}), "hide_content: true")
	run := w.Run(say("hi"))
	failed(t, run, "cannot read "+confidence)
	failed(t, w.Get(run.ID), "hide_content")
	w.Log.Await("run ended")
	w.traceless(t, run)
}

func TestHideContentOfANestedAgentCoversTheRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk, "hide_content: true")
	_, ask := withBoss(t, w)
	run := w.Run(ask(confidence))
	answered(t, run, "It says: You said: "+confidence)
	w.traceless(t, run)
}

func TestHiddenRunWaitsResumesAndIsThenErased(t *testing.T) {
	t.Parallel()
	db, gate := apptest.SQLite(t), apptest.NewGate(t)
	w := newWorld(t, db, apptest.Script(apptest.Clerk).Holding(gate, func(r request) bool { return r.Results() != nil }))
	w.Apply(offering("{use: order_status, approval: ask}") + "hide_content: true")
	run := w.Run(say("order " + confidence))
	w.traceless(t, run)
	w.restart(t, db)
	contains(t, w.Do("GET /api/v1/approvals", nil).Body, confidence)
	w.Decide(w.Asked(run), object{"decision": "approve"}).OK()

	gate.Await(1)
	caller, viewer := w.Watch(run.ID), w.As(newKey(w.Client, "read").Key).Watch(run.ID)
	gate.Open()
	concluded(t, caller.Rest().Run(), confidence+" is shipped")
	seen := viewer.Rest()
	equal(t, "what a viewer hears", seen.Text()+seen.Run().Text(), "")

	stored, err := sql.Open("sqlite", "file:"+filepath.Join(db.Dir, "beadle.db")+"?mode=ro")
	must(t, err)
	defer stored.Close()
	apptest.Eventually(t, "the encrypted originals to go", func() bool {
		left := -1
		_ = stored.QueryRow(`SELECT COUNT(*) FROM steps WHERE CAST(content AS TEXT) LIKE '%sealed%'`).Scan(&left)
		return left == 0
	})
	lacks(t, "the approvals", w.Do("GET /api/v1/approvals", nil).OK().Body, confidence)
	w.Run(say("hello"))
	equal(t, "the history", w.model.Last().Said("tool")[0][:len(confidence)], confidence)
}

func TestQueuedCallerGetsAHiddenAnswerFromAnotherNode(t *testing.T) {
	t.Parallel()
	db, gate := apptest.Postgres(t), apptest.NewGate(t)
	w := newWorld(t, db, clerkHolding(gate, "first"), "hide_content: true")
	other := apptest.Start(t, db)
	w.Begin(say("first"))
	gate.Await(1)
	queued := other.Stream(say(confidence))
	gate.Open()
	events := queued.Rest()
	answered(t, events.Run(), "You said: "+confidence)
	equal(t, "the text", events.Text(), "You said: "+confidence)
}

func TestHiddenApprovalIsForApproversAlone(t *testing.T) {
	t.Parallel()
	db := apptest.SQLite(t)
	w := newRefunds(t, db, "refund")
	hook := apptest.NewShop(t)
	w.SetSecret("S", "a-long-signing-secret")
	w.Apply(offering("refund") + "hide_content: true\n---\n" + `{kind: settings, name: project, approvals: {webhook: {url: "` + hook.URL + `/h", secret: "{{secrets.S}}"}}}`)
	asked := w.Asked(w.Run(say(refundOf(confidence, 5))))
	apptest.Eventually(t, "the notice", func() bool { return hook.Count("/h") > 0 })
	lacks(t, "the webhook", hook.Visits()[0].Body, confidence)
	lacks(t, "a read-only key's list", w.As(newKey(w.Client, "read").Key).Do("GET /api/v1/approvals", nil).Body, confidence)
	w.Decide(asked, object{"decision": "approve", "note": confidence, "arguments": object{"order": confidence, "amount": 4}}).OK()
	equal(t, "status", w.Await(asked.Run).Status, "done")
	changed(t, w.shop, refundBody(confidence, 4))
	concluded(t, w.With("Last-Event-ID", "2").Await(asked.Run), "refunded 4")
	answered(t, w.Await(asked.Run), "")
	nowhereOnDisk(t, db, confidence)
}
