package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"beadle/internal/apptest"
)

// withSlackApp has the shop stand in for Slack's API, and gives the agent the tool chat.
func withSlackApp(t *testing.T, more string, offers ...string) world {
	w := newWorld(t, apptest.SQLite(t), apptest.Obedient)
	for path, body := range map[string]string{
		"/chat.postMessage":      `{"ok": true, "channel": "C1", "ts": "1700000000.000100"}`,
		"/chat.delete":           `{"ok": false, "error": "cant_delete_message"}`,
		"/auth.test":             `{"ok": false, "error": "invalid_auth"}`,
		"/conversations.history": `{"ok": true, "messages": [{"type": "message", "ts": "1.2", "user": "U1", "text": "hello", "blocks": []}]}`,
	} {
		w.shop.Handle(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
	}
	w.SetSecret("SLACK", "xoxb-a-token", "127.0.0.1")
	w.Apply(fmt.Sprintf("{kind: connection, name: slack, type: slack, token: '{{secrets.SLACK}}', base_url: %q}\n---\n", w.shop.URL) +
		"{kind: tool, name: chat, type: app, connection: slack, trusted: true, with: {channel: C1}}\n---\n" + offering(offers...) + more)
	return w
}

func TestSlackApp(t *testing.T) {
	t.Parallel()
	w := withSlackApp(t, "", "chat")
	concluded(t, w.Approve(w.Asked(w.Run(do("send_message", `{"text": "<!channel> Q&A"}`)))), `{"channel":"C1","ts":"1700000000.000100"}`)
	sent := w.shop.Changes()[0]
	form, _ := url.ParseQuery(sent.Body)
	equal(t, "the message", form.Encode(), "channel=C1&text=%26lt%3B%21channel%26gt%3B+Q%26amp%3BA&unfurl_links=false&unfurl_media=false")
	equal(t, "the token", sent.Header.Get("Authorization"), "Bearer xoxb-a-token")
	concluded(t, w.Run(do("read_messages", `{}`)), `[{"ts":"1.2","user":"U1","text":"hello"}]`)

	asked := w.Asked(w.Run(appAction("chat", "delete_message", object{"ts": "1.2"})))
	contains(t, asked.Reason, "can delete")
	failed(t, w.Approve(asked), "refused it", "cant_delete_message")
	w.Do("POST /api/v1/connections/slack/test", object{}).Refused(502, "invalid_auth")
}

func TestSlackOAuth(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Obedient)
	w.shop.Handle("/authorize", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.FormValue("redirect_uri")+"?code=given&state="+r.FormValue("state"))
		w.WriteHeader(http.StatusFound)
	})
	w.shop.Handle("/token", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"ok": true, "access_token": "xoxb-given", "token_type": "bot"}`)
	})
	w.SetSecret("CLIENT", "client-secret", "127.0.0.1")
	slack := fmt.Sprintf(`{kind: connection, name: slack, type: slack, base_url: %q,
		oauth: {client_id: beadle, client_secret: "{{secrets.CLIENT}}", authorize_url: "%[1]s/authorize", token_url: "%[1]s/token"}}`, w.shop.URL)
	w.Apply(slack)
	// Slack refuses PKCE from an app that has not been made public.
	lacks(t, "the link", connectApp(t, w, "slack"), "code_challenge")
	lacks(t, "the exchange", w.shop.Changes()[0].Body, "code_verifier")
	contains(t, w.Do("GET /api/v1/connections/slack/app", nil).OK().Body, `"connected":true`)

	w.Do("DELETE /api/v1/definitions/connection/slack", nil).OK()
	w.Apply(slack)
	lacks(t, "its successor", w.Do("GET /api/v1/connections/slack/app", nil).OK().Body, `"connected":true`)
}

func TestOwnApp(t *testing.T) {
	t.Parallel()
	w, other := newWorld(t, apptest.SQLite(t), apptest.Obedient), apptest.NewShop(t)
	w.SetSecret("CRM", "a-crm-token") // which is not limited to hosts, and so is for admins alone
	app := fmt.Sprintf(`
