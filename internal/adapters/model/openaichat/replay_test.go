package openaichat

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

// TestReplay holds each recorded conversation again. Replies are checked against OpenAI's own
// client, and requests, which carry our earlier replies, against the ones that were recorded.
func TestReplay(t *testing.T) {
	modeltest.Replay(t, "openai-chat", func(t *testing.T, exchanges []modeltest.Exchange) {
		var replies []model.Message
		var previous []gjson.Result
		for _, e := range exchanges {
			recorded, s := translate(t, e.Request), modeltest.Server{Response: e.Response}
			p := dialect.Define(t, s.Client(), map[string]any{"model": e.Request.Get("model").Str})
			got := modeltest.Ask(t, p, recorded.Request(replies), recorded.Stream)
			ours := gjson.ParseBytes(s.Body)
			compareRequests(t, ours, e.Request)
			compareDetails(t, ours.Get(`messages.#(role=="assistant")#|@reverse|0.reasoning_details`), previous)

			replies = append(replies, got.Message)
			var want model.Reply
			want, previous = oracle(t, e.Response.Body)
			got.Message.Native = nil // checked by way of the next request
			modeltest.Equal(t, "reply", got, want)
		}
	})
}

func compareRequests(t *testing.T, ours, recorded gjson.Result) {
	t.Helper()
	paths := []string{
		"model", "stream", "stream_options", "max_tokens", "messages.#",
		"tools.#.type", "tools.#.function.{name,description,parameters}",
	}
	if !recorded.Get("tool_choice").IsObject() { // a request cannot name the tool to call
		paths = append(paths, "tool_choice")
	}
	fields := []string{"role", "content", "tool_call_id", "tool_calls.#.{id,type,function}", "reasoning_content"}
	for i, m := range recorded.Get("messages").Array() {
		for _, field := range fields {
			paths = append(paths, "messages."+modeltest.JSON(i)+"."+field)
		}
		// The recording client mangled some reasoning details, so only its signatures are compared.
		for _, signature := range m.Get(`reasoning_details.#.[signature,data]|@flatten`).Array() {
			if !strings.Contains(ours.Get("messages."+modeltest.JSON(i)).Raw, signature.Str) {
				t.Errorf("message %d lacks the signature %.20s", i, signature.Str)
			}
		}
	}
	for _, path := range paths {
		got, want := ours.Get(path).String(), recorded.Get(path).String()
		if want == " " && strings.HasSuffix(got, want) {
			continue // where calls interrupted the text, the recording client kept only its last space
		}
		if got != want && !modeltest.SameJSON(got, want) {
			t.Errorf("request %s\n got %q\nwant %q", path, got, want)
		}
	}
}

// compareDetails checks that all that a server put in reasoning_details went back to it.
func compareDetails(t *testing.T, ours gjson.Result, received []gjson.Result) {
	t.Helper()
	for _, field := range []string{"text", "summary", "signature", "data"} {
		if got, want := modeltest.Joined(ours.Array(), field), modeltest.Joined(received, field); got != want {
			t.Errorf("reasoning_details %s\n got %q\nwant %q", field, got, want)
		}
	}
}

// oracle reads body with OpenAI's client, and by plain look-ups where that knows no such field. It
// also returns the entries of reasoning_details as they came.
func oracle(t *testing.T, body string) (model.Reply, []gjson.Result) {
	t.Helper()
	var acc openai.ChatCompletionAccumulator
	var parts, details []gjson.Result
	var counts openai.CompletionUsage
	if gjson.Valid(body) {
		if err := json.Unmarshal([]byte(body), &acc.ChatCompletion); err != nil {
			t.Fatal(err)
		}
		parts, counts = append(parts, gjson.Get(body, "choices.0.message")), acc.Usage
	}
	for line := range strings.Lines(body) {
		if data, ok := strings.CutPrefix(line, "data: "); ok && gjson.Valid(data) {
			var c openai.ChatCompletionChunk
			err := json.Unmarshal([]byte(data), &c)
			c.ID = "" // the accumulator refuses a stream whose id changes
			if err != nil || !acc.AddChunk(c) {
				t.Fatalf("OpenAI's client cannot read %s: %v", data, err)
			}
			parts = append(parts, gjson.Get(data, "choices.0.delta"))
			if c.Usage.TotalTokens > 0 {
				counts = c.Usage
			}
		}
	}
	for _, p := range parts {
		details = append(details, p.Get("reasoning_details").Array()...)
	}

	m := acc.Choices[0].Message
	want := model.Reply{
		Message: model.Message{
			Role: model.Assistant, Text: m.Content,
			Reasoning: cmp.Or(modeltest.Joined(details, "text")+modeltest.Joined(details, "summary"),
				modeltest.Joined(parts, "reasoning")+modeltest.Joined(parts, "reasoning_content")),
		},
		Usage: model.Usage{
			Input:      counts.PromptTokens,
			Cached:     counts.PromptTokensDetails.CachedTokens,
			CacheWrite: counts.PromptTokensDetails.CacheWriteTokens,
			Output:     counts.TotalTokens - counts.PromptTokens,
			Reasoning:  counts.CompletionTokensDetails.ReasoningTokens,
		},
	}
	for _, p := range parts {
		if google := p.Get("provider_metadata.*.usageMetadata"); google.Exists() {
			want.Usage.Output = google.Get("totalTokenCount").Int() - google.Get("promptTokenCount").Int()
		}
	}
	for _, c := range m.ToolCalls {
		want.Message.Calls = append(want.Message.Calls,
			model.Call{ID: c.ID, Name: c.Function.Name, Arguments: c.Function.Arguments})
	}
	return want, details
}
