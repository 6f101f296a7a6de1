package apptest

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// The usage that a scripted model reports for each reply.
const (
	InputTokens  = 100
	OutputTokens = 20
)

// Model is a server that follows a script and records its requests. A benchmark that wants no
// record can serve the [Script] itself.
type Model struct {
	// URL is its base_url. It answers at any path, and so serves as an HTTP proxy too.
	URL string

	t        testing.TB
	requests record[Request]
}

// NewModel starts a model.
func NewModel(t testing.TB, script Script) *Model {
	m := &Model{t: t}
	m.URL = serve(t, Script(func(r Request) Reply {
		m.requests.add(r)
		return script(r)
	})) + "/v1"
	return m
}

// Requests returns all requests so far, in order of arrival.
func (m *Model) Requests() []Request { return m.requests.all() }

// Last returns the latest request.
func (m *Model) Last() Request {
	m.t.Helper()
	all := m.Requests()
	if len(all) == 0 {
		m.t.Fatal("the model was never asked")
	}
	return all[len(all)-1]
}

func serve(t testing.TB, handler http.Handler) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// ServeHTTP answers in OpenAI's chat dialect, with a stream if one is asked for.
func (s Script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	req := Request{Header: r.Header, Arrived: time.Now()}
	body, _ := io.ReadAll(r.Body) // to its end, or a hang-up would go unnoticed
	req.Body = string(body)
	if err := json.Unmarshal(body, &req); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply := s(req)
	reply.Hold.pass(r.Context())
	w.Header().Set("Content-Type", "application/json")
	switch {
	case reply.Status != 0:
		if reply.RetryAfter != "" {
			w.Header().Set("Retry-After", reply.RetryAfter)
		}
		w.WriteHeader(reply.Status)
		fmt.Fprint(w, encode(JSON{"error": JSON{"message": reply.Text}}))
	case req.Stream:
		reply.stream(w, r)
	default:
		doc := reply.last("message", JSON{"role": "assistant", "content": reply.Text, "tool_calls": reply.calls()})
		if reply.Break {
			flush(w, doc[:len(doc)/2])
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, doc)
	}
}

func (reply Reply) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	delta := func(d JSON) { flush(w, "data: "+encode(JSON{"choices": []JSON{{"delta": d}}})+"\n\n") }
	for i, word := range strings.SplitAfter(reply.Text, " ") {
		if delta(JSON{"content": word}); i == 0 {
			reply.HoldMidway.pass(r.Context())
		}
	}
	for _, call := range reply.calls() {
		delta(JSON{"tool_calls": []JSON{call}})
	}
	if reply.Break {
		panic(http.ErrAbortHandler)
	}
	fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", reply.last("delta", JSON{}))
}

func (reply Reply) calls() (calls []JSON) {
	for i, call := range reply.Calls {
		calls = append(calls, JSON{"index": i, "id": "call_" + rand.Text(), "type": "function", "function": call})
	}
	return calls
}

// last is the document that ends a reply: all of a whole one, or the last chunk of a stream.
func (reply Reply) last(field string, message JSON) string {
	finish := "stop"
	if len(reply.Calls) > 0 {
		finish = "tool_calls"
	}
	doc := JSON{"choices": []JSON{{field: message, "finish_reason": cmp.Or(reply.Finish, finish)}}}
	if !reply.NoUsage {
		doc["usage"] = JSON{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens}
	}
	return encode(doc)
}

func flush(w http.ResponseWriter, text string) {
	fmt.Fprint(w, text)
	_ = http.NewResponseController(w).Flush()
}
