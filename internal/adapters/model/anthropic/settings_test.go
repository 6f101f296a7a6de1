package anthropic

import (
	"fmt"
	"strings"
	"testing"

	"beadle/internal/adapters/model/claude"
	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

func named(name string) map[string]any { return map[string]any{"model": "claude-" + name} }

func TestAddress(t *testing.T) {
	for _, base := range []string{"http://model.test/a", "http://model.test/a/", "http://model.test/a/v1/"} {
		r := dialect.Sends(t, map[string]any{"base_url": base}, model.Request{}).Request
		modeltest.Equal(t, base, []string{r.URL.Path, r.Header.Get("X-Api-Key")}, []string{"/a/v1/messages", modeltest.Key})
	}
}

func TestThinking(t *testing.T) {
	const shown = `"type":"adaptive","display":"summarized"`
	tests := []struct {
		name   string
		effort model.Effort
		limit  int
		want   string
	}{
		{"3-haiku-20240307", model.NoEffort, 0, `[4096]`},
		{"sonnet-4-20250514", "", 0, `[32000]`},
		{"sonnet-4-20250514", model.Medium, 0, `[32000,{"type":"enabled","budget_tokens":8192}]`},
		{"3-7-sonnet-latest", model.High, 5000, `[5000,{"type":"enabled","budget_tokens":2500}]`},
		{"haiku-4-5", model.High, 1025, `[1025,{"type":"enabled","budget_tokens":1024}]`},
		{"haiku-4-5", model.High, 1024, `[1024]`},
		{"opus-4-6", model.Minimal, 9, `[9,{"type":"adaptive"},"low"]`},
		{"opus-4-8", model.High, 9, `[9,{` + shown + `},"high"]`},
		{"sonnet-5", "", 9, `[9,{` + shown + `}]`},
		{"sonnet-5", model.NoEffort, 9, `[9,{"type":"disabled"}]`},
		{"sonnet-5-5", model.NoEffort, 9, `[9,{"type":"between_tools"}]`},
		{"fable-5-1", "", 9, `[9,{` + shown + `,"block_binding":{"prefix_mismatch_behavior":"drop_block"}}]`},
	}
	for _, tt := range tests {
		s := dialect.Sends(t, named(tt.name), model.Request{Effort: tt.effort, MaxTokens: tt.limit})
		s.Holds(t, "[max_tokens,thinking,output_config.effort]", tt.want)
		if beta := s.Request.Header.Get("Anthropic-Beta"); beta == claude.BindingBeta != strings.Contains(tt.want, "binding") {
			t.Errorf("%s: the beta header is %q", tt.name, beta)
		}
	}
}

func TestThinkingGoesBackInItsPlace(t *testing.T) {
	const content = `[{"type":"thinking","thinking":"","signature":"a"},{"type":"text","text":"Hm."},` +
		`{"type":"redacted_thinking","data":"b"},{"type":"tool_use","id":"c","name":"now","input":{}}`
	s := modeltest.Server{Response: modeltest.Response{
		Body: `{"content":` + content + `,{"type":"thinking","thinking":"unfinished"}],"stop_reason":"max_tokens"}`,
	}}
	req := model.Request{Messages: []model.Message{modeltest.Question}, Tools: modeltest.Tools, Effort: model.Low}
	m := modeltest.Ask(t, dialect.Define(t, s.Client(), nil), req, false).Message
	if m.Calls[0].Cut {
		t.Error("a call that was finished before the limit is cut")
	}
	req.Messages = append(req.Messages, m, model.Message{Role: model.Tool, CallID: "c"})
	dialect.Sends(t, nil, req).Holds(t, "messages.1.content", content+"]")

	// Later steps of a turn have no thinking of their own, and must not turn it off.
	req.Messages = append(req.Messages, model.Message{Role: model.Assistant, Calls: m.Calls}, req.Messages[2])
	dialect.Sends(t, nil, req).Holds(t, "thinking.type", `"enabled"`)
	req.MaxTokens = 100
	dialect.Sends(t, nil, req).Holds(t, "messages.1.content.#.type", `["text","tool_use"]`)
}

func TestCacheMarks(t *testing.T) {
	const marks = `{"tool":tools.1.cache_control.type,"system":system.0.cache_control.type,"last":messages.0.content.0.cache_control.type}`
	req := model.Request{Tools: modeltest.Tools}
	dialect.Sends(t, nil, req).Holds(t, marks, `{"tool":"ephemeral"}`)
	req.System = "Be brief."
	dialect.Sends(t, nil, req).Holds(t, marks, `{"system":"ephemeral"}`)
	req.Continues = true
	dialect.Sends(t, nil, req).Holds(t, marks, `{"system":"ephemeral","last":"ephemeral"}`)
	dialect.Sends(t, map[string]any{"cache": false}, req).Holds(t, marks, `{}`)
}

func TestSerialCalls(t *testing.T) {
	for choice, want := range map[model.ToolChoice]string{
		"":             `{"type":"auto","disable_parallel_tool_use":true}`,
		model.Required: `{"type":"any","disable_parallel_tool_use":true}`,
		model.None:     `{"type":"none"}`,
	} {
		dialect.Sends(t, nil, model.Request{Tools: modeltest.Tools, ToolChoice: choice, Serial: true}).Holds(t, "tool_choice", want)
	}
}

func TestStrictToolsStayWithinTheLimits(t *testing.T) {
	for schema, want := range map[string]int{
		modeltest.Person: 20,
		`{"properties":{"a":{"type":"string"},"b":{"type":"string"}}}`:     12,
		`{"properties":{"a":{"type":["string","null"]}},"required":["a"]}`: 16,
	} {
		req := model.Request{Strict: true}
		for i := range want + 1 {
			req.Tools = append(req.Tools, model.Function{Name: fmt.Sprint("f", i), Parameters: []byte(schema)})
		}
		dialect.Sends(t, nil, req).Holds(t, "[tools.#(strict==true)#|#,tools.#]", fmt.Sprintf("[%d,%d]", want, want+1))
		dialect.Objects(t, nil, req, "strict_schemas?")
	}
}

func TestObjections(t *testing.T) {
	cool := new(0.2)
	tests := []struct {
		name string
		req  model.Request
		want []string
	}{
		{"sonnet-4-5", model.Request{Temperature: cool, ToolChoice: model.Required, Effort: model.NoEffort}, nil},
		{"sonnet-4-5", model.Request{Temperature: new(1.5)}, []string{"temperature"}},
		{
			"sonnet-4-5", model.Request{Temperature: cool, ToolChoice: model.Required, Effort: model.Low, MaxTokens: 1024},
			[]string{"temperature", "max_tokens", "tool_choice"},
		},
		{"opus-4-7", model.Request{Temperature: cool, Effort: model.Minimal}, []string{"temperature", "reasoning_effort?"}},
		{"opus-5-5", model.Request{ToolChoice: model.Required, Effort: model.NoEffort}, []string{"reasoning_effort", "tool_choice"}},
		{"3-5-haiku-latest", model.Request{Effort: model.Low}, []string{"reasoning_effort"}},
		{"sonnet-4-20250514", model.Request{Strict: true, Tools: modeltest.Tools[:1]}, []string{"strict_schemas?"}},
		{"compatible", model.Request{Temperature: new(1.5), Effort: model.Low, ToolChoice: model.Required}, nil},
	}
	for _, tt := range tests {
		dialect.Objects(t, named(tt.name), tt.req, tt.want...)
	}
}

func TestStreamsThatFail(t *testing.T) {
	stopped := func(fields string) string { return frame("message_delta", `,"delta":{`+fields+`}`) }
	tests := []struct {
		body  string
		cause model.Cause
		words string
	}{
		{frame("error", `,"error":{"type":"overloaded_error","message":"Overloaded"}`), model.Busy, "Overloaded"},
		{stopped(`"stop_reason":"pause_turn"`), model.Broken, "pause_turn"},
		{stopped(`"stop_reason":"refusal","stop_details":{"category":"cyber"}`), model.Filtered, "cyber"},
		{frame("message_stop", ""), model.Broken, "stop_reason"},
		{frame("content_block_delta", `,"index":3,"delta":{"text":"a"}`), model.Garbled, "index"},
		{modeltest.Events(`{"choices":[]}`), model.Garbled, "choices"},
		{strings.Repeat(frame("content_block_start", `,"content_block":{"type":"tool_use"}`), 3000), model.Garbled, "tool calls"},
	}
	for _, tt := range tests {
		modeltest.WantFailure(t, dialect.Fails(t, tt.body), tt.cause, tt.words)
	}
}
