package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"beadle/internal/apptest"
)

// The walks of the pages on tools and channels.

func action(name string, arguments object) object {
	return object{"tool": name, "arguments": arguments}
}

func walkTools(t *testing.T, p *docPage) {
	p.typed = shopKey + "\n"
	p.swap("--host shop.example", "--host 127.0.0.1")
	p.sh("secret set")
	p.secrets["SHOP_KEY"] = true
	p.apply("name: refund")
	p.answer("/orders/A1", `{"customer": "ann"}`)
	p.answer("/refunds", `{"id": "R7"}`)
	answered(t, p.run("tool/refund", object{"order": "A1", "amount": 5}, "user", "bob"), "That order is someone else's.")
	answered(t, p.run("tool/refund", object{"order": "A1", "amount": 5}, "user", "ann"), "Refunded 5, as R7.")
	changed(t, p.shop, refundBody("A1", 5))
	equal(t, "the key", p.visit("/refunds").Header.Get("Authorization"), "Bearer "+shopKey)
}

func walkREST(t *testing.T, p *docPage) {
	p.apply("type: rest")
	concluded(t, p.run("tool/shop", json.RawMessage(p.take("path_params"))))
	equal(t, "the note", p.visit("/v1/orders/42/notes").Body, `{"text":"Called back."}`)

	p.write("openapi.yaml", `{openapi: 3.0.0, info: {title: Shop, version: "1"}, servers: [{url: "https://shop.example"}], paths: {
  /orders: {get: {operationId: listOrders}}, /refunds: {post: {operationId: refund}}, /staff: {get: {operationId: listStaff}}}}`)
	lacks(t, "the import", p.sh("tool import", "tool/listOrders", "tool/refund"), "listStaff")
	typed, shown, _ := strings.Cut(p.take("tool inputs"), "\n")
	equal(t, "the inputs", p.shell(strings.TrimPrefix(typed, "$ ")), shown)
}

func walkFiles(t *testing.T, p *docPage) {
	p.apply("name: files")
	p.sh("tool test files", "reports/hello.docx")
	p.write("hello.docx", p.download(p.Get(p.Runs()[0].ID).Files[0].URL).OK().Body)
	contains(t, p.shell("beadle extract hello.docx"), "# Hello")

	p.withArchive()
	p.apply("name: reports")
	concluded(t, p.run("tool/reports", object{"action": "write", "path": "a.md", "content": "Kept."}))
	concluded(t, p.run("tool/archive", object{"action": "read", "path": "a.md"}), "Kept.")
}

func walkCode(t *testing.T, p *docPage) {
	needPython(t)
	p.given(apptest.Clerk)
	p.apply("type: code", "name: totals", "pre_script")
	p.sh("tool test code", "42")
	answered(t, p.run("flow/totals", "10\n20.5", "variables", object{"rate": 2}), "61.0")
	for group, late := range map[string]bool{"gold": true, "plain": false} {
		concluded(t, p.run("agent/concierge", "Hello", "user", "u1", "groups", []string{group}))
		equal(t, group+" may stay", strings.Contains(p.model.Last().System(), "check out late"), late)
	}
	concluded(t, p.run("agent/concierge", "Hello"))
}

func walkBuiltins(t *testing.T, p *docPage) {
	slack := apptest.NewSlack(t)
	p.SetSecret("SERVICE_KEY", apptest.ServiceKey)
	p.given(apptest.Obedient, strings.Replace(slack.Channel(""), "name: slack", "name: team_slack", 1))
	p.apply("type: time", "name: page_ops")
	concluded(t, p.call("support", "now", `{}`), "Europe/Paris")
	concluded(t, p.call("support", "make_task", `{"title": "Send a kettle", "assignee": "Shipping"}`))
	concluded(t, p.call("support", "follow_up", `{"note": "Ask if it came", "in": "3d"}`))
	contains(t, p.shell("beadle tasks; beadle follow-ups"), "Send a kettle", "Shipping", "Ask if it came")
	concluded(t, p.call("support", "tell_team", `{"text": "It broke"}`))
	equal(t, "the message", slack.Await(1).To+" "+slack.Await(1).Text, "#support It broke")
	concluded(t, p.run("tool/page_ops", object{"text": "It broke"}))
	contains(t, p.visit("/beadle").Body, `"type":"team.notified"`, "It broke")
}

