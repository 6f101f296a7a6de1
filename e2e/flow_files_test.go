package e2e

import (
	"encoding/base64"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/doors/cli"
)

// withShelf is [withFlows] with the connection shelf, on a folder that the operator allows. It returns that folder.
func withShelf(t *testing.T, db apptest.Database, fields string, definitions ...string) (world, string) {
	t.Helper()
	allowed := t.TempDir()
	dir := filepath.Join(allowed, "shelf")
	must(t, os.MkdirAll(filepath.Join(dir, "in"), 0o700))
	w := world{model: apptest.NewModel(t, apptest.Obedient), shop: apptest.NewShop(t)}
	w.Node = apptest.Start(t, db, func(o *cli.ServeOptions) { o.AllowDir = []string{allowed} })
	w.Apply(w.support() + "\n---\n" + flowParts + refundTool(w.shop) + "\n---\n{kind: connection, name: shelf, type: folder, path: '" + dir + "', " + fields + "}\n---\n" +
		strings.Join(definitions, ""))
	return w, dir
}

var varying = regexp.MustCompile(`\d{4}-\d\d-\d\d|\d{6}-[0-9a-f]{16}|[0-9a-f]{16}`)

// shelved returns each file below a folder as its name and content, with * for dates and ids.
func shelved(t *testing.T, dir string) (all []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		all = append(all, varying.ReplaceAllString(name, "*")+"="+strings.TrimSpace(string(data)))
		return err
	}))
	return all
}

func TestAFolderIsReadPartByPart(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w, dir := withShelf(t, db, "", drawn("f", `get: {type: connector, use: shelf, folder: "{{input}}", match: "*.txt"},
			each: {type: split, by: files}, read: {type: process, mask: [email]}, name: {type: set, input: "{{files.0.name}}: {{input}}"}, all: {type: merge, as: json}`,
			"start get each read name all end"))
		for name, text := range map[string]string{"in/b.TXT": "to a@example.com", "in/a.txt": "first", "in/c.csv": "x", "in/.d.txt": "hidden", "../outside.txt": "outside"} {
			writeFile(t, dir, name, text)
		}
		must(t, os.Symlink("../../outside.txt", filepath.Join(dir, "in/link.txt")))
		answered(t, w.Run(toFlow("f", "in")), `["in/a.txt: first","in/b.TXT: to [email]"]`)
		answered(t, w.Run(toFlow("f", "none")), "[]")
		for _, path := range []string{"..", "in/../..", "/", ""} {
			failed(t, w.Run(toFlow("f", path)), "not a path within the connection")
		}
	})
}

func TestARequestNamesFilesInAConnection(t *testing.T) {
	t.Parallel()
	w, dir := withShelf(t, apptest.SQLite(t), "", drawn("f", "read: {type: process}", "start read end", "trigger: {type: chat, connection: shelf}"),
		drawn("none", "", "start end"), drawn("shy", "", "start end", "trigger: {type: chat, uploads: false}"))
	writeFile(t, dir, "in/a.txt", "first")
	writeFile(t, dir, "../outside.txt", "outside")
	must(t, os.Symlink("../../outside.txt", filepath.Join(dir, "in/link.txt")))
	send := func(flow, path string) apptest.Response {
		return w.Do("POST /api/v1/runs", attach(toFlow(flow, "x"), object{"file_path": path}, object{"file_name": "b.txt", "text": "second"}))
	}
	for path, why := range map[string]string{"in/b.txt": "has no file", "../outside.txt": "not a path within", "in/link.txt": "escapes", "in": "invalid"} {
		send("f", path).Refused(http.StatusUnprocessableEntity, "files[0]", why)
	}
	send("none", "in/a.txt").Refused(http.StatusUnprocessableEntity, "names a connection")
	send("shy", "in/a.txt").Refused(http.StatusUnprocessableEntity, "takes no uploads")
	equal(t, "runs", len(w.Runs()), 0)
	answered(t, apptest.Decode[apptest.Run](send("f", "in/a.txt")), "# a.txt\n\nfirst\n\n# b.txt\n\nsecond")

	w.Apply("{kind: connection, name: shelf, type: folder, path: '" + t.TempDir() + "'}")
	send("f", "in/a.txt").Refused(http.StatusUnprocessableEntity, "--allow-dir")
	w.As(newKey(w.Client, "build").Key).Do("POST /api/v1/apply", "{kind: connection, name: mine, type: folder, path: .}").Refused(http.StatusForbidden, "admin")
}

