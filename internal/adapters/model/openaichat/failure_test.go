package openaichat

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

func TestFailures(t *testing.T) {
	says := func(message string) string { return `{"error":{"message":"` + message + `"}}` }
	hi := texts("hi")
	counted := `{"choices":[{"delta":{"content":"a"}}],"usage":{"prompt_tokens":1}}`
	tests := []struct {
		name   string
		status int
		body   string
		cause  model.Cause
		words  string
	}{
		{"bad request", 400, says("no such field"), model.Rejected, "no such field"},
		{"validation", 422, `{"detail":[{"msg":"extra input"}]}`, model.Rejected, "extra input"},
		{"bad key", 401, says("who?"), model.Unauthorized, "HTTP 401"},
		{"bad key as 400", 400, `[` + says("API key not valid") + `]`, model.Unauthorized, ": API key not valid"},
		{"no model", 404, `{"error":"model 'm' not found"}`, model.NotFound, ": model 'm' not found"},
		{"no path", 404, "", model.NotFound, "Not Found"},
		{"payment", 402, says("pay"), model.OutOfCredit, "pay"},
		{"quota", 429, `{"error":{"message":"no","code":"insufficient_quota"}}`, model.OutOfCredit, "no (insuff"},
		{"brief quota", 429, says("You exceeded your current quota. Please retry in 3s"), model.Busy, "3s"},
		{"rate limit", 429, says("Rate limit reached; see billing"), model.Busy, "Rate limit"},
		{"too long", 400, `{"object":"error","message":"maximum context length is 8"}`, model.TooLong, "is 8"},
		{"filtered input", 400, `{"error":{"code":"content_filter","message":"no"}}`, model.Filtered, "no"},
		{"proxy page", 502, "<html>\n<h1>Bad Gateway</h1>", model.Busy, "<html> <h1>Bad Gateway"},
		{"redirect", 300, "", model.Garbled, "HTTP 300"},

		{"error as the body", 200, `{"error":{"code":"401","message":"who?"}}`, model.Unauthorized, "who?"},
		{"error at the top", 200, `{"code":404,"msg":"no route"}`, model.NotFound, "no route"},
		{"error string", 200, hi + modeltest.Events(`{"error":"overloaded"}`) + done, model.Busy, ": overloaded"},
		{"error code", 200, hi + modeltest.Events(`{"error":{"code":402,"message":"pay"}}`), model.OutOfCredit, "pay"},
		{"error type", 200, modeltest.Events(`{"error":{"type":"invalid_request_error"}}`), model.Rejected, "invalid_req"},
		{"error event", 200, hi + "event: error\n" + modeltest.Events(`{"message":"boom"}`), model.Busy, ": boom"},
		{"plain error event", 200, hi + stop + "event: error\ndata: boom", model.Busy, ": boom"},
		{"error field", 200, `error: {"code":400,"message":"over context size"}`, model.TooLong, "over"},
		{"error in x_groq", 200, modeltest.Events(`{"x_groq":{"error":"over_capacity"}}`), model.Busy, ": over_capacity"},
		{
			"error in the choice", 200,
			modeltest.Events(`{"choices":[{"error":{"message":"failed","metadata":{"raw":"boom"}}}]}`),
			model.Busy, "failed: boom",
		},
		{"finish_reason error", 200, hi + finish("error") + done, model.Busy, `"error"`},
		{"refusal as a part", 200, whole(`"content":[{"type":"refusal","refusal":"No."}]`), model.Filtered, "answer: No."},
		{"filtered answer", 200, hi + finish("content_filter") + done, model.Filtered, "content_filter"},

		{"web page", 200, "<!doctype html><title>Sign in</title>", model.Garbled, "Sign in"},
		{"plain text", 200, "ok", model.Garbled, "ok"},
		{"other JSON", 200, `{"models":[]}`, model.Garbled, "models"},
		{"text completion", 200, `{"choices":[{"text":"a","finish_reason":"stop"}]}`, model.Garbled, "text"},
		{"frame that is not JSON", 200, hi + modeltest.Events("oops") + stop, model.Garbled, "oops"},
		{"huge line", 200, texts(strings.Repeat("a", wire.MaxAnswer+1<<15)), model.Garbled, "16 MiB"},
		{"huge stream", 200, strings.Repeat(texts(strings.Repeat("a", 1<<20)), 17), model.Garbled, "16 MiB"},
		{"huge body", 200, "{" + strings.Repeat(" ", wire.MaxAnswer), model.Garbled, "16 MiB"},
		{"endless calls", 200, strings.Repeat(piece(0, "", "f", "{}"), wire.MaxCalls+1), model.Garbled, "1024 tool"},

		{"empty", 200, "", model.Broken, "ended"},
		{"half a body", 200, `{"choices":[`, model.Broken, "ended"},
		{"no ending", 200, hi, model.Broken, "ended"},
		{"half a frame", 200, hi + stop + `data: {"err`, model.Broken, "ended"},
		{"more after the finish", 200, stop + hi, model.Broken, "ended"},
		{"only [DONE]", 200, hi + done, model.Broken, "finish_reason"},
		{"running counts", 200, modeltest.Events(counted, `{"usage":{"prompt_tokens":1}}`) + done, model.Broken, "finish_"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			c := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", "2")
				w.WriteHeader(tt.status)
				send(w, tt.body)
			})
			_, err := c.Generate(t.Context(), model.Request{})
			if fail := modeltest.WantFailure(t, err, tt.cause, tt.words); fail.RetryAfter != 2*time.Second {
				t.Errorf("RetryAfter = %v, want 2s", fail.RetryAfter)
			}
		})
	}
}

