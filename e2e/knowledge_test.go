package e2e

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

// These tests use the real built-in embedder, which they download once.

const policies = "/api/v1/knowledge/policies"

type (
	passage struct {
		Document, Row, Heading, Text string
		Page                         int
		Score, Similarity            float64
	}
	state struct {
		Name, Status, Error string
		Unchanged           bool
		Chunks              int
	}
	standing struct {
		Ready, Pending, Failed, Reindexing int
		Refreshing                         bool
		Trouble                            string
		Problems                           []string
	}
)

var shopPolicies = []object{
	{"name": "returns.md", "text": "# Returns\nUnused items can be sent back within 30 days for your money back.", "tags": []string{"shop", "eu"}},
	{"name": "delivery.md", "text": "# Delivery\nParcels arrive in three working days.", "tags": []string{"shop"}, "metadata": object{"year": 2024}},
	{"name": "staff/pay.md", "text": "Salaries are paid on the last Friday.", "acl": []string{"staff", "u9"}, "metadata": object{"year": 2020}},
}

// withPolicies gives a world the base policies, with these fields and documents.
func withPolicies(w world, fields string, documents ...object) world {
	if w.Apply("{kind: knowledge, name: policies, " + fields + "}"); documents != nil {
		w.add(documents...)
	}
	return w
}

func (w world) add(documents ...object) []state {
	return apptest.Items[state](w.Do("POST "+policies+"/documents?wait=true", object{"documents": documents}))
}

// upload sends files, given as names and contents in turn.
func (w world) upload(call string, files ...string) apptest.Response {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for file := range slices.Chunk(files, 2) {
		part, _ := form.CreateFormFile("file", file[0])
		_, _ = part.Write([]byte(file[1]))
	}
	_ = form.Close()
	return w.With("Content-Type", form.FormDataContentType()).Do("POST "+policies+call, &body)
}

func (w world) search(query string, settings object) []passage {
	return apptest.Items[passage](w.Do("POST "+policies+"/search", withField(withField(settings, "user", settings["user"]), "query", query)))
}

// finds lists the documents that a search finds, in the order of their names.
func (w world) finds(settings object) string {
	var names []string
	for _, p := range w.search("anything at all", withField(settings, "top_k", 100)) {
		names = append(names, p.Document)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func (w world) standing() standing { return apptest.Decode[standing](w.Do("GET "+policies, nil)) }

func (w world) settled(t *testing.T) (s standing) {
	t.Helper()
	apptest.Eventually(t, "the base to settle", func() bool {
		s = w.standing()
		return s.Pending+s.Reindexing == 0 && !s.Refreshing
	})
	return s
}

func TestDocumentsAreAddedReplacedAndDeleted(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withPolicies(newWorld(t, db, apptest.Clerk), "")
		equal(t, "an empty base", w.finds(object{}), "")
		w.add(shopPolicies...)
		best := w.search("How do I get a refund?", object{})[0] // which shares no word with it
		equal(t, "the best", []string{best.Document, best.Heading}, []string{"returns.md", "Returns"})

		again := w.add(shopPolicies[0], object{"name": "delivery.md", "text": "Pigeons carry code ZX-4471."})
		equal(t, "skipped", []bool{again[0].Unchanged, again[1].Unchanged}, []bool{true, false})
		equal(t, "a code", w.search("zx-4471", object{})[0].Text, "Pigeons carry code ZX-4471.")
		lacks(t, "the results", fmt.Sprint(w.search("parcels", object{})), "Parcels")

		w.Do("DELETE "+policies+"/documents/delivery.md", nil).OK()
		w.Do("DELETE "+policies+"/documents/staff/pay.md", nil).OK()
		equal(t, "what is left", w.finds(object{"user": "u9"}), "returns.md")
		w.Do("DELETE "+policies+"/documents/staff%2Fpay.md", nil).Refused(http.StatusNotFound, `"staff/pay.md"`)

		w.Do("DELETE /api/v1/definitions/knowledge/policies", nil).OK()
		w.Do("POST "+policies+"/search", object{"query": "a"}).Refused(http.StatusNotFound)
		withPolicies(w, "")
		equal(t, "a new base of the same name", w.finds(object{}), "")
	})
}

