package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"beadle/internal/apptest"
)

func TestSourceRunsInPlaceOfTheTarget(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Replies(reply{Text: "What next?"}))
		agent := w.Run(object{
			"target": "agent/support", "input": "hi",
			"source": "{kind: agent, name: support, model: main, instructions: Be new., follow_ups: true}",
		})
		answered(t, agent, "What next?")
		contains(t, w.model.Last().System(), "Be new.")
		equal(t, "follow-ups", apptest.Items[string](w.Do("POST /api/v1/runs/"+agent.ID+"/follow-ups", nil)), []string{"What next?"})
		w.Run(say("hi"))
		lacks(t, "the published agent", w.model.Last().System(), "Be new.")

		w.Run(object{"target": "prompt/p", "input": "hi", "source": `{kind: prompt, name: p, model: main, text: "Say {{input}}"}`})
		contains(t, w.model.Last().Said("user")[0], "Say ")

		const flow = `{kind: flow, name: f, nodes: {a: {type: set, input: "a {{input}}"}, b: {type: set, input: "b {{input}}"}},
  edges: [{from: start, to: a}, {from: a, to: b}, {from: b, to: end}]}`
		answered(t, w.Run(object{"target": "flow/f", "input": "x", "source": flow}), "b a x")
		answered(t, w.Run(object{"target": "flow/f", "input": "x", "source": flow, "node": "b"}), "b x")
		w.Do("POST /api/v1/runs", object{"target": "flow/f"}).Refused(http.StatusNotFound)
	})
}

func TestSourceIsAlwaysATest(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Obedient)
		change := getTool("change", w.shop.URL+"/change", "method: POST") + "inputs: {n: {type: number, optional: true}}\n"
		test := object{"target": "tool/change", "source": change}
		w.Do("POST /api/v1/runs", test).Refused(http.StatusConflict, "confirm")
		w.Apply(change)
		turn := do("change", "{}")
		turn["source"] = "{kind: agent, name: support, model: main, tools: [{use: change, approval: free}]}"
		contains(t, w.events(w.Run(turn)), "simulated")
		equal(t, "changes", w.shop.Count("/change"), 0)

		test["confirm"] = true
		asked := w.Asked(w.As(newKey(w.Client, "read", "run", "build").Key).Run(test))
		w.Decide(asked, object{"decision": "approve", "arguments": object{"n": 2}}).OK()
		equal(t, "status", w.Await(asked.Run).Status, "done")
		equal(t, "changes", w.shop.Count("/change"), 1)
	})
}

func TestSourcePassesWhatPublishingWould(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		builder := w.As(newKey(w.Client, "read", "run", "build").Key)
		try := func(c *apptest.Client, fields ...string) apptest.Response {
			return c.Do("POST /api/v1/runs", object{"target": "tool/x", "source": getTool("x", w.shop.URL, fields...)})
		}
		try(w.As(newKey(w.Client, "read", "run").Key)).Refused(http.StatusForbidden, "build")
		try(builder, "methd: GET").Refused(http.StatusUnprocessableEntity, "source:9: steps[0].methd")
		try(builder, "method: POST", "read_only: true").Refused(http.StatusForbidden, "only an admin")
		w.SetSecret("OPEN", "open-value")
		try(builder, `headers: {K: "{{secrets.OPEN}}"}`).Refused(http.StatusForbidden, "limit it to hosts")
		w.SetSecret("FAR", "far-value", "shop.example")
		failed(t, apptest.Decode[apptest.Run](try(builder, `headers: {K: "{{secrets.FAR}}"}`)), "FAR")
		for target, why := range map[string]string{"agent/a": "no model named", "agent/b": "must hold one definition", "agent/a@1": "agent/a"} {
			builder.Do("POST /api/v1/runs", object{"target": target, "source": "{kind: agent, name: a, model: gone}"}).
				Refused(http.StatusUnprocessableEntity, why)
		}
		equal(t, "visits", len(w.shop.Visits()), 0)

		try(w.Client, "method: POST", "read_only: true").OK()
		equal(t, "audited waivers", len(w.Audit("definition.waive")), 1)
	})
}

