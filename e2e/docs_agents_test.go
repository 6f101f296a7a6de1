package e2e

import (
	"encoding/base64"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/apptest"
)

// The walks of the pages on agents and what they are made of.

func textFile(name, text string) []object { return []object{{"file_name": name, "text": text}} }

func walkAgents(t *testing.T, p *docPage) {
	p.given(apptest.Obedient, scripted("spare", apptest.NewModel(t, apptest.Clerk))+"{kind: agent, name: expert, model: spare, description: Knows.}")
	p.apply("kind: persona", "type: reader")
	answered(t, p.run("agent/support", "order A1"), "A1 is shipped")
	asked := p.model.Requests()
	contains(t, asked[0].System(), "the shop's assistant", "Warm and plain", "Customer support", "customers of the shop.")
	equal(t, "tools at first", asked[0].Offered(), []string{"order_status", "expert"})
	equal(t, "tools after a look", asked[1].Offered(), []string{"order_status", "refund", "expert"})
	answered(t, p.call("support", "expert", `{"input": "Why?"}`), "You said: Why?")
	answered(t, p.run("prompt/summarise", "Tea.", "variables", object{"language": "German"}), "You said: Summarise in German: Tea.")
	answered(t, p.run("tool/read", object{}, "files", textFile("a.txt", "Card 4111 1111 1111 1111")), "Card [card]")
}

func walkApprovals(t *testing.T, p *docPage) {
	p.given(apptest.Obedient)
	p.apply("ask_when", "expire_after")
	answered(t, p.call("support", "refund", refundBody("A1", 50)), "Refunded.")
	first, second := p.Asked(p.call("support", "refund", refundBody("B2", 51))), p.Asked(p.call("support", "refund", refundBody("C3", 60)))
	contains(t, p.visit("/beadle").Body, `"type":"approval.requested"`)
	equal(t, "it expires", first.Expires.IsZero(), false)
	p.worked("settings/project")

	p.swap("approve ID", "approve "+first.ID, "deny ID", "deny "+second.ID)
	p.sh("beadle approvals", first.ID, second.ID)
	concluded(t, p.Await(first.Run), "Refunded.")
	concluded(t, p.Await(second.Run), "Offer a voucher instead.")
	equal(t, "refunds", p.shop.Count("/refunds"), 2)
}

func walkBatches(t *testing.T, p *docPage) {
	p.given(apptest.Clerk, "{kind: tool, name: files, type: files}")
	p.write("orders.csv", "Order\nA1\nB2\n")
	book := p.run("tool/files", object{"action": "write", "path": "a.xlsx", "content": "# April\n\n|Note|\n|-|\n|none|\n\n# May\n\n|First name|Question|\n|-|-|\n|Ann|Why?|"})
	p.write("tickets.xlsx", p.download(book.Files[0].URL).OK().Body)
	p.sh("beadle batch")
	contains(t, p.shell("beadle extract orders.results.xlsx"), "A1 is shipped", "B2 is shipped")
	contains(t, p.read("answers.csv"), "You said: Answer Ann: Why?")
}

func walkBudgets(t *testing.T, p *docPage) {
	p.given(apptest.Clerk, scripted("small", apptest.NewModel(t, apptest.Clerk), "price: {input: 1, output: 1}")+
		scripted("dear", apptest.NewModel(t, apptest.Clerk), "price: {input: 1000000, output: 1000000}")+
		"{kind: guardrail, name: careful, personal_data: {kinds: [card]}}")
	p.apply("kind: settings")
	p.Apply("{kind: prompt, name: plain, text: '{{input}}'}\n---\n{kind: prompt, name: costly, model: dear, text: '{{input}}'}")
	answered(t, p.run("prompt/plain", "Card 4111 1111 1111 1111"), "You said: Card [card]")
	failed(t, p.run("prompt/costly", "Hello, and how are you?"), "2 EUR")
	p.worked("settings/project")
}

// refunder looks up and refunds an order, knows the rule on returns, and as a judge passes everything.
func refunder(r request) reply {
	last := r.Messages[len(r.Messages)-1].Content
	switch order := regexp.MustCompile(`Where is (\w+)\?`).FindStringSubmatch(last); {
	case len(r.Tools) == 0:
		return reply{Text: `{"reason": "It does.", "verdict": "PASS"}`}
	case r.Results() != nil:
		return reply{Text: last}
	case order != nil:
		return reply{Calls: []call{{Name: "order_status", Arguments: asJSON(object{"order": order[1]})}}}
	case strings.Contains(last, "refund the 20"):
		return reply{Calls: []call{{Name: "refund", Arguments: refundBody("B2", 20)}}}
	}
	return reply{Text: returnsPolicy}
}

func walkEvals(t *testing.T, p *docPage) {
	p.given(refunder)
	p.save("smoke.yaml", "name: smoke")
	p.save("refunds.yaml", "name: refunds")
	p.save("faq.yaml", "cases_file")
	p.save("faq.csv", "name,input")
	p.shell("beadle apply .")
	p.sh("--junit", "1 passed, 0 failed")
	contains(t, p.read("results.xml"), "Where is A1?")
	contains(t, p.shell("beadle eval refunds; beadle eval faq"), "1 passed, 0 failed", "2 passed, 0 failed")
	equal(t, "refunds and looks at B2", p.shop.Count("/refunds")+p.shop.Count("/orders/B2"), 0)
	const forgetful = "{kind: agent, name: support, model: main, tools: [refund]}"
	p.Do("POST /api/v1/apply", forgetful).Refused(422, "a lost parcel is refunded")

	answered(t, p.run("agent/support", "Where is A1?"), "A1 is shipped")
	p.Do("PUT /api/v1/definitions/agent/support/draft", object{"source": forgetful}).OK()
	p.sh("beadle replay", "Where is A1?", "1 changed")
}

