package responses

import (
	"testing"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

const optional = `{"type":"object","properties":{"a":{"type":"string"}}}`

func TestSettingsAreSent(t *testing.T) {
	req := model.Request{Effort: model.High, Serial: true, Strict: true, Output: []byte(optional), Tools: []model.Function{
		{Name: "f", Parameters: []byte(optional)}, {Name: "free", Parameters: []byte(`{"type":"object"}`)},
	}}
	s := openAI.Sends(t, map[string]any{"reasoning_summary": true}, req)
	s.Holds(t, "[reasoning,parallel_tool_calls,tools.#.strict,text.format.strict]", `[{"effort":"high","summary":"auto"},false,[true,false],true]`)
	s.Holds(t, "tools.0.parameters.properties.a", `{"anyOf":[{"type":"string"},{"type":"null"}]}`)
	openAI.Objects(t, nil, req, "strict_schemas?")

	s = openAI.Sends(t, map[string]any{"model": "gpt-4o"}, model.Request{Output: []byte(optional)})
	s.Holds(t, "[include,text.format.strict,text.format.schema.required]", `[false,[]]`)
	openAI.Sends(t, map[string]any{"model": "gpt-4-turbo"}, model.Request{Output: []byte(optional)}).Holds(t, "text", "")
}

func TestObjections(t *testing.T) {
	cool, picture := new(0.2), []model.Message{{Images: []model.Image{{}}}}
	tests := []struct {
		name string
		req  model.Request
		want []string
	}{
		{"gpt-4o", model.Request{Temperature: cool, Messages: picture, MaxTokens: 16}, nil},
		{"gpt-4.1", model.Request{Temperature: new(2.5), Effort: model.Low, MaxTokens: 15}, []string{"temperature", "reasoning_effort", "max_tokens"}},
		{"o3-mini", model.Request{Temperature: cool, Effort: model.Minimal, Messages: picture}, []string{"temperature", "reasoning_effort", "images"}},
		{"gpt-5-mini", model.Request{Temperature: cool, Effort: model.Minimal}, []string{"temperature"}},
		{"gpt-5", model.Request{Effort: model.NoEffort}, []string{"reasoning_effort"}},
		{"gpt-5.2", model.Request{Temperature: cool}, nil},
		{"gpt-5.2", model.Request{Temperature: cool, Effort: model.Low}, []string{"temperature"}},
		{"gpt-6-sol", model.Request{Temperature: cool}, []string{"temperature"}},
		{"our-deployment", model.Request{Temperature: cool, Effort: model.Minimal, Messages: picture}, nil},
	}
	for _, tt := range tests {
		azure.Objects(t, map[string]any{"model": tt.name}, tt.req, tt.want...)
	}
	corrected := map[string]any{"model": "o3", "supports": map[string]bool{"temperature": true, "images": false}}
	azure.Objects(t, corrected, model.Request{Temperature: cool, Messages: picture}, "images")
}

func TestLimitBelowTheLeastIsNotSent(t *testing.T) {
	_, err := openAI.Define(t, nil, nil).Generate(t.Context(), modeltest.Fill, model.Request{MaxTokens: 3})
	modeltest.WantFailure(t, err, model.Exhausted, "below 16")
}

func TestReasoningAndPhaseGoBackInPlace(t *testing.T) {
	reasoning := func(id string) string {
		return `{"type":"reasoning","id":"` + id + `","summary":[],"encrypted_content":"x"}`
	}
	const call = `{"type":"function_call","call_id":"c","name":"now","arguments":"{}"}`
	s := modeltest.Server{Response: modeltest.Response{Body: `{"output":[{"type":"reasoning","id":"bare"},` + reasoning("a") +
		`,{"type":"message","phase":"commentary","content":[{"text":"Hm."}]},` + reasoning("b") + "," + call + "," + reasoning("last") + `]}`}}
	m := modeltest.Ask(t, openAI.Define(t, s.Client(), nil), model.Request{}, true).Message
	openAI.Sends(t, nil, model.Request{Messages: []model.Message{m}}).Holds(t, "input",
		"["+reasoning("a")+`,{"type":"message","role":"assistant","phase":"commentary","content":"Hm."},`+reasoning("b")+","+call+"]")
}

func TestAnswersThatFail(t *testing.T) {
	ended := func(status, fields string) string {
		return frame(status, `"response":{"status":"`+status+`","output":[],`+fields+`}`)
	}
	tests := []struct {
		body  string
		cause model.Cause
		words string
	}{
		{ended("failed", `"error":{"code":"server_error","message":"boom"}`), model.Busy, "boom"},
		{ended("failed", `"error":{"code":"invalid_image","message":"unreadable"}`), model.Rejected, "unreadable"},
		{ended("incomplete", `"incomplete_details":{"reason":"content_filter"}`), model.Filtered, "content filter"},
		{modeltest.Events(`{"type":"error","code":"context_length_exceeded","message":"long"}`), model.TooLong, "long"},
		{modeltest.Events(`{"type":"error","error":{"code":"insufficient_quota","message":"pay"}}`), model.OutOfCredit, "pay"},
		{`{"status":"cancelled","output":[]}`, model.Broken, "cancelled"},
		{frame("output_text.delta", `"delta":"a"`) + modeltest.Events("[DONE]"), model.Broken, "ended"},
	}
	for _, tt := range tests {
		modeltest.WantFailure(t, openAI.Fails(t, tt.body), tt.cause, tt.words)
	}
}
