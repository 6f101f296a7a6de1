package openaichat

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

const (
	done = "data: [DONE]\n\n"
	stop = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\n"
)

// deltas makes a frame of each list of delta fields.
func deltas(fields ...string) string {
	var b strings.Builder
	for _, f := range fields {
		b.WriteString(modeltest.Events(`{"choices":[{"index":0,"delta":{` + f + `},"finish_reason":null}]}`))
	}
	return b.String()
}

// texts makes a frame of each piece of content.
func texts(pieces ...string) string {
	var b strings.Builder
	for _, p := range pieces {
		b.WriteString(deltas(`"content":` + modeltest.JSON(p)))
	}
	return b.String()
}

func finish(reason string) string {
	return modeltest.Events(`{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`)
}

// whole makes an unstreamed answer of a message's fields.
func whole(fields string) string {
	return `{"choices":[{"message":{` + fields + `},"finish_reason":"stop"}]}`
}

// serve returns a client of a loopback server.
func serve(t *testing.T, h http.HandlerFunc) Client {
	t.Helper()
	s := httptest.NewServer(h)
	t.Cleanup(s.Close)
	return Client{HTTP: s.Client(), BaseURL: s.URL + "/v1", Model: "m"}
}

// send writes s to the client at once.
func send(w http.ResponseWriter, s string) {
	_, _ = io.WriteString(w, s)
	_ = http.NewResponseController(w).Flush()
}

// hang keeps a response open until the client leaves.
func hang(r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

// inMemory returns a client that reaches no network, and is answered with what respond returns.
func inMemory(respond func(*http.Request) io.Reader) Client {
	f := func(r *http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(respond(r))}, nil
	}
	return Client{HTTP: modeltest.Transport(f).Client(), BaseURL: "http://model.test/v1", Model: "m"}
}

func answering(body string) Client {
	return inMemory(func(*http.Request) io.Reader { return strings.NewReader(body) })
}

// listen streams an answer that must succeed, and checks that its pieces add up to its text.
func listen(t modeltest.Reporter, c Client) model.Reply {
	t.Helper()
	var heard strings.Builder
	req := model.Request{OnText: func(s string) { heard.WriteString(cmp.Or(s, "(an empty piece)")) }}
	reply, err := c.Generate(context.Background(), req)
	if err != nil {
		t.Fatalf("Generate: %v", err)
	}
	if heard.String() != reply.Message.Text {
		t.Errorf("heard %q, but the text is %q", heard.String(), reply.Message.Text)
	}
	return reply
}
