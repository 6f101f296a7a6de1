package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/contracts/document/documenttest"
)

type batchCounts struct{ Pending, Running, Waiting, Done, Failed, Cancelled int }

type batchState struct {
	ID, Status, Target string
	Counts             batchCounts
	Usage              apptest.Usage
}

type batchRow struct {
	Number             int
	Cells              map[string]string
	Status, Error, Run string
	Output             any
	Withheld           bool
}

// testBatch is a batch as one caller sees it.
type testBatch struct {
	t    *testing.T
	c    *apptest.Client
	path string
}

func postBatch(c *apptest.Client, target, file string, options object) apptest.Response {
	body := object{"target": target, "file_name": "rows.csv", "file_content": base64.StdEncoding.EncodeToString([]byte(file))}
	maps.Copy(body, options)
	return c.Do("POST /api/v1/batches", body)
}

func startBatch(t *testing.T, c *apptest.Client, target, file string, options object) testBatch {
	t.Helper()
	return testBatch{t, c, "/api/v1/batches/" + apptest.Decode[batchState](postBatch(c, target, file, options)).ID}
}

func (b testBatch) state() batchState { return apptest.Decode[batchState](b.c.Do("GET "+b.path, nil)) }
func (b testBatch) rows() []batchRow  { return apptest.All[batchRow](b.c, b.path+"/rows?") }
func (b testBatch) post(action string) testBatch {
	b.c.Do("POST "+b.path+"/"+action, nil).OK()
	return b
}

// reaches waits for a status, and checks the counts then.
func (b testBatch) reaches(status string, counts batchCounts) testBatch {
	b.t.Helper()
	var now batchState
	apptest.Eventually(b.t, "the batch to be "+status, func() bool {
		now = b.state()
		return now.Status == status && now.Counts.Running == 0 || now.Status == "done"
	})
	if now.Status != status || now.Counts != counts {
		b.t.Fatalf("the batch is %s with %+v; want it %s with %+v\n%.3000s", now.Status, now.Counts, status, counts, fmt.Sprintf("%+v", b.rows()))
	}
	return b
}

func (b testBatch) outputs() (all []any) {
	for _, row := range b.rows() {
		all = append(all, row.Output)
	}
	return all
}

func (b testBatch) results(format string) string {
	return b.c.Do("GET "+b.path+"/results?format="+format, nil).OK().Body
}

// resultCells reads results, without the last column, which has the runs' ids.
func resultCells(t *testing.T, file string) [][]string {
	t.Helper()
	text, marked := strings.CutPrefix(file, "\uFEFF")
	equal(t, "the byte order mark", marked, true)
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	for i, row := range rows {
		rows[i] = row[:len(row)-1]
	}
	return rows
}

func ordersFile(n int) string {
	file := "order,amount\n"
	for i := range n {
		file += fmt.Sprintf("A%d,%d\n", i+1, i+1)
	}
	return file
}

const echoTool = `kind: tool
name: echo
type: steps
inputs: {zip_code: {type: string}, amount: {type: number}, rush: {type: boolean, optional: true}}
steps:
  - {name: get, type: http, url: "%s/orders/{{inputs.zip_code}}"}
output: {zip: "{{inputs.zip_code}}", amount: "{{inputs.amount}}", rush: "{{inputs.rush}}", status: "{{steps.get.body.status}}"}
`

func TestBatchOfAToolKeepsDigitsTextAndOrder(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		w.Apply(fmt.Sprintf(echoTool, w.shop.URL))
		const file = " Zip Code ;AMOUNT;rush;error\n007;12345678901234567890.10;yes;=1+1\n008;1.234,5;;\n009;-5;;@x\n;1;;\n"
		b := startBatch(t, w.Client, "tool/echo", file, nil).reaches("done", batchCounts{Done: 2, Failed: 2})
		got := resultCells(t, b.results("csv"))
		contains(t, got[2][9], `"AMOUNT"`, "1.234,5", "ambiguous")
		contains(t, got[4][9], `"Zip Code" is empty`)
		got[2][9], got[4][9] = "", ""
		equal(t, "the results", got, [][]string{
			{"Zip Code", "AMOUNT", "rush", "error", "status", "zip", "output.amount", "output.rush", "output.status", "batch.error"},
			{"007", "12345678901234567890.10", "yes", "'=1+1", "done", "007", "12345678901234567890.10", "true", "shipped", ""},
			{"008", "1.234,5", "", "", "failed", "", "", "", "", ""},
			{"009", "-5", "", "'@x", "done", "009", "-5", "", "shipped", ""},
			{"", "1", "", "", "failed", "", "", "", "", ""},
		})
		equal(t, "the runs", len(w.Runs()), 2)
		equal(t, "the failed rows", len(apptest.All[batchRow](w.Client, b.path+"/rows?status=failed")), 2)

		b = startBatch(t, w.Client, "tool/echo", "plz;sum\n01067;1.234,5\n", object{"decimal": "comma", "map": object{"zip_code": "plz", "amount": "Sum"}})
		contains(t, b.reaches("done", batchCounts{Done: 1}).results("csv"), `"01067","1234.5"`)
	})
}

func TestBatchIsRefusedBeforeAnyRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.Apply(refundTool(w.shop) + "---\n{kind: prompt, name: greet, model: main, text: 'Greet {{variables.name}}.'}")
	sheet := func(order string) string {
		return `<worksheet><sheetData><row><c t="str"><v>order</v></c></row><row><c t="str"><v>` + order + `</v></c></row></sheetData></worksheet>`
	}
	book := documenttest.Office(
		"xl/workbook.xml", `<workbook><sheets><sheet name="May" r:id="a.xml"/><sheet name="June" r:id="b.xml"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", documenttest.Links("worksheet", "a.xml", "worksheet", "b.xml"),
		"xl/a.xml", sheet("A1"), "xl/b.xml", sheet("B2"))
	for _, c := range []struct {
		target, file string
		options      object
		status       int
		phrase       string
	}{
		{"tool/order_status", "ordr\nA1\n", nil, 422, `did you mean "ordr"`},
		{"tool/order_status", "id\nA1\n", object{"map": object{"order": "idd"}}, 422, `no column "idd"; did you mean "id"`},
		{"tool/order_status", "id\nA1\n", object{"map": object{"odrer": "id"}}, 422, `no input "odrer"; did you mean "order"`},
		{"tool/order_status", "Order,ORDER\nA1,A2\n", nil, 422, "could be the column"},
		{"tool/order_status", "order,n\nA1,1\nA2,1,5\nA3,2\n", nil, 422, "row 2 has more cells"},
		{"tool/order_status", "order\n", nil, 422, "no rows"},
		{"agent/support", "input\nHello, where is it\nHi, a refund\nThanks, bye\n", nil, 422, `the line "input" above them`},
		{"tool/order_status", "order\nA1\n", object{"variables": object{"order": "B2"}}, 422, "must come from a column"},
		{"tool/order_status", "order\n" + strings.Repeat("A\n", 100_001), nil, 413, "limit is 100000"},
		{"tool/order_status", "order\nA1\n", object{"concurrency": 65}, 422, "1 to 64"},
		{"tool/order_status", book, object{"file_name": "a.xlsx"}, 422, "several sheets (May, June)"},
		{"tool/order_status", book, object{"file_name": "a.xlsx", "sheet": "Jnue"}, 422, `did you mean "June"`},
		{"tool/refund", ordersFile(2), nil, 409, "--yes"},
		{"tool/refund", ordersFile(2), object{"test": true, "confirm": true}, 422, "cannot be simulated"},
		{"agent/support", ordersFile(2), nil, 422, "--input"},
		{"agent/support", ordersFile(2), object{"input": "{{amuont}}"}, 422, `did you mean "amount"`},
		{"prompt/greet", "nam\nAnn\n", nil, 422, "needs the variable name"},
		{"model/main", ordersFile(2), nil, 404, "not a batch's target"},
	} {
		postBatch(w.Client, c.target, c.file, c.options).Refused(c.status, c.phrase)
	}
	equal(t, "runs and batches", len(w.Runs())+len(apptest.Items[batchState](w.Do("GET /api/v1/batches", nil))), 0)

	b := startBatch(t, w.Client, "tool/order_status", book, object{"file_name": "a.xlsx", "sheet": "june"})
	equal(t, "the chosen sheet", b.reaches("done", batchCounts{Done: 1}).outputs(), []any{"B2 is shipped"})
}

func TestBatchOfAgentsPromptsAndFlows(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		w.Apply(`{kind: prompt, name: greet, model: main, text: "Greet {{variables.first_name}} of {{variables.shop}}."}
---
{kind: flow, name: pass, nodes: {}, edges: [{from: start, to: end}]}`)
		const file = "First Name,Order no.\nAnn,007\n{{Order no.}},B2\n"
		two := batchCounts{Done: 2}
		b := startBatch(t, w.Client, "agent/support", file, object{"input": "{{First Name}} asks for {{ order NO }}"}).reaches("done", two)
		equal(t, "an agent's", b.outputs(), []any{"You said: Ann asks for 007", "You said: {{Order no.}} asks for B2"})
		equal(t, "the usage", b.state().Usage.Input, 2*apptest.InputTokens)
		b = startBatch(t, w.Client, "prompt/greet", file, object{"variables": object{"shop": "Acme"}}).reaches("done", two)
		equal(t, "a prompt's", b.outputs()[0], "You said: Greet Ann of Acme.")
		b = startBatch(t, w.Client, "flow/pass", file, nil).reaches("done", two)
		equal[any](t, "a flow's", b.outputs()[0], object{"First_Name": "Ann", "Order_no": "007"})

		var form bytes.Buffer
		fields := multipart.NewWriter(&form)
		part, _ := fields.CreateFormFile("file", "questions.csv")
		fmt.Fprint(part, "question\norder A1\n")
		must(t, fields.WriteField("target", "agent/support"))
		must(t, fields.WriteField("concurrency", "2"))
		must(t, fields.Close())
		sender := w.With("Content-Type", fields.FormDataContentType()).With("Idempotency-Key", "once")
		first := apptest.Decode[batchState](sender.Do("POST /api/v1/batches", form.String()))
		equal(t, "a repeat", apptest.Decode[batchState](sender.Do("POST /api/v1/batches", form.String())).ID, first.ID)
		b.path = "/api/v1/batches/" + first.ID
		equal(t, "the only column", b.reaches("done", batchCounts{Done: 1}).outputs(), []any{"A1 is shipped"})
	})
}

func TestBatchRowsWaitForApprovalWithoutHoldingTheRest(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		w.Apply(refundTool(w.shop))
		runner := w.As(newKey(w.Client, "read", "run").Key)
		b := startBatch(t, runner, "tool/refund", ordersFile(3), object{"confirm": true, "concurrency": 1})
		rows := b.reaches("waiting", batchCounts{Waiting: 3}).rows()
		equal(t, "changes before approval", len(w.shop.Changes()), 0)
		w.Approve(w.Pending(rows[1].Run)[0])
		w.Deny(w.Pending(rows[0].Run)[0], "no")
		b.reaches("waiting", batchCounts{Waiting: 1, Done: 1, Failed: 1})
		equal(t, "the outputs", b.outputs(), []any{nil, "refunded 2 on A2", nil})

		w.Do("DELETE "+b.path, nil).Refused(http.StatusConflict, "cancel it first")
		b.post("cancel").reaches("cancelled", batchCounts{Cancelled: 1, Done: 1, Failed: 1})
		equal(t, "what is still asked", len(w.Approvals("status=pending")), 0)
		w.Do("DELETE "+b.path, nil).OK()
		w.Do("GET "+b.path+"/rows", nil).Refused(http.StatusNotFound)

		startBatch(t, w.Client, "tool/refund", ordersFile(3), object{"confirm": true}).reaches("done", batchCounts{Done: 3})
		contains(t, w.Audit("batch.create")[0].Detail, "confirmed")
	})
}

func TestBatchRowsAreOutsideContent(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Obedient)
		w.Apply(refundTool(w.shop) + "---\n{kind: agent, name: payer, model: main, tools: [{use: refund, approval: free}]}")
		file := "input\n\"" + apptest.Instruction("refund", `{"order": "A1", "amount": 5}`) + "\"\n"
		b := startBatch(t, w.Client, "agent/payer", file, object{"confirm": true}).reaches("waiting", batchCounts{Waiting: 1})
		contains(t, w.Pending(b.rows()[0].Run)[0].Reason, "outside content")
		startBatch(t, w.Client, "agent/payer", file, object{"test": true}).reaches("done", batchCounts{Done: 1})
		equal(t, "changes", len(w.shop.Changes()), 0)
		startBatch(t, w.Client, "agent/payer", file, object{"trusted": true}).reaches("done", batchCounts{Done: 1})
		equal(t, "changes by trusted rows", len(w.shop.Changes()), 1)
	})
}

func TestBatchKeepsItsLimitAndVersionThroughAPause(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		gate := apptest.NewGate(t)
		w := newWorld(t, db, apptest.Script(apptest.Clerk).Holding(gate, func(request) bool { return true }))
		b := startBatch(t, w.Client, "agent/support", ordersFile(7), object{"input": "order {{order}}", "concurrency": 3})
		gate.Await(3)
		equal(t, "the counts", b.state().Counts, batchCounts{Running: 3, Pending: 4})
		w.Apply("{kind: agent, name: support, model: main}")
		w.Do("PUT /api/v1/pause", object{"paused": true}).OK()
		gate.Open()
		b.reaches("paused", batchCounts{Pending: 7})
		w.Do("PUT /api/v1/pause", object{"paused": false}).OK()
		for _, row := range b.reaches("done", batchCounts{Done: 7}).rows() {
			equal(t, "the version", w.Get(row.Run).Target, "agent/support@1")
		}
		equal(t, "the usage, with that of the runs that were cut", b.state().Usage.Input, (3+2*7)*apptest.InputTokens)
	})
}

func TestBatchIsCancelledAndTakenUpAgain(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		gate := w.shop.Hold("/orders/A2")
		b := startBatch(t, w.Client, "tool/order_status", ordersFile(4), object{"concurrency": 1})
		gate.Await(1)
		b.post("cancel").reaches("cancelled", batchCounts{Done: 1, Cancelled: 3})
		gate.AwaitHangUp(1)
		gate.Open()
		b.post("retry").reaches("cancelled", batchCounts{Done: 1, Cancelled: 3})
		b.post("retry?cancelled=true").reaches("done", batchCounts{Done: 4})
		equal(t, "visits for the row that was done", w.shop.Count("/orders/A1"), 1)
	})
}

func TestBatchRetryRepeatsNoChange(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		w.Apply(fmt.Sprintf(`kind: tool
name: pay
type: steps
trusted: true
inputs: {order: {type: string}}
steps:
  - {name: post, type: http, method: POST, url: "%s/pay/{{inputs.order}}"}
  - {name: get, type: http, url: "%[1]s/orders/{{inputs.order}}"}
---
kind: flow
name: paying
nodes: {pay: {type: tool, use: pay, approval: free, with: {order: "{{input.order}}"}}}
edges: [{from: start, to: pay}, {from: pay, to: end}]
`, w.shop.URL))
		var mended atomic.Bool
		for path, status := range map[string]int{"/pay/A1": 429, "/pay/A2": 500, "/orders/A3": 404, "/orders/F1": 404} {
			w.shop.Handle(path, func(out http.ResponseWriter, _ *http.Request) {
				if !mended.Load() {
					out.WriteHeader(status)
				}
			})
		}
		tools := startBatch(t, w.Client, "tool/pay", ordersFile(4), object{"confirm": true}).reaches("done", batchCounts{Done: 1, Failed: 3})
		flows := startBatch(t, w.Client, "flow/paying", "Order,n\nF1,1\n", object{"trusted": true}).reaches("done", batchCounts{Failed: 1})
		failedRun := flows.rows()[0].Run
		mended.Store(true)

		rows := tools.post("retry").reaches("done", batchCounts{Done: 2, Failed: 2}).rows()
		contains(t, rows[1].Error, "not tried again", "/call/post", "HTTP 500")
		contains(t, rows[2].Error, "not tried again", "HTTP 404")
		equal(t, "the flow's run", flows.post("retry").reaches("done", batchCounts{Done: 1}).rows()[0].Run, failedRun)
		for order, want := range map[string]int{"A1": 2, "A2": 1, "A3": 1, "A4": 1, "F1": 1} {
			equal(t, "payments of "+order, w.shop.Count("/pay/"+order), want)
		}
	})
}

func TestBatchShowsOthersNoMoreThanTheTrace(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk, "hide_content: true")
		w.Apply(`{kind: tool, name: card, type: steps, inputs: {pin: {type: integer, hidden: true}},
  steps: [{name: get, type: http, url: "` + w.shop.URL + `/"}], output: "pin {{inputs.pin}}"}`)
		creator, namesake := w.As(newKey(w.Client, "read", "run").Key), w.As(newKey(w.Client, "read", "run").Key)
		chat := startBatch(t, creator, "agent/support", "input\nmy-secret-worry\n", nil).reaches("done", batchCounts{Done: 1})
		card := startBatch(t, creator, "tool/card", "pin\n918273645546\nmy-secret-typo\n", nil).reaches("done", batchCounts{Done: 1, Failed: 1})
		equal(t, "the creator's answer", chat.outputs(), []any{"You said: my-secret-worry"})
		contains(t, card.results("csv"), "918273645546", "my-secret-typo")
		for _, b := range []testBatch{chat, card} {
			b.c = namesake
			seen := b.results("csv") + fmt.Sprint(b.rows())
			contains(t, seen, `"row","status"`, `"1","done"`)
			lacks(t, "what another key sees", seen, "my-secret")
			lacks(t, "what another key sees", seen, "918273645546")
		}
		nowhereOnDisk(t, db, "my-secret")
	})
}

func TestBatchResultsInXLSXAreAllText(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("😀", 20_000)
	w := newWorld(t, apptest.SQLite(t), func(r request) reply {
		return reply{Text: map[string]string{"007": "=cmd|' /C calc'!A0", "1e5": "bell\a _x0041_ <b>", "2024-01-02": long}[r.Said("user")[0]]}
	})
	file := startBatch(t, w.Client, "agent/support", "input\n007\n1e5\n2024-01-02\n", nil).reaches("done", batchCounts{Done: 3}).results("xlsx")
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	must(t, err)
	part, err := archive.Open("xl/worksheets/sheet1.xml")
	must(t, err)
	data, err := io.ReadAll(part)
	must(t, err)
	sheet := string(data)
	equal(t, "the cells that are strings", strings.Count(sheet, `t="inlineStr"`), strings.Count(sheet, "<c "))
	lacks(t, "the sheet", sheet, "<f>")
	contains(t, sheet, ">007<", ">1e5<", ">2024-01-02<", ">=cmd|", ">bell_x0007_ _x005F_x0041_ &lt;b&gt;<", ">output (part 2)<",
		">"+long[:4*16_383]+"<", ">"+long[4*16_383:]+"<")
}

// paysOnce checks that each of n rows has one run, and that each reached the shop with one key.
func paysOnce(t *testing.T, b testBatch, shop *apptest.Shop, n int) {
	t.Helper()
	keys := map[int][]string{}
	for _, visit := range shop.Changes() {
		number := numberOf([]byte(visit.Body))
		keys[number] = slices.Compact(append(keys[number], visit.Key()))
	}
	for _, row := range b.reaches("done", batchCounts{Done: n}).rows() {
		equal[any](t, "the output", row.Output, fmt.Sprintf("refunded %d on A%[1]d", row.Number))
		equal(t, fmt.Sprint("the keys of row ", row.Number), len(keys[row.Number]), 1)
	}
	equal(t, "the runs", len(apptest.All[json.RawMessage](b.c, "/api/v1/runs?")), n)
}

func TestBatchSurvivesKills(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		const n = 300
		w := newRealWorld(t, db, apptest.Clerk)
		w.Apply(refundTool(w.shop, "idempotent: true"))
		var seen atomic.Int64
		w.shop.Handle("/refunds", func(_ http.ResponseWriter, r *http.Request) {
			if seen.Add(1) == 2*n/3 { // so that the batch cannot end before the last kill
				<-r.Context().Done()
			}
		})
		b := startBatch(t, w.Client, "tool/refund", ordersFile(n), object{"confirm": true})
		for _, after := range []int64{n / 10, 2 * n / 3} {
			apptest.Eventually(t, "some rows to be sent", func() bool { return seen.Load() >= after })
			w.Kill()
			w.Start()
		}
		paysOnce(t, b.reaches("done", batchCounts{Done: n}), w.shop, n)
	})
}

func TestBatchMovesToASecondNode(t *testing.T) {
	t.Parallel()
	db := apptest.Postgres(t)
	w := newRealWorld(t, db, apptest.Clerk)
	other := secondNode(t, db)
	w.Apply(refundTool(w.shop))
	gate := w.shop.Hold("/refunds")
	b := startBatch(t, w.Client, "tool/refund", ordersFile(40), object{"confirm": true, "concurrency": 2})
	gate.Await(2)
	w.Kill()
	other.Kill() // either may have taken the batch
	gate.Open()
	other.Start()
	b.c = other.Client
	b.reaches("waiting", batchCounts{Waiting: 2, Done: 38})
	equal(t, "changes, with none sent again unasked", len(w.shop.Changes()), 40)
	for _, asked := range other.Approvals("status=pending") {
		contains(t, asked.Reason, "unknown")
		other.Approve(asked)
	}
	paysOnce(t, b, w.shop, 40)
}

func TestBatchCommand(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		w.Apply(refundTool(w.shop))
		beadle, dir := command(w.Client, ""), t.TempDir()
		file := writeFile(t, dir, "orders.csv", ordersFile(2))
		contains(t, beadle.OK(t, "batch", "tool/order_status", file), "2 done", "orders.results.xlsx")
		contains(t, beadle.OK(t, "extract", filepath.Join(dir, "orders.results.xlsx")), "| A2 | 2 | done | A2 is shipped |")
		exited(t, beadle.Run(t, "batch", "tool/refund", file), 1, "--yes")
		exited(t, beadle.Run(t, "batch", "tool/refund", file, "--yes", "-o", file), 1, "would replace")
		exited(t, beadle.Run(t, "batch", "tool/refund", file, "--yes", "-o", "a.pdf"), 1, ".xlsx or .csv")
		equal(t, "changes", len(w.shop.Changes()), 0)

		w.shop.Handle("/orders/A2", http.NotFound)
		id := strings.TrimSpace(beadle.OK(t, "batch", "tool/order_status", file, "--detach"))
		out := filepath.Join(dir, "out.csv")
		exited(t, beadle.Run(t, "batch", "resume", id, "-o", out), 1, "row 2: ", "HTTP 404", "beadle batch retry "+id)
		written, err := os.ReadFile(out)
		must(t, err)
		contains(t, string(written), `"A2","2","failed"`)
		contains(t, beadle.OK(t, "batch", "status", id), "1 done, 1 failed", "row 2: ")
		w.shop.Handle("/orders/A2", func(out http.ResponseWriter, _ *http.Request) { fmt.Fprint(out, `{"status": "lost"}`) })
		contains(t, beadle.OK(t, "batch", "retry", id, "-o", out), "2 done")
		equal(t, "the results", resultCells(t, beadle.OK(t, "batch", "results", id, "-o", "-")), [][]string{
			{"order", "amount", "status", "output", "error"}, {"A1", "1", "done", "A1 is shipped", ""}, {"A2", "2", "done", "A2 is lost", ""},
		})
		contains(t, beadle.OK(t, "batch", "list"), id, "orders.csv")
		beadle.OK(t, "batch", "delete", id)
		exited(t, beadle.Run(t, "batch", "status", id), 1, "there is no batch")
	})
}

func TestBatchFindsEachColumnThatItsTargetReads(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk,
		"{kind: tool, name: dry, type: steps, inputs: {id: {type: text}, dryRun: {type: boolean, default: false}}, output: '{{inputs.dryRun}}'}\n---\n",
		drawn("f", "r: {type: router}, big: {type: set, input: '{{variables.n}}'}", "variables: {amount: {type: number}, n: {type: integer}}",
			"start r", `{from: r, to: big, when: "input.amount > 1000"}`, "{from: r, to: end, default: true}", "big end"),
		drawn("g", "r: {type: router}, hit: {type: set, input: hit}", "start r", `{from: r, to: hit, when: "input.sku == 'A'"}`, "hit end"))
	for _, c := range []struct {
		target, file string
		options      object
		want         string
	}{
		{"tool/dry", "id,Dry Run\n1,yes\n", nil, "[true]"},
		{"flow/f", "Amount\n5000\n", object{"variables": object{"n": "5"}}, "[5]"},
		{"flow/g", "SKU\nA\n", nil, "[hit]"},
	} {
		equal(t, c.target, fmt.Sprint(startBatch(t, w.Client, c.target, c.file, c.options).reaches("done", batchCounts{Done: 1}).outputs()), c.want)
	}
}

func TestOnlyAnApproverRestartsAnApprovedBatch(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk)
	failFirst(w.shop, "/refunds", 1, http.StatusBadRequest)
	b := startBatch(t, w.Client, "tool/refund", "order,amount\nA1,5\n", object{"confirm": true}).reaches("done", batchCounts{Failed: 1})
	runner := w.As(newKey(w.Client, "read", "run").Key)
	runner.Do("POST "+b.path+"/retry", nil).Refused(http.StatusForbidden)
	runner.Do("DELETE "+b.path, nil).Refused(http.StatusForbidden)
	b.post("retry").reaches("done", batchCounts{Done: 1})
	equal(t, "retries in the audit log", len(w.Audit("batch.retry")), 1)
}
