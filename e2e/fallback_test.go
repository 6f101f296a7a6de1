package e2e

import (
	"net/http"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

// failingAfterTools is a clerk that makes its calls, and then gives this in place of an answer.
func failingAfterTools(failure reply) apptest.Script {
	return func(r request) reply {
		if r.Results() != nil {
			return failure
		}
		return apptest.Clerk(r)
	}
}

func withSpare(t *testing.T, w world, script apptest.Script, fields string) *apptest.Model {
	spare := apptest.NewModel(t, script)
	w.Apply(scripted("spare", spare, "price: {input: 10, output: 0}") + w.support() + "fallback: [spare]\n" + fields)
	return spare
}

func TestFallbackTakesOverWithoutRepeatingATool(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, failingAfterTools(reply{Text: "half an answer", Break: true}))
		spare := withSpare(t, w, apptest.Clerk, "")
		events := w.Stream(say("order A1")).Rest()
		answered(t, events.Run(), "A1 is shipped")
		equal(t, "what a client shows", events.Text(), "A1 is shipped")
		equal(t, "lookups", w.shop.Count("/orders/A1"), 1)
		paired(t, spare.Last())
		equal(t, "cost, each at its own price", events.Run().Usage.Cost, 0.00018+0.001)
		equal(t, "trace", trace(w.Client, events.Run().ID), []string{
			"/1/model done", "/1/call-1/get done", "/1/call-1 done", "/2/model retried", "/2/model failed", "/2/model/:fallback-1 done",
		})
	})
}

func TestFailedModelIsNotAskedAgainInTheTurn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Status: http.StatusTooManyRequests, RetryAfter: "30"}))
	withSpare(t, w, apptest.Clerk, "")
	answered(t, w.Run(say("order A1")), "A1 is shipped")
	equal(t, "calls of the first model", len(w.model.Requests()), 1)
	w.Run(say("hello"))
	equal(t, "its calls after another turn", len(w.model.Requests()), 2)
}

func TestFallbackIsNoWayRoundARefusal(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Finish: "content_filter"}))
	spare := withSpare(t, w, apptest.Clerk, "")
	failed(t, w.Run(say("hello")), "model main", "refused")
	equal(t, "calls of the fallback", len(spare.Requests()), 0)
}

func TestEveryModelsFailureIsNamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Status: http.StatusUnauthorized, Text: "bad key"}))
	withSpare(t, w, apptest.Replies(reply{Status: http.StatusNotFound, Text: "no such model"}), "")
	failed(t, w.Run(say("hello")), "model main", "bad key", "model spare", "no such model")
}

func TestTimeoutMovesOnToTheFallback(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Hold: apptest.NewGate(t)}), "timeout: 50ms")
	failed(t, w.Run(say("hello")), "did not finish within 50ms", "timeout")
	withSpare(t, w, apptest.Clerk, "timeout: 2s")
	answered(t, w.Run(say("hello")), "You said: hello")
}

func TestModelTestExplains(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), func(r request) reply {
		switch {
		case r.Model == "typo":
			return reply{Status: http.StatusNotFound, Text: "The model `typo` does not exist"}
		case r.Model == "locked":
			return reply{Status: http.StatusUnauthorized, Text: "Incorrect API key provided"}
		case r.Tools != nil:
			return reply{Calls: []call{{Name: r.Offered()[0], Arguments: `{"city": "Lisbon"}`}}}
		}
		return reply{Text: "ready"}
	})
	page := apptest.NewShop(t)
	page.Handle("/chat/completions", func(w http.ResponseWriter, _ *http.Request) { inText("%s")(w, "<html>Welcome</html>") })
	w.Apply(scripted("typo", w.model) + scripted("locked", w.model) + strings.Replace(scripted("site", w.model), w.model.URL, page.URL, 1))
	beadle := command(w.Client, "")
	contains(t, beadle.OK(t, "model", "test", "main"), `answered "ready"`, "it called the one")
	exited(t, beadle.Run(t, "model", "test", "typo"), 1, "does not exist", "model name")
	exited(t, beadle.Run(t, "model", "test", "locked"), 1, "api_key")
	exited(t, beadle.Run(t, "model", "test", "site"), 1, "base_url")
	exited(t, beadle.Run(t, "model", "test", "mian"), 1, `"main"`)
	w.Do("POST /api/v1/runs", object{"target": "model/main", "input": "hi"}).Refused(http.StatusNotFound, "not a target")
}