func TestASinkStaysInItsFolder(t *testing.T) {
	t.Parallel()
	w, dir := withShelf(t, apptest.SQLite(t), "",
		drawn("named", "keep: {type: sink, use: shelf, name: 'out/{{metadata.who}}/{{metadata.name}}'}", "start keep end"),
		drawn("plain", "keep: {type: sink, use: shelf}, raw: {type: sink, use: shelf, what: files}, text: {type: sink, use: shelf, name: last.txt, replace: true}",
			"start keep raw text end"))
	named := func(input any, who, name string) object {
		return withField(toFlow("named", input), "metadata", object{"who": who, "name": name})
	}
	answered(t, w.Run(named(object{"total": 5}, "a", "one")), `{"total":5}`)
	concluded(t, w.Run(named(object{"total": 5}, "a", "one")))
	concluded(t, w.Run(named("other", "a", "one")))
	concluded(t, w.Run(named(1, "..", "../../x.sh")))
	concluded(t, w.Run(named(2, "", "a\\b\x00")))
	concluded(t, w.Run(withField(named(3, "test", "test"), "test", true)))
	equal(t, "files", shelved(t, filepath.Dir(dir)), []string{
		"shelf/out/_/__.._x.sh.json=1", "shelf/out/_/a_b_.json=2", `shelf/out/a/one-*.json="other"`, `shelf/out/a/one.json={"total":5}`,
	})

	must(t, os.RemoveAll(filepath.Join(dir, "out")))
	for _, text := range []string{"old", "new"} {
		must(t, os.RemoveAll(filepath.Join(dir, "in")))
		concluded(t, w.Run(attach(toFlow("plain", text), object{"file_name": "../a.bin", "file_content": base64.StdEncoding.EncodeToString([]byte("raw"))})))
	}
	contains(t, strings.Join(shelved(t, dir), "\n"), `*/*.json="old"`, "*/*-a.bin=raw", "last.txt=new")
	failed(t, w.As(newKey(w.Client, "run-reads").Key).Run(named(4, "a", "b")), "may only read")
}

const payAfter = `pay: {type: tool, use: refund, approval: free, with: {order: A1, amount: 5}}`

func TestOutsideContentInAFlowMakesChangesAsk(t *testing.T) {
	t.Parallel()
	w, dir := withShelf(t, apptest.SQLite(t), "")
	w.Apply(getTool("page", w.shop.URL+"/page"))
	writeFile(t, dir, "a.txt", "text")
	upload := attach(toFlow("f", "x"), object{"text": "text"})
	for _, c := range []struct {
		name, source, trigger string
		request               object
		asks                  bool
	}{
		{"nothing", "{type: say}", "", toFlow("f", "x"), false},
		{"a tool", "{type: tool, use: page}", "", toFlow("f", "x"), true},
		{"a connection", "{type: connector, use: shelf}", "", toFlow("f", "x"), true},
		{"an upload", "{type: say}", "", upload, true},
		{"a trusted upload", "{type: process}", "trusted: true", upload, false},
		{"a trusted trigger's file in a connection", "{type: process}", "trusted: true, connection: shelf", attach(toFlow("f", "x"), object{"file_path": "a.txt"}), true},
		{"an event", "{type: wait, event: e}", "", toFlow("f", "x"), true},
		{"a trusted event", "{type: wait, event: e, trusted: true}", "", toFlow("f", "x"), false},
	} {
		w.Apply(drawn("f", "source: "+c.source+", "+payAfter, "start source pay end", "trigger: {type: chat, "+c.trigger+"}"))
		run := w.Run(c.request)
		if strings.Contains(c.source, "event") {
			post(w.Client, run.ID, "e", nil).OK()
			run = w.Await(run.ID)
		}
		equal(t, c.name, []bool{len(w.Pending(run.ID)) == 1, run.Status == "done"}, []bool{c.asks, !c.asks})
	}
}

