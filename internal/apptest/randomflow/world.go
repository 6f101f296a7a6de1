package randomflow

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"beadle/internal/apptest"
)

// World is the model and the service that one run of a flow calls. It answers after a random delay.
type World struct {
	// Definitions are all that a flow of this package refers to.
	Definitions string

	expected map[string]*Call
	arriving func(n int)

	mu       sync.Mutex
	delays   *rand.Rand
	requests []Request
	times    map[string]int
}

// Request is a call as it arrived.
type Request struct {
	Question string
	// Key is a change's idempotency key.
	Key     string
	Arrived time.Time
}

const definitions = `{kind: model, name: main, provider: openai-compatible, base_url: "%[1]s/v1", model: scripted}
---
{kind: prompt, name: ask, model: main, text: "{{input}}"}
---
{kind: agent, name: together, model: main, parallel_tool_calls: true}
---
{kind: agent, name: in_turn, model: main, parallel_tool_calls: false}
---
{kind: tool, name: read, type: steps, trusted: true, inputs: {q: {type: string}}, output: "{{steps.send.body.answer}}",
  steps: [{name: send, type: http, method: POST, read_only: true, url: "%[1]s/tool", json: {q: "{{inputs.q}}"}}]}
---
{kind: tool, name: change, type: steps, trusted: true, inputs: {q: {type: string}}, output: "{{steps.send.body.answer}}",
  steps: [{name: send, type: http, method: POST, url: "%[1]s/tool", json: {q: "{{inputs.q}}"}}]}
---
`

// NewWorld starts a world. Arriving is called with the number of each request, from 1, before that is answered.
func NewWorld(t testing.TB, seed uint64, expected map[string]*Call, arriving func(n int)) *World {
	w := &World{expected: expected, arriving: arriving, delays: rand.New(rand.NewPCG(seed, 1)), times: map[string]int{}}
	routes := http.NewServeMux()
	routes.HandleFunc("/tool", w.serveTool)
	routes.Handle("/v1/", apptest.Script(func(r apptest.Request) apptest.Reply {
		question, reply := follow(r)
		w.receive(question, "")
		return reply
	}))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	w.Definitions = fmt.Sprintf(definitions, server.URL)
	return w
}

func (w *World) serveTool(out http.ResponseWriter, r *http.Request) {
	var body struct{ Q string }
	if json.NewDecoder(r.Body).Decode(&body) != nil || !w.receive(body.Q, r.Header.Get("Idempotency-Key")) {
		http.Error(out, "not now", http.StatusConflict)
		return
	}
	out.Header().Set("Content-Type", "application/json")
	fmt.Fprint(out, encode(object{"answer": Answer(body.Q)}))
}

// receive records a request, and reports whether it is to succeed.
func (w *World) receive(question, key string) bool {
	w.mu.Lock()
	w.requests = append(w.requests, Request{question, key, time.Now()})
	w.times[question]++
	n, times, delay := len(w.requests), w.times[question], time.Duration(max(0, w.delays.IntN(6000)-3000))*time.Microsecond
	w.mu.Unlock()
	w.arriving(n)
	time.Sleep(delay)
	c := w.expected[Answer(question)]
	return c == nil || times > c.Failures
}

// Requests returns all so far, in order of arrival.
func (w *World) Requests() []Request {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.requests)
}