func TestConnectionFailures(t *testing.T) {
	for name, sent := range map[string]string{"before the response": "", "in the stream": texts("hi")} {
		t.Run(name, func(t *testing.T) {
			_, err := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				if sent != "" {
					send(w, sent)
				}
				panic(http.ErrAbortHandler)
			}).Generate(t.Context(), model.Request{})
			modeltest.WantFailure(t, err, model.Broken, "127.0.0.1")
		})
	}
	t.Run("server gone", func(t *testing.T) {
		s := httptest.NewServer(nil)
		s.Close()
		_, err := Client{HTTP: s.Client(), BaseURL: s.URL + "?k=abc"}.Generate(t.Context(), model.Request{})
		if fail := modeltest.WantFailure(t, err, model.Unreachable, "refused"); strings.Contains(fail.Detail, "abc") {
			t.Errorf("the query is in %q", fail.Detail)
		}
	})
}

func TestBadSettings(t *testing.T) {
	c := answering(whole(""))
	c.APIKey = "two\nlines"
	_, err := c.Generate(t.Context(), model.Request{})
	modeltest.WantFailure(t, err, model.Unauthorized, "line break")
	for _, c.BaseURL = range []string{"", "model.test/v1", "ftp://model.test", "http://a b"} {
		_, err = c.Generate(t.Context(), model.Request{})
		modeltest.WantFailure(t, err, model.Rejected, "base URL")
	}
}

func TestDetailIsShortAndKeepsSecrets(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		echo := r.Header.Get("Authorization") + r.URL.String() + " secret-query secret-password\x1b\n"
		http.Error(w, echo+strings.Repeat("é", 9000), http.StatusBadRequest)
	})
	c.APIKey = "secret-key"
	c.BaseURL = strings.Replace(c.BaseURL, "//", "//me:secret-password@", 1) + "?token=secret-query"
	_, err := c.Generate(t.Context(), model.Request{})
	detail := modeltest.WantFailure(t, err, model.Rejected, "Bearer [hidden]").Detail
	if strings.Contains(detail, "secret") || strings.ContainsAny(detail, "\x1b\n") ||
		len(detail) > 600+len("…") || !utf8.ValidString(detail) {
		t.Errorf("Detail = %q", detail)
	}
}
