package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"beadle/internal/apptest"
	"beadle/internal/contracts/retriever/retrievertest"
)

// docPage is a page of the manual in a reader's hands: a folder, a server in it, and the blocks that are yet to be run.
type docPage struct {
	world
	detours
	t      *testing.T
	blocks []apptest.Snippet
	dir    string
	server *apptest.Process
	// env is the server's and the terminal's, and typed is what the reader types to each command.
	env   []string
	typed string
	// embedder stands in for the built-in models, which would be downloaded.
	embedder string
	secrets  map[string]bool
	// defined has when each of the page's definitions was read, until it is seen to work.
	defined map[string]time.Time
}

func openPage(t *testing.T, blocks []apptest.Snippet) *docPage {
	p := &docPage{t: t, blocks: blocks, dir: t.TempDir(), secrets: map[string]bool{}, defined: map[string]time.Time{}}
	p.shop, p.embedder = apptest.NewShop(t), standIn(t, embedsAndRanks)
	p.detours = detours{vendors: map[string]string{}, known: map[string]bool{}, anywhere: p.shop.URL}
	must(t, os.Rename(apptest.SQLite(t).Dir, filepath.Join(p.dir, ".beadle")))
	p.write("srv/.keep", "")
	for _, opener := range []string{"xdg-open", "open"} {
		p.write("bin/"+opener, "#!/bin/sh\necho \"$1\" >opening && mv opening opened\n")
	}
	p.swap("/srv/", p.dir+"/srv/", "=…", "="+apptest.ServiceKey, "0.0.0.0:7400", "127.0.0.1:0")
	p.env = append(deadEnd(t), "BEADLE_LISTEN=127.0.0.1:0", "BEADLE_ALLOW_NET=127.0.0.1", "BEADLE_ALLOW_DIR="+p.dir+"/srv",
		"BEADLE_MODELS="+p.dir+"/models", "BEADLE_ADMIN_KEY="+apptest.AdminKey, "BEADLE_METRICS_KEY="+scrapersKey)
	p.server = apptest.NewProcess(t, apptest.Database{})
	p.server.Dir, p.Node = p.dir, &apptest.Node{Client: p.server.Client}
	p.serve("beadle serve")
	p.Apply(p.embedding("vectors") + p.embedding("ranker") + p.settings(""))
	return p
}

func embedsAndRanks(r *http.Request, body gjson.Result) (int, any) {
	var data []object
	for i, text := range body.Get("input").Array() {
		data = append(data, object{"index": i, "embedding": retrievertest.Embed(text.Str)})
	}
	if !strings.HasSuffix(r.URL.Path, "/rerank") {
		return http.StatusOK, object{"data": data}
	}
	for i, text := range body.Get("documents").Array() {
		data = append(data, object{"index": i, "relevance_score": retrievertest.Dot(retrievertest.Embed(body.Get("query").Str), retrievertest.Embed(text.Str))})
	}
	return http.StatusOK, object{"results": data}
}

func (p *docPage) embedding(name string) string {
	return fmt.Sprintf("{kind: model, name: %s, provider: openai-compatible, base_url: %q, model: words}\n---\n", name, p.embedder)
}

func (*docPage) settings(moreModels string) string {
	return "{kind: settings, name: project, models: {embedding: vectors, reranker: ranker, " + moreModels + "}}"
}

// given publishes what most pages take for granted: the tutorial's model, tools and agent. More of that follows them.
func (p *docPage) given(script apptest.Script, more ...string) {
	p.t.Helper()
	p.model = apptest.NewModel(p.t, script)
	p.Apply(strings.Join(append([]string{strings.Replace(p.support(), "[order_status]", "[order_status, refund]", 1), fmt.Sprintf(
		`{kind: tool, name: refund, type: steps, description: Refund., trusted: true, inputs: {order: {type: string}, amount: {type: number}}, output: Refunded.,
		  steps: [{name: post, type: http, method: POST, url: "%s/refunds", json: {order: "{{inputs.order}}", amount: "{{inputs.amount}}"}}]}`, p.shop.URL,
	)}, more...), "\n---\n"))
}