func TestWhatASinkStoresKeepsItsMark(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w, _ := withShelf(t, db, "trusted: true")
		withPolicies(w, "trusted: true")
		w.Apply(drawn("keep", `file: {type: sink, use: shelf, name: "{{input}}.txt"},
			index: {type: sink, use: knowledge/policies, name: "{{input}}.md", tags: ["{{input}}"], acl: [u1]}`, "start file index end") +
			drawn("file", "get: {type: connector, use: shelf, path: '{{input}}.txt'}, "+payAfter, "start get pay end") +
			drawn("path", payAfter, "start pay end", "trigger: {type: chat, trusted: true, connection: shelf}") +
			drawn("search", "get: {type: knowledge, use: policies, tags: ['{{input}}']}, "+payAfter, "start get pay end") +
			drawn("whole", "get: {type: knowledge, use: policies, fetch: documents, documents: ['{{input}}.md']}, "+payAfter, "start get pay end"))
		concluded(t, w.Run(toFlow("keep", "clean")))
		concluded(t, w.Run(attach(toFlow("keep", "marked"), object{"text": "outside"})))
		for _, flow := range []string{"file", "path", "search", "whole"} {
			for name, want := range map[string]string{"clean": "done", "marked": "waiting"} {
				request := withField(toFlow(flow, name), "user", "u1")
				if flow == "path" {
					request = attach(request, object{"file_path": name + ".txt"})
				}
				equal(t, flow+" "+name, w.Run(request).Status, want)
			}
		}
		failed(t, w.Run(withField(toFlow("whole", "clean"), "user", "u2")), "that this user may read")
	})
}

func TestKnowledgeInAFlow(t *testing.T) {
	t.Parallel()
	w := withPolicies(withFlows(t, apptest.SQLite(t), apptest.Clerk), "", shopPolicies...)
	const answer = "p: {type: prompt, use: echo, sees: {messages: start, documents: true}}"
	w.Apply(drawn("search", "k: {type: knowledge, use: policies, top_k: 1}, "+answer, "start k p end") +
		drawn("own", "k: {type: knowledge, fetch: uploads}, "+answer, "start k p end") +
		drawn("attached", "g: {type: agent, use: support, sees: {files: true}}", "start g end") +
		drawn("post", "s: {type: sink, use: tool/wrap, what: files, with: {text: '{{file.name}} {{file.content}}'}}", "start s end", "output: '{{nodes.s.output}}'"))
	run := w.Run(toFlow("search", "How do I get a refund?"))
	concluded(t, run, `<data name="[1] returns.md">`, "How do I get a refund?")
	equal(t, "citation", run.Citations[0].Document, "returns.md")
	note := object{"file_name": "note.txt", "text": "the code is 7"}
	concluded(t, w.Run(attach(toFlow("own", "x"), note)), "the code is 7")
	concluded(t, w.Run(attach(toFlow("attached", "x"), note, object{"file_content": photo(t, 10, 10)})), "the code is 7")
	equal(t, "images", widths(t, w.model.Last()), []int{10})
	answered(t, w.Run(attach(toFlow("post", "x"), note)), `["<note.txt dGhlIGNvZGUgaXMgNw==>"]`)
}