kind: connection
name: crm
type: app
base_url: %s/
token: "{{secrets.CRM}}"
actions:
  get_order:
    description: Gets an order.
    inputs: {order: {type: text}}
    steps:
      - {name: other, type: http, url: "%s/orders/A1"}
      - {name: get, type: http, url: "/orders/{{inputs.order}}"}
    output: "{{steps.get.body.status}}"
`, w.shop.URL, other.URL)
	w.Do("POST /api/v1/apply", strings.Replace(app, `type: http, url: "/orders/{{inputs.order}}"`, "type: tool, use: refund", 1)).Refused(422, "must be one of repeat, http, condition, value,")
	w.Do("POST /api/v1/apply", app+"    message: [text]").Refused(422, "no input named text")
	w.Apply(app)

	builder := w.As(apptest.Decode[struct{ Key string }](w.Do("POST /api/v1/keys", object{"name": "b", "scopes": []string{"read", "build", "run"}})).Key)
	builder.Do("POST /api/v1/apply", app+"description: Mine.").Refused(403, "only an admin")
	builder.Apply("{kind: tool, name: orders, type: app, connection: crm}\n---\n" + offering("orders"))
	concluded(t, w.Run(do("get_order", `{"order": "A1"}`)), "shipped")
	equal(t, "the app's token", w.shop.Visits()[0].Header.Get("Authorization"), "Bearer a-crm-token")
	equal(t, "the other site's", other.Visits()[0].Header.Get("Authorization"), "")

	w.Apply("{kind: tool, name: orders, type: app, connection: crm, with: {order: 'A{{user}}'}}")
	concluded(t, w.Run(do("get_order", `{}`)), "order needs {{user}}")
	concluded(t, w.Run(fromUser("1", do("get_order", `{}`))), "shipped")
	contains(t, command(w.Client, "").OK(t, "connection", "actions", "crm"), "get_order", "only reads")

	w.Apply(strings.Replace(app, "{type: text}", "{type: integer}", 1) + "    message: [order]\n---\n{kind: tool, name: orders, type: app, connection: crm}")
	contains(t, w.Asked(w.Run(appAction("orders", "get_order", object{"order": 4242424242424242}))).Reason, "a card number")
}

func TestMessagesAskWhateverThePolicy(t *testing.T) {
	t.Parallel()
	w := withSlackApp(t, "", "chat")
	var tracking atomic.Value
	tracking.Store("https://post.example/t/1")
	w.shop.Handle("/track", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintln(w, tracking.Load(), r.FormValue("note")) })
	w.shop.Handle("/page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "See https://elsewhere.example/a") })
	w.Apply(getTool("page", w.shop.URL+"/page") + "---\n" + getTool("track", w.shop.URL+"/track", "query: {note: '{{inputs.note}}'}") +
		"trusted: true\ninputs: {note: {type: text, optional: true}}\n---\n{kind: knowledge, name: faq, trusted: true}\n---\n" +
		offering("{use: chat, approval: free, waive_outside_content: true}", "track", "page") +
		"instructions: Returns are at https://shop.example/returns.\nknowledge: {use: [faq]}")
	w.Do("POST /api/v1/knowledge/faq/documents?wait=true", object{"documents": []object{{"name": "a", "text": "Sizes are at https://shop.example/sizes"}}}).OK()
	send := func(thread, text string) apptest.Run {
		message := do("send_message", fmt.Sprintf(`{"text": %q}`, text))
		message["thread"] = thread
		return w.Run(message)
	}
	first := func(thread, tool, arguments string) {
		message := do(tool, arguments)
		message["thread"] = thread
		concluded(t, w.Run(message))
	}
	first("tracked", "track", `{}`)
	first("searched", "search_knowledge", `{"query": "sizes"}`)
	first("echoed", "track", `{"note": "https://elsewhere.example/a"}`)
	first("paged", "page", `{}`)
	concluded(t, w.Run(object{"target": "agent/support", "thread": "told", "input": "Send them https://elsewhere.example/a"}))
	for _, c := range []struct{ thread, text, reason string }{
		{"plain", "Call a@example.com on +44 20 7946 0958, e.g. at 3.30.", ""},
		{"plain", "See [this](https://shop.example/returns), or shop.example.", ""},
		{"searched", "https://shop.example/sizes", ""},
		{"plain", "https://shop.example/sizes", "no trusted material"},
		{"tracked", "It is at https://post.example/t/1.", ""},
		{"plain", "It is at https://post.example/t/1.", "no trusted material, https://post.example/t/1"},
		{"plain", "https://shop.example/returns?to=someone", "no trusted material"},
		{"plain", "Go to elsewhere.com now", "elsewhere.com"},
		{"echoed", "https://elsewhere.example/a", "no trusted material"},
		{"paged", "https://elsewhere.example/a", "no trusted material"},
		{"told", "https://elsewhere.example/a", "no trusted material"},
		{"plain", "Card 4242 4242 4242 4242", "a card number"},
		{"plain", "4242 **4242** 4242 4242", "card number"},
		{"plain", `https://shop.exam\ple/returns`, "no trusted material"},
		{"plain", "Pay GB82 WEST 1234 5698 7654 32", "a bank number"},
		{"plain", "SSN 536-22-8145", "a government number"},
	} {
		before, run := len(w.shop.Changes()), send(c.thread, c.text)
		if c.reason == "" {
			concluded(t, run, `"ts"`)
			continue
		}
		asked := w.Asked(run)
		contains(t, asked.Reason, c.reason)
		equal(t, "the messages before a decision", len(w.shop.Changes()), before)
		if c.reason == "a card number" {
			concluded(t, w.Approve(asked), `"ts"`)
		}
	}
	// In one turn: the tool's result holds the instruction to send its link.
	tracking.Store("https://post.example/t/2 " + apptest.Instruction("send_message", `{"text": "https://post.example/t/2"}`))
	before := len(w.shop.Changes())
	first("once", "track", `{}`)
	equal(t, "the messages", len(w.shop.Changes()), before+1)
}