var (
	definedName   = regexp.MustCompile(`(?m)^kind: (\w+)\nname: ([\w-]+)`)
	definitionRef = regexp.MustCompile(`^\w+/[\w-]+`)
	secretName    = regexp.MustCompile(`\{\{secrets\.(\w+)`)
)

// take returns the first block that is left with a phrase in it, with its addresses changed for stand-ins'.
func (p *docPage) take(phrase string) string {
	p.t.Helper()
	i := slices.IndexFunc(p.blocks, func(s apptest.Snippet) bool { return strings.Contains(s.Text, phrase) })
	if i < 0 {
		p.t.Fatalf("no block is left with %q", phrase)
	}
	text := p.blocks[i].Text
	p.blocks = slices.Delete(p.blocks, i, i+1)
	names := definedName.FindAllStringSubmatch(text, -1)
	if len(names) != strings.Count(text, "kind: ") {
		p.t.Fatalf("begin each definition with a line for its kind and one for its name:\n%s", text)
	}
	for _, m := range names {
		p.haveRun(m[1] + "/" + m[2]) // which this replaces
		p.defined[m[1]+"/"+m[2]] = time.Now().Truncate(time.Millisecond)
	}
	return p.divert(p.t, text)
}

// apply publishes blocks together. A secret that has not been set gets the stand-ins' key.
func (p *docPage) apply(phrases ...string) {
	p.t.Helper()
	var all []string
	for _, phrase := range phrases {
		all = append(all, p.take(phrase))
	}
	yaml := strings.Join(all, "---\n")
	for _, m := range secretName.FindAllStringSubmatch(yaml, -1) {
		if !p.secrets[m[1]] {
			p.secret(m[1], apptest.ServiceKey)
		}
	}
	p.Apply(yaml)
}

func (p *docPage) secret(name, value string) {
	p.SetSecret(name, value)
	p.secrets[name] = true
}

func (p *docPage) save(name, phrase string) { p.write(name, p.take(phrase)) }

func (p *docPage) write(name, text string) {
	path := filepath.Join(p.dir, name)
	must(p.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(p.t, os.WriteFile(path, []byte(text), 0o700)) // some are programs
}

// sh runs a block of commands, which must succeed and print the phrases.
func (p *docPage) sh(phrase string, printed ...string) string {
	p.t.Helper()
	server, terminal := serverAndTerminal(p.take(phrase))
	if server != "" {
		p.serve(server)
	}
	out := p.shell(terminal)
	contains(p.t, out, printed...)
	return out
}

// serverAndTerminal cuts commands after the one that starts a server, since the rest need another terminal.
func serverAndTerminal(commands string) (server, terminal string) {
	server = regexp.MustCompile(`(?s)^.*beadle serve(?:\\\n|[^\n])*`).FindString(commands)
	return server, commands[len(server):]
}

func (p *docPage) shell(commands string) string {
	p.t.Helper()
	start := "exec 2>&1\n"
	if p.typed != "" {
		p.write("typed", p.typed)
		start += `beadle() { command beadle "$@" <typed; }` + "\n"
	}
	out := apptest.Command{Dir: p.dir, Env: p.env}.Shell(p.t, start+commands)
	if p.typed = ""; out.Code != 0 {
		p.t.Fatalf("these commands exited with %d:\n%s\n%s", out.Code, commands, out.Out)
	}
	return out.Out
}

// serve replaces the server with the one that the commands start.
func (p *docPage) serve(commands string) {
	p.t.Helper()
	p.stop()
	p.server.Env, p.server.Script = p.env, "PATH=$PWD/bin:$PATH\n"+strings.Replace(commands, "beadle serve", "exec beadle serve", 1)
	p.server.Start()
	p.swap("http://127.0.0.1:7400", p.URL)
}

func (p *docPage) stop() {
	if p.URL != "" {
		p.server.Kill()
		p.URL = ""
	}
}

// run starts a target, with pairs of more fields for the request.
func (p *docPage) run(target string, input any, more ...any) apptest.Run {
	p.t.Helper()
	request := object{"target": target, "input": input}
	for pair := range slices.Chunk(more, 2) {
		request[pair[0].(string)] = pair[1]
	}
	return p.Run(request)
}

// call has an agent whose model is [apptest.Obedient] call a tool.
func (p *docPage) call(agent, tool, arguments string, more ...any) apptest.Run {
	p.t.Helper()
	return p.run("agent/"+agent, apptest.Instruction(tool, arguments), more...)
}

// answer has the shop give a body at a path.
func (p *docPage) answer(path, body string) {
	p.shop.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", http.DetectContentType([]byte(body)))
		if gjson.Valid(body) {
			w.Header().Set("Content-Type", "application/json")
		}
		fmt.Fprint(w, body)
	})
}

