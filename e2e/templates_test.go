package e2e

import (
	"net/http"
	"testing"
	"time"

	"beadle/internal/apptest"
)

func TestTemplatesArePublishedUnderNewNames(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Replies(reply{Text: "Hello"}))
		w.Apply("{kind: settings, name: project, models: {chat: main}}")
		type template struct{ Kind, Name string }
		use := func(name, as string) apptest.Response {
			return w.Do("POST /api/v1/templates/"+name, object{"name": as})
		}
		for _, known := range apptest.Items[template](w.Do("GET /api/v1/templates", nil)) {
			equal(t, "what was made", apptest.Decode[template](use(known.Name, "my_"+known.Name)), template{known.Kind, "my_" + known.Name})
		}
		answered(t, w.Run(object{"target": "agent/my_support", "input": "hi"}), "Hello")
		contains(t, w.Do("GET "+toolPath, nil).OK().Body, `"version":1`, w.shop.URL)

		use("support", "1").OK()
		use("support", "support").Refused(http.StatusConflict, "another name")
		w.Do("PUT /api/v1/definitions/agent/begun/draft", object{"source": ""}).OK()
		use("support", "begun").Refused(http.StatusConflict, "draft")
		use("support", "a b").Refused(http.StatusUnprocessableEntity)
		use("supprt", "a").Refused(http.StatusNotFound, "support")
		contains(t, w.Do("GET /api/v1/providers", nil).OK().Body, `"secret":"ANTHROPIC_API_KEY"`)
	})
}

func TestCronIsPreviewed(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, apptest.SQLite(t))
	times := apptest.Items[time.Time](n.Do("GET /api/v1/cron?cron=0+9+*+*+*&timezone=Asia/Tokyo", nil))
	equal(t, "how many, and the hour in UTC", []int{len(times), times[0].UTC().Hour()}, []int{5, 0})
	n.Do("GET /api/v1/cron?cron=@daily&timezone=Mars", nil).Refused(http.StatusUnprocessableEntity, "time zone")
	n.Do("GET /api/v1/cron?cron=soon", nil).Refused(http.StatusUnprocessableEntity)
}

func TestDebugTraceSaysWhichNodesHaveBegun(t *testing.T) {
	t.Parallel()
	shop, n := apptest.NewShop(t), apptest.Start(t, apptest.SQLite(t))
	gate := shop.Hold("/slow")
	n.Apply(getTool("slow", shop.URL+"/slow") + `---
{kind: flow, name: f, nodes: {a: {type: tool, use: slow}}, edges: [{from: start, to: a}, {from: a, to: end}], layout: {start: [0, 0], gone: [1.5, -2]}}`)
	stream := n.Stream(object{"target": "flow/f", "debug": true})
	stream.AwaitStep("/a/:begin")
	gate.Open()
	equal(t, "status", stream.Rest().Run().Status, "done")
	lacks(t, "a plain run's trace", n.Do("GET /api/v1/runs/"+n.Run(object{"target": "flow/f"}).ID+"/events", nil).Body, ":begin")
}
