package openaichat

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

// sent returns the request that a client with the given settings makes, and its body.
func sent(t *testing.T, settings Client, req model.Request) (post *http.Request, body string) {
	t.Helper()
	settings.HTTP = inMemory(func(r *http.Request) io.Reader {
		b, _ := io.ReadAll(r.Body)
		post, body = r, string(b)
		return strings.NewReader(whole(""))
	}).HTTP
	if _, err := settings.Generate(t.Context(), req); err != nil {
		t.Fatal(err)
	}
	return post, body
}

func TestAddressAndKey(t *testing.T) {
	tests := []struct{ base, key, uri, authorization string }{
		{"http://model.test", "", "/chat/completions", ""},
		{"http://model.test/v1/", "k\n", "/v1/chat/completions", "Bearer k"},
		{"http://model.test/v1/?v=1", "", "/v1/chat/completions?v=1", ""},
		{"http://model.test/v1/chat/completions", "", "/v1/chat/completions", ""},
	}
	for _, tt := range tests {
		post, _ := sent(t, Client{BaseURL: tt.base, APIKey: tt.key}, model.Request{})
		if post.URL.RequestURI() != tt.uri || post.Header.Get("Authorization") != tt.authorization {
			t.Errorf("%s: got %s with %v", tt.base, post.URL, post.Header)
		}
	}
}

func TestRequestBody(t *testing.T) {
	streamed := model.Request{MaxTokens: 9, OnText: func(string) {}}
	const withUsage = `"stream":true,"stream_options":{"include_usage":true}`
	tests := []struct {
		name, host string
		req        model.Request
		want       string
	}{
		{
			"no tools", "model.test", model.Request{Temperature: new(0.0), ToolChoice: model.Required},
			`"temperature":0`,
		},
		{
			"tools", "model.test", model.Request{Tools: []model.Function{{Name: "f"}}, ToolChoice: model.None},
			`"tool_choice":"none","tools":[{"type":"function",
				"function":{"name":"f","parameters":{"type":"object","properties":{}}}}]`,
		},
		{"stream", "model.test", streamed, `"max_tokens":9,` + withUsage},
		{"Azure", "x.OpenAI.azure.com:443", streamed, `"max_completion_tokens":9,` + withUsage},
		{"Mistral", "api.mistral.ai", streamed, `"max_tokens":9,"stream":true`},
	}
	for _, tt := range tests {
		_, got := sent(t, Client{BaseURL: "https://" + tt.host, Model: "m"}, tt.req)
		if want := `{"model":"m","messages":[],` + tt.want + `}`; !modeltest.SameJSON(got, want) {
			t.Errorf("%s: got %s, want %s", tt.name, got, want)
		}
	}
}

func TestHistoryIsMended(t *testing.T) {
	req := model.Request{Messages: []model.Message{
		{Role: model.User, Text: "\xff"},
		{Role: model.Assistant, Reasoning: "private"},
		{Role: model.Assistant, Calls: []model.Call{
			{ID: "a.1", Arguments: `{"x":`}, {ID: "a.2", Arguments: "[]"},
		}},
		{Role: model.Tool, CallID: "a.1"},
	}}
	tests := []struct{ host, path, want string }{
		{"model.test", "0.content", `"\ufffd"`},
		{"model.test", "1", `{"role":"assistant","content":"(no answer)"}`},
		{"model.test", "2.tool_calls.#.function.arguments", `["{}","{}"]`},
		{"model.test", "2.tool_calls.0.function.name", `"unnamed"`},
		{"model.test", "3", `{"role":"tool","tool_call_id":"a.1","content":""}`},
		{
			"generativelanguage.googleapis.com", "2.tool_calls.#.extra_content.google.thought_signature",
			`["skip_thought_signature_validator"]`,
		},
	}
	for _, tt := range tests {
		_, body := sent(t, Client{BaseURL: "https://" + tt.host}, req)
		if got := gjson.Get(body, "messages."+tt.path).Raw; !modeltest.SameJSON(got, tt.want) {
			t.Errorf("%s: got %s, want %s", tt.path, got, tt.want)
		}
	}

	_, body := sent(t, Client{BaseURL: "https://api.mistral.ai"}, req)
	ids := gjson.Get(body, "messages.2.tool_calls.#.id").Array()
	result := gjson.Get(body, "messages.3.tool_call_id")
	if len(result.Str) != 9 || ids[0].Str != result.Str || ids[1].Str == result.Str {
		t.Errorf("Mistral got calls %v and a result for %v", ids, result)
	}
}

func TestNativeReturnsOnlyToItsOrigin(t *testing.T) {
	detail := func(kind, fields string) string {
		return `"reasoning_details":[{"type":"reasoning.` + kind + `","index":0,"format":"x",` + fields + `}]`
	}
	const call = `"id":"a","type":"function","function":{"name":"f","arguments":"{}"}`
	const signed = `"tool_calls":[{` + call + `,"extra_content":{"google":{"thought_signature":"s"}}}]`
	c := answering(deltas(
		`"reasoning_content":"r"`, detail("text", `"text":"a","signature":""`), detail("text", `"text":"b"`),
		detail("text", `"signature":"s1"`), detail("text", `"text":"c","signature":"s2"`),
		detail("encrypted", `"data":"d1"`), detail("encrypted", `"data":"d2"`), signed,
	) + stop)
	req := model.Request{Messages: []model.Message{listen(t, c).Message}}

	bare := `{"role":"assistant","tool_calls":[{` + call + `}]}`
	for settings, want := range map[Client]string{
		{BaseURL: c.BaseURL, Model: "other"}:           bare,
		{BaseURL: "http://other.test", Model: c.Model}: bare,
		c: `{"role":"assistant","reasoning_content":"r",` + signed + `,"reasoning_details":[
			{"type":"reasoning.text","index":0,"format":"x","text":"ab","signature":"s1"},
			{"type":"reasoning.text","index":0,"format":"x","text":"c","signature":"s2"},
			{"type":"reasoning.encrypted","index":0,"format":"x","data":"d1"},
			{"type":"reasoning.encrypted","index":0,"format":"x","data":"d2"}]}`,
	} {
		_, body := sent(t, settings, req)
		if got := gjson.Get(body, "messages.0").Raw; !modeltest.SameJSON(got, want) {
			t.Errorf("%s at %s: got %s, want %s", settings.Model, settings.BaseURL, got, want)
		}
	}
	if m := listen(t, answering(whole(`"reasoning_content":"r"`))).Message; m.Native != nil {
		t.Errorf("a message without calls keeps %s", m.Native.Data)
	}
}