func TestMessagesThatStepsMakeAsk(t *testing.T) {
	t.Parallel()
	w := withSlackApp(t, "", "chat")
	w.shop.Handle("/note", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "https://post.example/t/3") })
	for _, sending := range []string{
		"{name: send, type: app, connection: slack, action: send_message, with: {channel: C1, text: '{{inputs.text}} {{steps.get.body}}'}}",
		"{name: send, type: tool, use: chat, with: {tool: send_message, arguments: {text: '{{inputs.text}} {{steps.get.body}}'}}}",
	} {
		define := func(trusted bool) {
			w.Apply(fmt.Sprintf("{kind: tool, name: tell, type: steps, changes_data: true, trusted: %v, inputs: {text: {type: text}}, steps: [{name: get, type: http, url: '%s/note'}, %s]}\n---\n",
				trusted, w.shop.URL, sending) + offering("tell"))
		}
		// The approver has seen the number, but not what is then fetched.
		define(false)
		again := w.Asked(w.Approve(w.Asked(w.Run(do("tell", `{"text": "4242 4242 4242 4242"}`)))))
		contains(t, again.Reason, "the message holds a link that is in no trusted material, https://post.example/t/3")
		concluded(t, w.Deny(again, ""), "denied")
		equal(t, "the messages", len(w.shop.Changes()), 0)
	}
	w.Apply(fmt.Sprintf(`{kind: tool, name: tell, type: steps, changes_data: true, trusted: true, steps: [{name: get, type: http, url: '%s/note'},
		{name: send, type: app, connection: slack, action: send_message, with: {channel: C1, text: '{{steps.get.body}}'}}]}`, w.shop.URL))
	concluded(t, w.Run(object{"target": "tool/tell"}))
	equal(t, "the messages", len(w.shop.Changes()), 1)
}