func TestSourceOutlastsAWaitAndACrash(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		p := apptest.Spawn(t, db)
		const flow = `{kind: flow, name: f, hide_content: %v, nodes: {pause: {type: wait, event: go}, after: {type: set, input: %s}},
  edges: [{from: start, to: pause}, {from: pause, to: after}, {from: after, to: end}]}`
		var ids []string
		for _, hidden := range []bool{false, true} {
			waiting := p.Run(object{"target": "flow/f", "source": fmt.Sprintf(flow, hidden, "drafted")})
			equal(t, "status", waiting.Status, "waiting")
			ids = append(ids, waiting.ID)
		}
		p.Apply(fmt.Sprintf(flow, false, "published"))
		p.Kill()
		p.Start()
		for _, id := range ids {
			p.Do("POST /api/v1/runs/"+id+"/events", object{"name": "go"}).OK()
		}
		answered(t, p.Await(ids[0]), "drafted")
		equal(t, "status with hide_content", p.Await(ids[1]).Status, "done")
	})
}

func TestSourceStaysOutOfRealThreads(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk, "hide_content: true")
		w.Run(asUser("I am " + confidence))
		draft := withField(asUser("What did I say?"), "source", "{kind: agent, name: support, model: main}")
		w.Do("POST /api/v1/runs", draft).Refused(http.StatusConflict, "not a test's")
		w.Do("POST /api/v1/runs", withField(asUser("Refund it"), "test", true)).Refused(http.StatusConflict, "not a test's")
		equal(t, "model calls", len(w.model.Requests()), 1)

		draft["thread"] = "own"
		w.Run(draft)
		w.Run(draft)
		equal(t, "the messages of a test's own thread", len(w.model.Last().Said("user")), 2)
		w.Do("POST /api/v1/runs", withField(asUser("Was it refunded?"), "thread", "own")).Refused(http.StatusConflict, "is a test's")

		db.Script(t, "UPDATE runs SET test = FALSE WHERE thread = 'own' AND later") // as an earlier release could leave it
		w.Run(withField(asUser("This is real"), "thread", "own"))
		w.Do("POST /api/v1/runs", draft).Refused(http.StatusConflict, "not a test's")
	})
}

func TestFollowUpsOfATestAreATest(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Replies(reply{Text: "What next?"}), "follow_ups: true")
		hidden := "{kind: agent, name: support, model: main, hide_content: true, follow_ups: {prompt: " + confidence + "}}"
		for _, test := range []object{{"test": true}, {"source": hidden}} {
			test["target"], test["input"] = "agent/support", "hi"
			parent := w.Run(test)
			equal(t, "follow-ups", apptest.Items[string](w.Do("POST /api/v1/runs/"+parent.ID+"/follow-ups", nil)), []string{"What next?"})
			sequels := w.listed("parent=" + parent.ID)
			equal(t, "the runs that follow from it", len(sequels), 1)
			w.traceless(t, parent, sequels[0].Run)
		}
		contains(t, w.model.Last().System(), confidence)
		w.lists(t, "test=false")

		w.Apply("{kind: guardrail, name: g, words: {list: [main], action: mask}}")
		masked := w.Run(withField(say("hi"), "source", "{kind: agent, name: support, model: main, guardrails: [g], follow_ups: true}"))
		db.Script(t, `UPDATE steps SET content = CAST('{"input":{"source":"{kind: agent, name: support, model: [masked]}"}}' AS :BYTES)
			WHERE path = 'start'`) // as it is once the originals have been erased
		w.Do("POST /api/v1/runs/"+masked.ID+"/follow-ups", nil).Refused(http.StatusConflict, "erased")
	})
}
