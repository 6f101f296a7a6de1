package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

type errorEntry struct{ Kind, Source, Message, Run, Path string }

func errorLog(c *apptest.Client) []errorEntry { return apptest.All[errorEntry](c, "/api/v1/errors?") }

func TestErrorLogHasEachFailureOnce(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		const node = "p: {type: tool, use: order_status, with: {order: A1}"
		w := withFlows(t, db, apptest.Clerk, drawn("fails", node+"}", "start p end"),
			drawn("copes", node+", on_error: {then: continue}}", "start p end"),
			"{kind: agent, name: discreet, model: main, tools: [order_status], hide_content: true}")
		w.shop.Handle("/orders/A1", http.NotFound)
		w.Run(say("order B2"))
		told, handled, broken := w.Run(say("order A1")), w.Run(toFlow("copes", "")), w.Run(toFlow("fails", ""))
		hidden := w.Run(object{"target": "agent/discreet", "input": "order A1"})
		log := errorLog(w.Client)
		for i := range log {
			equal(t, "it gives the cause: "+log[i].Message, strings.Contains(log[i].Message, "404"), log[i].Run != hidden.ID)
			log[i].Message = ""
		}
		equal(t, "the log", log, []errorEntry{
			{"step", "tool/order_status@1", "", hidden.ID, "/1/call-1"},
			{"run", "flow/fails@1", "", broken.ID, ""},
			{"step", "flow/copes@1", "", handled.ID, "/p"},
			{"step", "tool/order_status@1", "", told.ID, "/1/call-1"},
		})
	})
}

func TestErrorLogHasFailuresOutsideRuns(t *testing.T) {
	t.Parallel()
	w := newRefunds(t, apptest.SQLite(t), "refund")
	w.shop.Handle("/gone", http.NotFound)
	w.SetSecret("S", "a-long-signing-secret")
	w.Apply(triggered("skips", `type: schedule, cron: "@every 1s"`, "type: wait, event: go") +
		triggered("calls", callingBack(w.shop.URL+"/gone"), echoNode) +
		`{kind: settings, name: project, approvals: {webhook: {url: "` + w.shop.URL + `/gone", secret: "{{secrets.S}}"}}}`)
	called, asked := hooked(senderTo(w.Client), "calls", object{"input_message": "a"}), w.Run(say(refundOf("A1", 5)))
	for _, want := range []errorEntry{
		{Source: "flow/skips@1", Message: "was skipped"},
		{Source: "flow/calls@1", Message: "callback was not delivered", Run: called.ID},
		{Source: "settings/project", Message: "webhook was not told", Run: asked.ID},
	} {
		apptest.Eventually(t, want.Message, func() bool {
			return slices.ContainsFunc(errorLog(w.Client), func(e errorEntry) bool {
				return e.Kind == "background" && e.Source == want.Source && e.Run == want.Run && strings.Contains(e.Message, want.Message)
			})
		})
	}
}
