package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"beadle/internal/apptest"
)

type runRecord struct {
	apptest.Run
	Input                 json.RawMessage
	Files                 []struct{ Name, Type string }
	Test, Draft, Abridged bool
	Via, Caller           string
}

func (w world) listed(query string) []runRecord {
	return apptest.All[runRecord](w.Client, "/api/v1/runs?"+query)
}

// lists checks which runs a query gives, and their order.
func (w world) lists(t *testing.T, query string, want ...apptest.Run) {
	t.Helper()
	var got, ids []string
	for _, run := range w.listed(query) {
		got = append(got, run.ID)
	}
	for _, run := range want {
		ids = append(ids, run.ID)
	}
	equal(t, "the runs with "+query, got, ids)
}

func TestRunsAreFilteredAndSearched(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		gate := apptest.NewGate(t)
		w := newWorld(t, db, clerkHolding(gate, "hold"))
		w.Apply("{kind: agent, name: support2, model: main, tools: [{use: order_status, approval: ask}]}\n---\n" + getTool("gone", w.shop.URL+"/gone"))
		w.shop.Handle("/gone", http.NotFound)
		first := w.Run(attach(object{"target": "agent/support", "input": `Grüße, "ÉMILE"`, "user": "u1", "thread": "a"},
			object{"file_name": "note.txt", "text": "hello"}))
		waiting := w.Run(object{"target": "agent/support2", "input": "order A1", "user": "u2"})
		time.Sleep(2 * time.Millisecond) // ids count milliseconds
		between := url.QueryEscape(time.Now().Format(time.RFC3339Nano))
		broken := w.Run(object{"target": "tool/gone", "input": object{}, "test": true})
		w.Apply(w.support() + "temperature: 0")
		running := w.Run(withField(say("hold"), "wait", false))
		queued := w.Run(withField(say("next"), "wait", false))

		for query, want := range map[string][]apptest.Run{
			"":                              {queued, running, broken, waiting, first},
			"status=running":                {queued, running},
			"status=waiting":                {waiting},
			"status=failed":                 {broken},
			"status=done":                   {first},
			"status=cancelled":              nil,
			"target=agent":                  {queued, running, waiting, first},
			"target=agent/support":          {queued, running, first},
			"target=agent/support@1":        {first},
			"target=agent/support2":         {waiting},
			"user=u1":                       {first},
			"user=u2&status=done":           nil,
			"thread=t":                      {queued, running},
			"thread=t&status=running":       {queued, running},
			"test=true":                     {broken},
			"test=false&since=" + between:   {queued, running},
			"until=" + between:              {waiting, first},
			"until=0001-01-02T00:00:00Z":    nil,
			"q=%22%C3%A9mile%22":            {first},
			"q=you+said":                    {first},
			"q=http+404":                    {broken},
			"q=caller":                      nil,
			"q=" + waiting.ID:               {waiting},
			"status=done&q=" + waiting.ID:   nil,
			"q=" + waiting.ID[len("run_"):]: {waiting},
		} {
			w.lists(t, query, want...)
		}
		got := apptest.Decode[runRecord](w.Do("GET /api/v1/runs/"+first.ID, nil))
		equal(t, "the listed run", w.listed("user=u1")[0], got)
		equal(t, "its request", []string{string(got.Input), got.Files[0].Name, got.Via}, []string{`"Grüße, \"ÉMILE\""`, "note.txt", "api"})
		equal(t, "a tool's test", w.listed("status=failed")[0].Test, true)
		draft := w.Run(object{"target": "agent/support2", "input": "hi", "source": "{kind: agent, name: support2, model: main}"})
		w.lists(t, "target=agent/support2&test=true", draft)
		equal(t, "drafts", []bool{w.listed("")[0].Draft, got.Draft}, []bool{true, false})
		w.Do("GET /api/v1/runs?target=a/b/c", nil).Refused(http.StatusUnprocessableEntity, "agent/support")
		w.Do("GET /api/v1/runs?user=%00", nil).Refused(http.StatusUnprocessableEntity, "user")
		gate.Open()
	})
}

func TestListsAbridgeAllButAThread(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		long := strings.Repeat("é", 20_000) + " needle"
		run := w.Run(say(long))
		list := w.Do("GET /api/v1/runs?q=needle", nil)
		if listed := apptest.Items[runRecord](list); len(list.Body) > 3000 || len(listed) != 1 || !listed[0].Abridged {
			t.Errorf("the list is not one short run: %v", list)
		}
		whole := w.listed("thread=t")[0]
		equal(t, "the thread's run", []string{string(whole.Input), whole.Text()}, []string{`"` + long + `"`, run.Text()})
	})
}

func TestHistoryKeepsWhatTheTraceHides(t *testing.T) {
	t.Parallel()
	w := payWorld(t, apptest.SQLite(t), payScript(`{"card": "`+card+`", "code": 737, "amount": 5}`))
	w.Apply(`{kind: guardrail, name: g, words: {list: [` + confidence + `], action: mask}}
---
{kind: agent, name: guarded, model: main, guardrails: [g]}
---
{kind: agent, name: discreet, model: main, hide_content: true}`)
	w.Run(asUser("pay with " + card))
	w.Run(object{"target": "agent/guarded", "input": "I am " + confidence})
	hidden := w.Run(attach(object{"target": "agent/discreet", "input": confidence, "test": true}, object{"file_name": confidence, "text": "x"}))
	for _, list := range []string{"runs?", "threads?", "runs?thread=t"} {
		lacks(t, list, w.Do("GET /api/v1/"+list, nil).OK().Body, confidence)
		equal(t, "found in "+list, len(apptest.All[object](w.Client, "/api/v1/"+list+"&q="+confidence)), 0)
	}
	w.lists(t, "q=sealed")
	w.lists(t, "test=true", hidden)
	equal(t, "what is shown", string(w.listed("target=agent/guarded")[0].Input), `"I am [masked]"`)
}

func TestThreadsAreListedByTheirLastRun(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		w.Run(asUser("Where is\n my parcel?"))
		w.Run(asUser("the blue one"))
		w.Run(object{"target": "agent/support", "input": "Hello", "test": true})
		w.Run(object{"target": "tool/order_status", "input": object{"order": "A1"}})
		w.Run(asUser("thanks"))
		type thread struct{ ID, Target, User, Title string }
		ours := thread{"t", "agent/support@1", "u1", "Where is my parcel?"}
		all := apptest.All[thread](w.Client, "/api/v1/threads?")
		equal(t, "the threads", all, []thread{ours, {all[1].ID, ours.Target, "", "Hello"}})
		for query, want := range map[string][]thread{
			"user=u1": {ours}, "test=false&target=agent/support": {ours}, "q=BLUE": {ours}, "q=hello": all[1:], "q=nothing": nil, "target=flow": nil,
		} {
			equal(t, query, apptest.All[thread](w.Client, "/api/v1/threads?"+query), want)
		}
		first := apptest.Decode[struct{ Next string }](w.Do("GET /api/v1/threads?limit=1", nil))
		equal(t, "the second page", apptest.Items[thread](w.Do("GET /api/v1/threads?cursor="+first.Next, nil)), all[1:])
	})
}
