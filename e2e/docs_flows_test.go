package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"beadle/internal/apptest"
	"beadle/internal/contracts/document/documenttest"
)

// The walks of the pages on flows.

func walkFlows(t *testing.T, p *docPage) {
	p.given(apptest.Clerk, "{kind: prompt, name: summarise, model: main, text: 'In short: {{input}}'}", getTool("charge_card", p.shop.URL+"/charge"))
	p.apply("name: triage")
	answered(t, p.run("flow/triage", "order A1", "metadata", object{"topic": "billing"}), "A1 is shipped")
	concluded(t, p.run("flow/triage", strings.Repeat("word ", 200)+"end"), "word\n\nYou said: In short: end")
	p.sh("--node brief", "You said: Where is A1?", "In short: some text")

	p.shop.Handle("/charge", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	p.swap("backoff: 2s", "backoff: 10ms")
	p.Apply("kind: flow\nname: pay\nedges: [{from: start, to: charge}, {from: charge, to: end}, {from: apologise, to: end}]\n" +
		"nodes:\n  apologise: {type: say, text: Sorry.}\n  " + strings.ReplaceAll(p.take("on_error"), "\n", "\n  "))
	contains(t, p.Stream(toFlow("pay", object{})).Rest().Text(), "That did not work: ", "503", "Sorry.")
	equal(t, "attempts", p.shop.Count("/charge"), 3)
}

func walkNodes(t *testing.T, p *docPage) {
	p.given(apptest.Obedient)
	p.apply("name: desk")
	desk := func(tool, arguments string) object { return toFlow("desk", apptest.Instruction(tool, arguments)) }
	contains(t, p.Stream(desk("escalate", `{"summary": "It broke."}`)).Rest().Text(), "Noted: It broke.")
	answered(t, p.Run(desk("refund", refundBody("A1", 501))), "That is too much.")
	answered(t, p.Approve(p.Asked(p.Run(desk("refund", refundBody("A1", 500))))), "Refunded.")
	changed(t, p.shop, refundBody("A1", 500))

	p.write("srv/cabinet/.keep", "")
	p.apply("type: folder")
	p.Apply(drawn("file", "pay: {type: wait, event: paid}, keep: {type: sink, use: cabinet, name: paid, input: '{{nodes.pay.output}}'}", "start pay keep end"))
	run := p.run("flow/file", "A1")
	p.swap("event RUN", "event "+run.ID)
	p.sh("beadle event")
	concluded(t, p.Await(run.ID))
	contains(t, p.read("srv/cabinet/paid.json"), "40")
}

func walkTriggers(t *testing.T, p *docPage) {
	p.apply("name: intake", "name: mail", "name: morning")
	p.env = append(p.env, "BEADLE_URL="+p.URL, "HOOK="+apptest.ServiceKey)
	p.write("invoice.pdf", documenttest.PDF(documenttest.Text(72, 700, 10, "Total due")))
	p.sh("curl", `"status":"done"`, "Hello")
	concluded(t, p.Await(p.Runs()[0].ID), "Total due")

	send := func() apptest.Run {
		return apptest.Decode[apptest.Run](p.As("").With("x-api-token", apptest.ServiceKey).With("X-Event", "new").Do("POST /hooks/default/mail?wait=true&box=sales",
			object{"message_id": "m1", "subject": "Hi", "from": "ann@example.com", "text": "See the note.", "attachments": []object{{"name": "a.txt", "data": []byte("A note.")}}}))
	}
	run := send()
	concluded(t, run, "See the note.", "A note.")
	equal(t, "a repeat", send().ID, run.ID)
	contains(t, p.visit("/mail/sales").Body, `"type":"run.ended"`, run.ID)

	due := gjson.Get(p.Do("GET /api/v1/flows/morning/trigger", nil).OK().Body, "next").Array()
	equal(t, "times", len(due), 5)
	for _, at := range due {
		local := at.Time().In(must2(time.LoadLocation("Europe/Lisbon"))(t))
		equal(t, local.String()+" is at nine on a working day", local.Hour() == 9 && local.Weekday()%6 != 0, true)
	}
	source := gjson.Get(p.Do("GET /api/v1/definitions/flow/morning", nil).OK().Body, "source").Str
	p.Apply(strings.Replace(source, "0 9 * * MON-FRI", "* * * * * *", 1)) // so as not to wait for the morning
	apptest.Eventually(t, "the schedule", func() bool { return strings.HasPrefix(p.Runs()[0].Text(), "The report for 2") })
}
