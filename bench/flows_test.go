package bench

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/apptest"
)

const (
	chainLength = 10
	partsAtOnce = 8
)

// Each sort of node adds a full stop to its input: by itself, which shows the engine's cost alone, or by asking a model.
var flowNodes = []struct{ name, yaml string }{
	{"transform", `{type: set, input: "{{input}}."}`},
	{"model", `{type: prompt, use: ask}`},
}

func serveFullStops(b *testing.B) (modelURL string) {
	return serve(b, apptest.Script(func(r apptest.Request) apptest.Reply { return apptest.Reply{Text: r.Said("user")[0] + "."} }))
}

// flowDefinitions has a chain and a split for each sort of node. They name their output, so that no model is asked to
// stream, as none is by the peers.
func flowDefinitions(modelURL string) string {
	var yaml strings.Builder
	fmt.Fprintf(&yaml, `{kind: model, name: main, provider: openai-compatible, base_url: %q, model: scripted}
---
{kind: prompt, name: ask, model: main, text: "{{input}}"}`, modelURL)
	for _, node := range flowNodes {
		var nodes, edges []string
		last := "start"
		for i := range chainLength {
			name := fmt.Sprint("n", i)
			nodes, edges, last = append(nodes, name+": "+node.yaml), append(edges, "{from: "+last+", to: "+name+"}"), name
		}
		fmt.Fprintf(&yaml, `
---
{kind: flow, name: chain_%[1]s, output: "{{input}}", nodes: {%[3]s}, edges: [%[4]s, {from: %[5]s, to: end}]}
---
{kind: flow, name: split_%[1]s, output: "{{input}}",
  nodes: {words: {type: split, by: words, size: 1, parallel: %[6]d}, part: %[2]s, merge: {type: merge}},
  edges: [{from: start, to: words}, {from: words, to: part}, {from: part, to: merge}, {from: merge, to: end}]}`,
			node.name, node.yaml, strings.Join(nodes, ", "), strings.Join(edges, ", "), last, partsAtOnce)
	}
	return yaml.String()
}

// flowJob is a run, and its right output.
type flowJob struct{ target, input, output string }

func chainJob(node string) flowJob {
	return flowJob{"flow/chain_" + node, "go", "go" + strings.Repeat(".", chainLength)}
}

func splitJob(node string, parts int) flowJob {
	words := make([]string, parts)
	for i := range words {
		words[i] = fmt.Sprint("word", i)
	}
	return flowJob{"flow/split_" + node, strings.Join(words, " "), strings.Join(words, ".\n\n") + "."}
}

// on returns a function that has so many clients each make so many runs, one after another.
func (j flowJob) on(b *testing.B, server *apptest.Client, clients, runs int) func(int) {
	return func(int) {
		var all sync.WaitGroup
		for range clients {
			all.Go(func() {
				for range runs {
					resp, err := server.Send("POST /api/v1/runs", apptest.JSON{"target": j.target, "input": j.input})
					if err != nil || gjson.Get(resp.Body, "output").Str != j.output {
						b.Errorf("%s gave the wrong output: %v %.500s", j.target, err, resp.Body)
					}
				}
			})
		}
		if all.Wait(); b.Failed() {
			b.FailNow()
		}
	}
}

// warmMedians is [medianMillis] after half as many rounds again, in which compilers and pools warm up.
func warmMedians(rounds int, calls ...func(int)) []float64 {
	medianMillis(rounds/2, calls...)
	return medianMillis(rounds, calls...)
}

// BenchmarkFlowsBesideLangGraph compares Beadle with the faster of LangGraph's two versions, all on SQLite.
//
// Each of the three is a server of its own, Beadle's being the real binary, and gets the same requests over HTTP from
// the same client. They do the same work in each node, call the same instant model, run as many parts at once, and
// must give the same output. They take turns, so that a busy moment falls on all, and the medians count.
//
// The peers follow LangGraph's guides: a sequence, and Send with a reducer. All three keep their defaults for
// durability, and those differ. LangGraph stores a checkpoint for each node while the next one runs; in Python each
// commit is synced to disk, and in JavaScript none is. Beadle syncs before each outside call and before it answers,
// so nodes that only compute share a commit.
func BenchmarkFlowsBesideLangGraph(b *testing.B) {
	modelURL := serveFullStops(b)
	python, js := startLangGraph(b, modelURL)
	ours := apptest.Spawn(b, apptest.SQLite(b))
	ours.Apply(flowDefinitions(modelURL))
	for _, node := range flowNodes {
		for _, c := range []struct {
			name                  string
			job                   flowJob
			clients, runs, rounds int
		}{
			{"chain", chainJob(node.name), 1, 10, 21},
			{"chain-64-at-once", chainJob(node.name), 64, 2, 5},
			{"split", splitJob(node.name, 1000), 1, 1, 5},
		} {
			b.Run(c.name+"/"+node.name, func(b *testing.B) {
				on := func(server *apptest.Client) func(int) { return c.job.on(b, server, c.clients, c.runs) }
				times := warmMedians(c.rounds, on(ours.Client), on(python), on(js))
				report := ""
				for i, unit := range []string{"ms/run", "python-ms/run", "js-ms/run"} {
					each := times[i] / float64(c.clients*c.runs)
					b.ReportMetric(each, unit)
					report += fmt.Sprintf("%.2f %s  ", each, unit)
				}
				if atLeast(b, "langgraph/beadle", min(times[1], times[2])/times[0], 10); b.Failed() {
					b.Log(report) // a benchmark that fails reports no figures
				}
			})
		}
	}
}

// BenchmarkLargeSplit checks that ten times the parts take about ten times as long.
func BenchmarkLargeSplit(b *testing.B) {
	eachDatabase(b, func(b *testing.B, db apptest.Database) {
		server := apptest.Spawn(b, db)
		server.Apply(flowDefinitions(serveFullStops(b)))
		for _, node := range flowNodes {
			b.Run(node.name, func(b *testing.B) {
				tenfold(b, func(parts int) func(int) { return splitJob(node.name, parts).on(b, server.Client, 1, 1) })
			})
		}
	})
}

// BenchmarkLongLoop checks the same of a loop's rounds, each of which reads what the rounds before it did.
func BenchmarkLongLoop(b *testing.B) {
	server := apptest.Spawn(b, apptest.SQLite(b))
	on := func(rounds int) func(int) {
		server.Apply(fmt.Sprintf(`{kind: flow, name: loop_%[1]d,
  nodes: {read: {type: set, scratchpad: {last: "{{scratchpad.last}}"}}, give: {type: merge}},
  edges: [{from: start, to: read}, {from: read, to: give}, {from: give, to: read, max: %[1]d}, {from: give, to: end}]}`, rounds))
		return flowJob{fmt.Sprint("flow/loop_", rounds), "go", "go"}.on(b, server.Client, 1, 1)
	}
	tenfold(b, on)
}

// tenfold compares the work that on returns for 10,000 with that for 1,000.
func tenfold(b *testing.B, on func(size int) func(int)) {
	times := warmMedians(5, on(1000), on(10_000))
	b.ReportMetric(times[0], "small-ms")
	b.ReportMetric(times[1], "large-ms")
	atMost(b, "large/small", times[1]/times[0], 13)
}
