package openaichat

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// dripping returns a client whose server sends a piece every second, and then keeps the
// connection open.
func dripping(pieces ...string) Client {
	return inMemory(func(r *http.Request) io.Reader {
		body, w := io.Pipe()
		context.AfterFunc(r.Context(), func() { w.CloseWithError(r.Context().Err()) })
		go func() {
			for _, p := range pieces {
				select {
				case <-time.After(time.Second):
					_, _ = io.WriteString(w, p)
				case <-r.Context().Done():
				}
			}
		}()
		return body
	})
}

func TestPatience(t *testing.T) {
	const patience = 2500 * time.Millisecond
	a, thought := texts("a"), deltas(`"reasoning":"a"`)
	tests := []struct {
		name     string
		pieces   []string
		listener time.Duration
		stalls   bool
		took     time.Duration
	}{
		{"silence", nil, 0, true, patience},
		{"whitespace", []string{"\n", " ", "\n", " "}, 0, true, patience},
		{"comments", []string{a, ": wait\n\n", ": wait\n\n", ": wait\n\n"}, 0, true, time.Second + patience},
		{"empty deltas", []string{a, texts(""), texts(""), texts("")}, 0, true, time.Second + patience},
		{"half a body", []string{`{"choices"`, ":", "[", "{"}, 0, true, 4*time.Second + patience},
		{"steady", []string{thought, thought, thought, a, stop + done}, 0, false, 5*time.Second + wire.DrainGrace},
		{"slow listener", []string{a, stop + done}, time.Minute, false, 61*time.Second + wire.DrainGrace},
		{"finished, but no [DONE]", []string{a + stop}, 0, false, time.Second + patience},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				req := model.Request{Patience: patience, OnText: func(string) { time.Sleep(tt.listener) }}
				reply, err := dripping(tt.pieces...).Generate(t.Context(), req)
				if tt.stalls {
					modeltest.WantFailure(t, err, model.Stalled, "2.5s")
				} else if err != nil || reply.Message.Text != "a" {
					t.Errorf("got %q, %v", reply.Message.Text, err)
				}
				if took := time.Since(start); took != tt.took {
					t.Errorf("took %v on the fake clock, want %v", took, tt.took)
				}
			})
		})
	}
}

func TestNoResponseStalls(t *testing.T) {
	c := serve(t, func(_ http.ResponseWriter, r *http.Request) { hang(r) })
	_, err := c.Generate(t.Context(), model.Request{Patience: 20 * time.Millisecond})
	modeltest.WantFailure(t, err, model.Stalled, "20ms")
}

func TestConnectionLeftOpenAfterDone(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		send(w, texts("a")+stop+done)
		hang(r)
	})
	if got := listen(t, c).Message.Text; got != "a" {
		t.Errorf("got %q", got)
	}
}

func TestConnectionIsReused(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		send(w, texts(r.RemoteAddr)+stop+done)
		time.Sleep(time.Millisecond) // so that the body ends in a later read
	})
	const turns = 10
	connections := map[string]bool{}
	for range turns {
		connections[listen(t, c).Message.Text] = true
	}
	// A busy machine may miss the grace now and then.
	if len(connections) > turns/2 {
		t.Errorf("%d turns took %d connections", turns, len(connections))
	}
}

// BenchmarkStream measures a whole call, apart from the network.
func BenchmarkStream(b *testing.B) {
	const chunks = 51
	var body strings.Builder
	for i := range chunks - 1 {
		body.WriteString(modeltest.Events(`{"id":"chatcmpl-1","created":1700000000,"model":"m",` +
			`"object":"chat.completion.chunk","choices":[{"index":0,"delta":{"content":" word` + modeltest.JSON(i) +
			`"},"finish_reason":null}]}`))
	}
	c := answering(body.String() + stop + done)
	req := model.Request{
		System:   "Answer briefly.",
		Messages: []model.Message{{Role: model.User, Text: "Where is my order?"}},
		OnText:   func(string) {},
		Patience: time.Minute,
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := c.Generate(b.Context(), req); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*chunks), "ns/chunk")
}