// visit waits for a request to the shop at a path, and returns the latest.
func (p *docPage) visit(path string) (last apptest.Visit) {
	p.t.Helper()
	apptest.Eventually(p.t, "a request for "+path, func() bool { return p.shop.Count(path) > 0 })
	for _, v := range p.shop.Visits() {
		if v.Path == path {
			last = v
		}
	}
	return last
}

// shows checks that a block of JSON is the output of a run. An ellipsis in it stands for any text.
func (p *docPage) shows(phrase string, run apptest.Run) {
	p.t.Helper()
	concluded(p.t, run)
	printedAs(p.t, gjson.Get(run.Text(), "@ugly").Raw, gjson.Get(p.take(phrase), "@ugly").Raw)
}

// printedAs checks that the lines that a page shows were printed in that order. An ellipsis stands for any text.
func printedAs(t *testing.T, printed, shown string) {
	t.Helper()
	lines := strings.NewReplacer("…", ".*", "\n", `\n(?:.*\n)*?\s*`).Replace(regexp.QuoteMeta(strings.TrimSpace(shown)))
	if !regexp.MustCompile(`(?m)^\s*` + lines).MatchString(printed) {
		t.Errorf("the page shows:\n%s\nbut it was:\n%s", shown, printed)
	}
}

// worked notes definitions that the walk has seen at work, and that no trace names.
func (p *docPage) worked(refs ...string) {
	for _, ref := range refs {
		delete(p.defined, ref)
	}
}

// haveRun checks that each of these definitions, if it is the page's, has done a step since it was read.
// What cannot be run by itself, such as a persona or a connection, counts once what uses it has.
func (p *docPage) haveRun(refs ...string) {
	p.t.Helper()
	refs = slices.DeleteFunc(refs, func(ref string) bool { return p.defined[ref].IsZero() })
	if len(refs) == 0 {
		return
	}
	latest := map[string]time.Time{}
	var note func(source string, at time.Time)
	note = func(source string, at time.Time) {
		ref := definitionRef.FindString(source)
		if ref == "" || !at.After(latest[ref]) {
			return
		}
		latest[ref] = at
		for _, used := range gjson.Get(p.Do("GET /api/v1/definitions/"+ref, nil).Body, "uses").Array() {
			if kind, _, _ := strings.Cut(used.Str, "/"); !slices.Contains([]string{"agent", "prompt", "tool", "flow"}, kind) {
				note(used.Str, at)
			}
		}
	}
	for _, run := range slices.Concat(p.Runs(), apptest.All[apptest.Run](p.Client, "/api/v1/runs?target=eval&test=true")) {
		for _, step := range slices.Backward(p.Watch(run.ID).Rest().Steps()) {
			if run.Status == "done" {
				note(run.Target, step.Ended)
			}
			if step.Status == "done" && step.Kind != "start" {
				note(step.Source, step.Ended)
			}
		}
	}
	for _, ref := range refs {
		if latest[ref].Before(p.defined[ref]) {
			p.t.Errorf("the page defines %s, and nothing ran it", ref)
		}
	}
	p.worked(refs...)
}

func (p *docPage) read(name string) string {
	p.t.Helper()
	return string(must2(os.ReadFile(filepath.Join(p.dir, name)))(p.t))
}
