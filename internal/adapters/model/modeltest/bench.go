package modeltest

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"beadle/internal/contracts/model"
)

// Bench times a provider against a replay on the loopback interface, whose own time is included.
// "turn" is a whole answer after two tool calls, and "stream" gives the time for each chunk.
func Bench(b *testing.B, d Dialect) {
	req := model.Request{
		System: "Answer briefly.", Tools: Tools, Continues: true, Patience: patience,
		Messages: append([]model.Message{Question, {Role: model.Assistant, Calls: calls}}, results...),
	}
	run := func(b *testing.B, words int) {
		r := d.Write(Answer{Pieces: slices.Repeat([]string{" word"}, words), Usage: Hello.Usage}, req.OnText != nil)
		s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
			_, _ = io.Copy(io.Discard, in.Body)
			maps.Copy(w.Header(), r.Header)
			_, _ = io.WriteString(w, r.Body)
		}))
		defer s.Close()
		p := d.Define(b, s.Client(), map[string]any{"base_url": s.URL})
		b.ReportAllocs()
		for b.Loop() {
			if _, err := p.Generate(b.Context(), Fill, req); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.Run("turn", func(b *testing.B) { run(b, 50) })
	b.Run("stream", func(b *testing.B) {
		const chunks = 500
		req.OnText = func(string) {}
		run(b, chunks)
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*chunks), "ns/chunk")
	})
}