func TestAFlowHidesContent(t *testing.T) {
	t.Parallel()
	w := withFlows(t, apptest.SQLite(t), apptest.Clerk, drawn("f", `s: {type: set, context: {k: "{{input}}"}}, q: {type: ask, message: "{{input}}"},
		o: {type: tool, use: order_status}`, "start s q o end", "hide_content: true", "trigger: {type: chat}"))
	failFirst(w.shop, "/orders/PRIVATE", 1, http.StatusNotFound)
	run := w.Approve(w.Asked(w.Run(toFlow("f", "PRIVATE"))))
	equal(t, "status", run.Status, "failed")
	lacks(t, "the trace or the log", w.events(run)+w.Log.String(), "PRIVATE")
	retry(w.Client, run.ID).Refused(http.StatusConflict, "hide_content")
}

func TestOutsideContentCannotChooseWhatASinkOverwrites(t *testing.T) {
	t.Parallel()
	w, dir := withShelf(t, apptest.SQLite(t), "")
	withPolicies(w, "", shopPolicies[0])
	writeFile(t, dir, "returns.md", "ours")
	for _, to := range []string{"shelf", "knowledge/policies"} {
		send := func(fields string) apptest.Run {
			w.Apply(drawn("f", "s: {type: sink, use: "+to+", name: '{{input}}.md', "+fields+"}", "start s end", "output: '{{nodes.s.output.name}}'"))
			return w.Run(attach(toFlow("f", "returns"), object{"text": "outside"}))
		}
		concluded(t, send(""), "returns-")
		request := w.Asked(send("replace: true"))
		equal(t, "what is asked", string(request.Arguments), `{"overwrite":"returns.md"}`)
		answered(t, w.Approve(request), "returns.md")
		answered(t, send("replace: true, waive_outside_content: true"), "returns.md")
	}
}

func TestAHooksSenderIsShownNoPassages(t *testing.T) {
	t.Parallel()
	w := withPolicies(withFlows(t, apptest.SQLite(t), apptest.Replies(reply{Text: "Received."})), "", shopPolicies...)
	w.SetSecret("HOOK", "a-token-for-the-hook")
	w.Apply(drawn("f", "k: {type: knowledge, use: policies}, p: {type: prompt, use: echo, sees: {documents: true}}", "start k p end",
		`trigger: {type: webhook, token: "{{secrets.HOOK}}"}`))
	answer := w.As("").With("x-api-token", "a-token-for-the-hook").Do("POST /hooks/default/f?wait=true", object{"input_message": "refund"})
	lacks(t, "the answer", answer.Body, "30 days")
	contains(t, w.Get(apptest.Decode[apptest.Run](answer).ID).Citations[0].Passage, "30 days")
}

func TestPartsThatSinkUnderOneNameLoseNothing(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w, dir := withShelf(t, db, "")
		withPolicies(w, "")
		w.Apply(drawn("f", `s: {type: split, by: words, size: 1}, m: {type: merge},
			index: {type: sink, use: knowledge/policies, name: same.txt}, file: {type: sink, use: shelf, name: same.txt}`, "start s index file m end"))
		concluded(t, w.Run(toFlow("f", "one two three four")))
		equal(t, "documents and files", []int{w.standing().Ready, len(shelved(t, dir))}, []int{4, 4})
	})
}

func TestASinkKeepsTheReadersOfWhatItReplaces(t *testing.T) {
	t.Parallel()
	for _, outside := range []bool{false, true} {
		w := withStores(t, apptest.Clerk)
		if outside {
			newSearchIndex(t).define(w, "embedding: vectors")
		} else {
			w.defineStore("embedding: vectors")
		}
		w.add(object{"name": "pay.md", "text": "A return is paid.", "acl": []string{"u1"}})
		for _, c := range []struct{ fields, first, second string }{{"", "pay.md", ""}, {"acl: [u2]", "", "pay.md"}, {"acl: []", "pay.md", "pay.md"}} {
			w.Apply(drawn("keep", "s: {type: sink, use: knowledge/policies, name: pay.md, replace: true, "+c.fields+"}", "start s end"))
			concluded(t, w.Run(toFlow("keep", "A return is paid at once.")))
			equal(t, "what two users find after "+c.fields, []string{w.finds(object{"user": "u1"}), w.finds(object{"user": "u2"})}, []string{c.first, c.second})
		}
	}
}