func TestFiltersAndAccessLists(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withPolicies(newWorld(t, db, apptest.Clerk), "", shopPolicies...)
		for _, c := range []struct {
			settings object
			want     string
		}{
			{object{}, "delivery.md returns.md"},
			{object{"user": "u1", "groups": []string{"guests"}}, "delivery.md returns.md"},
			{object{"user": "u9"}, "delivery.md returns.md staff/pay.md"},
			{object{"groups": []string{"staff"}, "metadata": object{"year": object{"lt": 2022}}}, "staff/pay.md"},
			{object{"documents": []string{"staff/pay.md", "returns.md"}}, "returns.md"},
			{object{"tags": []string{"shop", "eu"}}, "returns.md"},
			{object{"tags": []string{"shop", "eu"}, "match_tags": "any"}, "delivery.md returns.md"},
			{object{"tags": []string{"{{variables.region}}"}, "variables": object{"region": "eu"}}, "returns.md"},
			{object{"tags": []string{"{{variables.region}}"}}, ""},
			{object{"metadata": object{"year": "{{variables.year}}"}}, ""},
			{object{"metadata": object{"year": object{"ne": "{{variables.year}}"}}}, ""},
			{object{"metadata": object{"year": "{{variables.year}}"}, "variables": object{"year": []int{2024}}}, "delivery.md"},
			{object{"min_similarity": 0.9}, ""},
		} {
			equal(t, fmt.Sprint(c.settings), w.finds(c.settings), c.want)
		}
		w.Do("POST "+policies+"/search", object{"query": "a", "metadata": object{"year": "{{variables.y}}"}, "variables": object{"y": object{}}}).
			Refused(http.StatusUnprocessableEntity, `the filter on "year"`)
		viewer := world{Node: &apptest.Node{Client: w.As(newKey(w.Client, "read", "run-reads").Key)}}
		equal(t, "a viewer who claims to be staff", viewer.finds(object{"groups": []string{"staff"}}), "delivery.md returns.md")
		w.Do("POST "+policies+"/search", object{"query": "a", "topk": 1}).Refused(http.StatusUnprocessableEntity, `"top_k"`)
		w.Do("POST "+policies+"/documents", object{"documents": []object{{"name": "a", "text": "a", "acls": []string{"x"}}}}).
			Refused(http.StatusUnprocessableEntity, "acls")
	})
}

func TestOneBadFileDoesNotStopTheRest(t *testing.T) {
	t.Parallel()
	db := apptest.SQLite(t)
	w := withPolicies(newWorld(t, db, apptest.Clerk), "mask: [card]")
	const junk = "\x7fELF\x02\x01\x00\x00"
	states := apptest.Items[state](w.upload("/documents?wait=true", "a.bin", junk, "notes/B.TXT", "Pay with "+visa, "empty.md", ""))
	equal(t, "statuses", []string{states[0].Status, states[1].Status, states[2].Status}, []string{"failed", "ready", "failed"})
	contains(t, states[2].Error, "empty")

	w.upload("/documents?wait=true", "notes/B.TXT", junk).Refused(http.StatusUnprocessableEntity, "notes/B.TXT")
	equal(t, "the earlier version", w.search("pay", object{})[0].Text, "Pay with [card]")
	nowhereOnDisk(t, db, visa)
	w.upload("/documents", "a", "1", "a", "2").Refused(http.StatusUnprocessableEntity, "two documents")
	contains(t, w.upload("/preview", "c.md", "# A\none\n# B\ntwo").OK().Body, `{"heading":"B","text":"# B\n\ntwo"}`)
	equal(t, "what is stored", w.finds(object{}), "notes/B.TXT")
}

func TestRowsOfATable(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := withPolicies(newWorld(t, db, apptest.Clerk), "rows: {key: sku, columns: [name, price]}")
		const table, rows = "Catalogue\n\nSKU;Name;Price;Cost\nK-1;Kettle;30;SECRET\nT-2;Teapot;12;SECRET\n", policies + "/tables/goods.csv/rows"
		equal(t, "rows", apptest.Items[state](w.upload("/documents?wait=true", "goods.csv", table))[0].Chunks, 2)
		found := w.search("something to boil water in", object{"metadata": object{"Price": object{"gt": 20}}})
		equal(t, "found", []any{len(found), found[0].Row, found[0].Text}, []any{1, "K-1", "SKU: K-1 | Name: Kettle | Price: 30"})

		w.Do("POST "+rows, object{"cells": object{"SKU": "B-3", "Name": "Bicycle", "Price": 200}}).OK()
		w.Do("POST "+rows, object{"cells": object{"SKU": "B-3"}}).Refused(http.StatusConflict)
		w.Do("PUT "+rows+"/T-2", object{"cells": object{"SKU": "T-2", "Namee": "x"}}).Refused(http.StatusUnprocessableEntity, `"Name"`)
		w.Do("PUT "+rows+"/T-2", object{"cells": object{"SKU": "T-2", "Name": "Umbrella"}}).OK()
		w.Do("DELETE "+rows+"/K-1", nil).OK()
		equal(t, "by meaning", w.search("keeps the rain off", object{})[0].Row, "T-2")
		equal(t, "rows left", len(w.search("kettle", object{})), 2)
		lacks(t, "the rows", w.Do("GET "+rows, nil).OK().Body, "SECRET")

		w.upload("/documents?wait=true", "goods.csv", "sku,name,price\nA,a,1\nA,b,2\n").Refused(http.StatusUnprocessableEntity, `two rows have the sku "A"`)
		w.upload("/documents?wait=true", "goods.csv", "sku,name,price\nL-4,Lamp,9\n").OK()
		equal(t, "after a replacement", len(w.search("lamp", object{})), 1)
		w.Do("DELETE "+policies+"/documents/goods.csv", nil).OK()
		equal(t, "after deletion", w.finds(object{}), "")
	})
}