func walkApps(t *testing.T, p *docPage) {
	p.given(apptest.Obedient)
	sheets := apptest.NewSheets(t, "Name|Email|Plan", "Ann|ann@example.com|free")
	p.vendors["google_sheets"] = sheets.URL
	p.secret("GOOGLE_CLIENT", "client-secret")
	p.swap("oauth: {", fmt.Sprintf("oauth: {authorize_url: %s/authorize, token_url: %[1]s/token, ", sheets.URL),
		"1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms, sheet: Leads", `book, sheet: "Ann's leads"`)
	p.apply("google_sheets", "name: upgrade", "type: slack", "name: crm")
	connectApp(t, p.world, "sheets")
	concluded(t, p.Approve(p.Asked(p.call("sales", "add_row", `{"values": {"Name": "Bob"}}`))))
	equal(t, "actions", p.model.Last().Offered(), []string{"find_rows", "add_row"})
	concluded(t, p.run("tool/upgrade", object{"email": "ann@example.com"}, "variables", object{"sheet": "book"}))
	sheetHolds(t, sheets, "Ann|ann@example.com|gold / Bob")

	p.Apply("{kind: tool, name: slack, type: app, connection: slack}\n---\n{kind: tool, name: crm, type: app, connection: crm}")
	p.answer("/chat.postMessage", `{"ok": true, "channel": "C1", "ts": "1.2"}`)
	concluded(t, p.run("tool/slack", action("send_message", object{"channel": "C1", "text": "Hello"})), "1.2")
	p.answer("/api/customers", `{"items": [{"id": "c7"}]}`)
	concluded(t, p.run("tool/crm", action("find_customer", object{"email": "ann@example.com"})), `[{"id":"c7"}]`)
	concluded(t, p.run("tool/crm", action("text_customer", object{"id": "c7", "text": "Hello"})))
	equal(t, "the text", p.visit("/api/customers/c7/sms").Body, `{"text":"Hello"}`)
	p.shell("beadle connection test crm")
	equal(t, "the token", p.visit("/api/me").Header.Get("Authorization"), "Bearer "+apptest.ServiceKey)
}

func walkMCP(t *testing.T, p *docPage) {
	p.given(apptest.Obedient)
	tickets := apptest.NewMCP(t, apptest.Stateless, "get_ticket", "search", "add_comment", "close_ticket", "delete_ticket", "admin_reset")
	calendar, _ := guardedNotes(t)
	p.swap("https://tickets.example/mcp", tickets.URL, "https://calendar.example/mcp", calendar.URL)
	p.apply("name: helpdesk", "name: escalate", "per_user")
	p.sh("tool list", "admin_reset", `get_ticket {"id":7}`)
	pro := []any{"variables", object{"plan": "pro"}}
	for _, free := range []string{"get_ticket", "search", "add_comment"} {
		concluded(t, p.call("helpdesk", free, `{}`, pro...), free+" {}")
	}
	lacks(t, "the tools", fmt.Sprint(p.model.Last().Offered()), "admin_reset")
	p.Asked(p.call("helpdesk", "close_ticket", `{}`, pro...))
	concluded(t, p.run("flow/escalate", apptest.Instruction("get_ticket", `{"id": 7}`), pro...), `get_ticket {"id":7}`)

	signInAs(t, "ann", gjson.Get(p.Do("POST /api/v1/mcp-servers/calendar/connect", object{"user": "u1"}).OK().Body, "url").Str)
	concluded(t, p.run("tool/calendar", action("whoami", object{}), "user", "u1"), "ann ")

	p.swap("Bearer KEY", "Bearer "+apptest.AdminKey)
	config := gjson.Get(p.take("mcpServers"), "mcpServers.beadle")
	client := apptest.NewClient(t, config.Get("url").Str, "").With("Authorization", config.Get("headers.Authorization").Str).
		With("Content-Type", "application/json").With("Accept", "application/json, text/event-stream")
	contains(t, client.Do("POST ", `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "support", "arguments": {"input": "order A1"}}}`).OK().Body, "A1 is shipped")

	if runtime.GOOS != "linux" {
		t.Skip("TestStdioServer is built only on Linux")
	}
	p.write("bin/npx", fmt.Sprintf("#!/bin/sh\nTMPDIR=%q SERVE_MCP=1 exec %q -test.run '^TestStdioServer$'\n", p.dir, must2(os.Executable())(t)))
	p.write("files.key", "key-from-a-file")
	p.swap("/run/secrets/files", p.dir+"/files.key")
	p.sh("--mcp-stdio")
	p.apply("stdio: files")
	concluded(t, p.run("tool/shared_files", action("environment", object{})), "API_KEY=key-from-a-file")
}