func walkGuardrails(t *testing.T, p *docPage) {
	p.answer("/moderations", `{"results": [{"flagged": false}]}`)
	p.given(func(r request) reply {
		if strings.Contains(r.System(), "medical advice") {
			return reply{Text: map[bool]string{true: "BLOCK", false: "ALLOW"}[strings.Contains(r.Body, "aspirin")]}
		}
		return apptest.Clerk(r)
	}, "{kind: model, name: moderator, provider: openai-compatible, model: m, base_url: '"+p.shop.URL+"'}")
	p.apply("kind: guardrail")
	p.Apply("{kind: agent, name: support, model: main, guardrails: [careful]}")
	answered(t, p.run("agent/support", "Card 4111 1111 1111 1111"), "You said: Card [card]")
	contains(t, p.visit("/moderations").Body, "Card [card]")
	for _, message := range []string{"Project Falcon", "INT-123456", "How much aspirin?"} {
		answered(t, p.run("agent/support", message), "Sorry, I can't help with that.")
	}
}

func walkKnowledge(t *testing.T, p *docPage) {
	p.given(func(r request) reply {
		if r.Results() == nil {
			return reply{Calls: []call{{Name: "search_knowledge", Arguments: asJSON(object{"query": r.Said("user")[0]})}}}
		}
		return reply{Text: regexp.MustCompile(`Unused[^.]*\.`).FindString(r.Results()[0]) + " [1]"}
	})
	p.apply("name: policies")
	p.write("folder/returns.md", returnsPolicy)
	p.sh("beadle ingest", returnsPolicy+" [1]", "returns.md")

	p.withArchive()
	concluded(t, p.run("tool/archive", object{"action": "write", "path": "handbook/tea.md", "content": "Tea in the bucket."}))
	p.write("srv/handbook/tea.md", "Tea in the folder.")
	p.answer("/robots.txt", "")
	p.answer("/guide/", "<html><p>Tea in the guide.")
	p.answer("/sitemap.xml", `<?xml version="1.0"?><urlset><url><loc>`+p.shop.URL+`/tea</loc></url></urlset>`)
	p.answer("/tea", "<html><p>Tea in the shop.")
	p.apply("sources:")
	found := func(groups ...string) string {
		return p.Do("POST /api/v1/knowledge/handbook/search", object{"query": "tea", "user": "u1", "groups": groups}).OK().Body
	}
	apptest.Eventually(t, "all sources to be read", func() bool { return strings.Count(found("staff"), "Tea in the") == 4 })
	contains(t, found("staff"), "internal/tea.md")
	lacks(t, "what a customer finds", found("customers"), "folder")
	p.worked("knowledge/handbook")
}

func walkMemory(t *testing.T, p *docPage) {
	p.given(apptest.Obedient)
	p.apply("name: assistant")
	p.shell("beadle profile set u1 plan=gold")
	concluded(t, p.call("assistant", "remember", `{"text": "Likes tea."}`, "user", "u1"))
	concluded(t, p.run("agent/assistant", "Hello", "user", "u1"))
	contains(t, p.model.Last().System(), "on the gold plan", "Likes tea.")
}

func walkModels(t *testing.T, p *docPage) {
	p.answer("/v1/messages", `{"type": "message", "role": "assistant", "content": [{"type": "text", "text": "Hello."}], "stop_reason": "end_turn",
		"usage": {"input_tokens": 1000, "output_tokens": 100, "cache_read_input_tokens": 10000, "cache_creation_input_tokens": 400}}`)
	p.apply("provider: anthropic")
	p.Apply("{kind: prompt, name: greet, model: main, text: Greet.}")
	run := p.run("prompt/greet", "")
	answered(t, run, "Hello.")
	equal(t, "the cost", run.Usage.Cost, 0.003)
	equal(t, "the key", p.visit("/v1/messages").Header.Get("X-Api-Key"), apptest.ServiceKey)
	p.apply("provider: builtin")
	p.worked("model/vectors")
}

func walkVoice(t *testing.T, p *docPage) {
	p.given(apptest.Clerk)
	studio := apptest.NewStudio(t)
	p.vendors["deepgram"], p.vendors["azure-speech"] = studio.URL, studio.URL
	p.apply("name: ears")
	recording := apptest.Recording("Hello")
	run := p.run("agent/support", "", "files", []object{{"file_content": base64.StdEncoding.EncodeToString(recording), "spoken": true}})
	answered(t, run, "You said: Hello")
	equal(t, "the reading", p.Listen(run.ID).Rest().Types(), []string{"clip", "end"})
	contains(t, studio.Requests()[1].Body, "en-GB-SoniaNeural", "You said: Hello")
	p.worked("settings/project", "model/mouth")

	p.swap("http://127.0.0.1:5000", standIn(t, func(r *http.Request, body gjson.Result) (int, any) {
		if r.Header.Get("X-Api-Key") != apptest.ServiceKey || body.Get("say").Str == "" {
			return http.StatusBadRequest, body.Raw
		}
		return http.StatusOK, object{"data": object{"audio": recording}}
	}))
	p.apply("custom-speech")
	p.shell("beadle model test own-voice")
}