func TestShapesOfResults(t *testing.T) {
	t.Parallel()
	const handbook = "# Leave\nHolidays are 25 days.\n# Sickness\nCall before nine on the day."
	w := withPolicies(newWorld(t, apptest.SQLite(t), func(r request) reply {
		switch system := r.System(); {
		case strings.Contains(system, "other ways"):
			return reply{Text: "1. When do parcels arrive?"}
		case strings.Contains(system, "synonyms"):
			return reply{Text: "holidays"}
		case strings.Contains(system, "metadata fields"):
			return reply{Text: "```json\n{\"year\": {\"lte\": 2030}, \"acl\": \"staff\"}\n```"}
		}
		return reply{Text: "In short."}
	}), "", append([]object{{"name": "handbook", "text": handbook}}, shopPolicies...)...)
	equal(t, "whole", w.search("days off", object{"results": "documents", "top_k": 1})[0].Text, handbook)
	contains(t, w.search("Whom do I tell if I am ill?", object{"rerank": true, "top_k": 1})[0].Text, "Call before nine")
	w.Do("POST "+policies+"/search", object{"query": "a", "expand": true}).Refused(http.StatusUnprocessableEntity, "needs a language model")
	for _, field := range []string{"model", "rerank"} {
		w.Do("POST "+policies+"/search", object{"query": "a", "expand": true, field: "none"}).Refused(http.StatusUnprocessableEntity, `no model named "none"`)
	}

	w.Apply("{kind: settings, name: project, models: {helper: main}}")
	equal(t, "summarised", w.search("leave", object{"results": "summaries", "top_k": 1})[0].Text, "In short.")
	equal(t, "without help", len(w.search("xyzzy", object{"vector_weight": 0})), 0)
	equal(t, "rewritten", w.search("xyzzy", object{"vector_weight": 0, "rewrites": 1})[0].Document, "delivery.md")
	equal(t, "expanded", w.search("xyzzy", object{"vector_weight": 0, "expand": true})[0].Document, "handbook")
	equal(t, "filtered by the model", w.finds(object{"infer_filters": true}), "delivery.md")
	lacks(t, "the fields that it was shown", w.model.Last().Said("user")[0], "2020")
}

func TestIngestAndSearchCommands(t *testing.T) {
	t.Parallel()
	w, dir := withPolicies(newWorld(t, apptest.SQLite(t), apptest.Clerk), ""), t.TempDir()
	must(t, os.MkdirAll(filepath.Join(dir, "eu/.git"), 0o700))
	for name, text := range map[string]string{"eu/Rücksendung 100%.md": "Send it back in 30 days.", "eu/.git/a.md": "no", "a.exe": "no", "bad.txt": ""} {
		writeFile(t, dir, name, text)
	}
	beadle := command(w.Client, "")
	out := beadle.Run(t, "ingest", "policies", dir, "--acl", "staff")
	exited(t, out, 1, "a.exe: skipped", "bad.txt: ")
	contains(t, out.Out, "1 added in 1 chunks, 0 unchanged, 1 failed")
	contains(t, beadle.Run(t, "ingest", "policies", dir, "--acl", "staff").Out, "0 added in 0 chunks, 1 unchanged")
	contains(t, beadle.OK(t, "search", "policies", "refund", "--group", "staff"), "1. eu/Rücksendung 100%.md", "30 days")
	exited(t, beadle.Run(t, "search", "policies", "refund"), 0, "nothing was found")
	contains(t, beadle.OK(t, "ingest", "policies", filepath.Join(dir, "eu"), "--preview"), "chunk 1", "30 days")
	contains(t, beadle.OK(t, "knowledge", "status", "policies"), "1 ready", "bad.txt")
	beadle.OK(t, "knowledge", "delete", "policies", "bad.txt")
	lacks(t, "the list", beadle.OK(t, "knowledge", "list", "policies"), "bad.txt")
}