func walkWeb(t *testing.T, p *docPage) {
	p.given(func(r request) reply {
		if task := r.Messages[len(r.Messages)-1].Content; !strings.HasPrefix(task, "Task: ") {
			return apptest.Obedient(r)
		} else if strings.Contains(task, "See you") {
			return reply{Calls: []call{{Name: "finish", Arguments: `{"text": "The table is booked for 19:00."}`}}}
		}
		return apptest.Driver(r)
	})
	p.Apply(p.settings("chat: main"))
	p.answer("/html/", "<html>"+duckResult(p.shop.URL+"/tea"))
	p.answer("/tea", "<html><p>Brew it gently.")
	p.apply("name: researcher")
	p.sh("tool test search", "Tea & cake")
	concluded(t, p.call("researcher", "fetch", asJSON(object{"url": p.shop.URL + "/tea"})), "Brew it gently.")
	p.answer("/search", asJSON(object{"results": []object{{"title": "Green tea", "url": p.shop.URL + "/", "content": "How to brew it.", "published_date": "2026-03-04"}}}))
	p.apply("tavily")
	p.shows("snippet", p.run("tool/search", object{"query": "green tea"}))

	needBrowser(t)
	p.answer("/", `<html><h1>Book a table</h1><form method=post action=/book><p><input name=name aria-label=Name required>
		<p><select name=time aria-label=Time><option>18:00<option selected>19:00</select><p><button>Book</button> <a href=/menu>Menu</a></form>`)
	p.shop.Handle("/book", http.RedirectHandler("/thanks", http.StatusSeeOther).ServeHTTP)
	p.answer("/thanks", "<html><p>See you")
	concluded(t, p.call("researcher", "browser", asJSON(object{"url": p.shop.URL + "/tea", "task": "finish"})), "Brew it gently.")
	p.apply("name: cafe")
	run := p.run("tool/cafe", object{"task": `type {"n": "Name", "text": "Ann"}` + "\n" + `click {"n": "Book"}`})
	for run.Status == "waiting" {
		run = p.Approve(p.Asked(run))
	}
	p.shows("submitted", run)
	asked := p.model.Requests()
	printedAs(t, asked[len(asked)-2].Said("user")[0], p.take("# Book a table"))
}

func walkChannels(t *testing.T, p *docPage) {
	p.given(apptest.Obedient)
	update := object{"update_id": 0, "message": object{"message_id": 1, "date": time.Now().Unix(), "from": object{"id": 1}, "chat": object{"id": 1, "type": "private"}, "text": "order A1"}}
	telegram, slack, whatsapp, mail, mailbox := apptest.NewTelegram(t, update), apptest.NewSlack(t), apptest.NewWhatsApp(t), apptest.NewMail(t), apptest.NewMailbox(t)
	for _, s := range []*apptest.Service{telegram, slack, whatsapp} {
		p.vendors[s.Type] = namedAddress.FindString(s.Fields)
	}
	place := regexp.MustCompile(`host: .*tls: none`)
	p.swap("100000000000001", "100", "help@example.com>", "help@shop.example>\nverified_by: mx.example.com",
		"host: smtp.example.com", place.FindString(mail.Fields), "host: imap.example.com", place.FindString(mailbox.Field))
	question := incoming{ID: 1, Person: 1, Text: "order A1"}
	mailbox.Add(apptest.Letter(question), time.Now())
	p.apply("type: telegram", "type: slack", "type: whatsapp", "type: email")
	slack.Post(p.Client, question).OK()
	whatsapp.Post(p.Client, question).OK()
	for _, s := range []*apptest.Service{telegram, slack, whatsapp, mail} {
		wantTexts(t, s, "A1 is shipped")
	}
	p.Asked(p.call("support", "refund", refundBody("A1", 60)))
	equal(t, "where approvals go", slack.Await(2).To, "#approvals")
	p.worked("channel/telegram", "channel/slack", "channel/whatsapp", "channel/mail")
}

func walkWidget(t *testing.T, p *docPage) {
	p.given(apptest.Clerk)
	const origins = `[https://example.com, "https://*.example.com"]` // which are compared, and never dialled
	p.swap(origins, origins, "https://beadle.example.com", p.URL)
	p.apply("type: widget")
	script := regexp.MustCompile(`src="(.*?)"`).FindStringSubmatch(p.take("<script"))[1]
	contains(t, apptest.NewClient(t, script, "").Do("GET ", nil).OK().Body, "Beadle")
	guest := visitor(p.Client, "a").With("Origin", "https://www.example.com")
	contains(t, guest.Do("GET "+widgetPath+"settings", nil).OK().Body, "How can we help?")
	contains(t, guest.Do("POST "+widgetPath+"messages", object{"text": "order A1"}).OK().Body, "A1 is shipped")
	p.worked("channel/site")
}
