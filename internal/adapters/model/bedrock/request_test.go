package bedrock

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

const (
	nova  = "us.amazon.nova-pro-v1:0"
	llama = "us.meta.llama4-maverick-17b-instruct-v1:0"
)

var afterCall = []model.Message{
	modeltest.Question,
	{Role: model.Assistant, Calls: []model.Call{{ID: "a", Name: "now", Arguments: "{}"}}},
	{Role: model.Tool, CallID: "a", Text: "no clock", Failed: true},
}

func TestEffortByFamily(t *testing.T) {
	for name, want := range map[string]string{
		sonnet:                           `{"thinking":{"type":"enabled","budget_tokens":1500}}`,
		"us.anthropic.claude-sonnet-4-6": `{"thinking":{"type":"adaptive"},"output_config":{"effort":"high"}}`,
		"us.anthropic.claude-opus-5-5":   `{"thinking":{"type":"adaptive","display":"summarized"},"output_config":{"effort":"high"}}`,
		"us.amazon.nova-2-lite-v1:0":     `{"reasoningConfig":{"type":"enabled","maxReasoningEffort":"high"}}`,
		"openai.gpt-oss-120b-1:0":        `{"reasoning_effort":"high"}`,
		"qwen.qwen3-32b-v1:0":            `{"reasoning_config":"high"}`,
		"us.xai.grok-4.6":                `{"reasoning":{"effort":"high"}}`,
		llama:                            `{"reasoning_effort":"high"}`,
	} {
		for _, fields := range []object{{"model": name}, {"model": "profile", "base_model": name}} {
			dialect.Sends(t, fields, model.Request{Effort: model.High, MaxTokens: 3000}).Holds(t, "additionalModelRequestFields", want)
		}
	}
	dialect.Sends(t, object{"model": nova}, model.Request{Effort: model.NoEffort}).Holds(t, "additionalModelRequestFields", "")
	dialect.Sends(t, nil, model.Request{Effort: model.High}).Holds(t, "inferenceConfig.maxTokens", "32000")
}

func TestCachePoints(t *testing.T) {
	for _, c := range []struct {
		fields object
		req    model.Request
		want   string // how many marks follow the tools, the instructions and the last message
	}{
		{nil, model.Request{System: "s", Continues: true, Messages: afterCall}, "[0,1,1]"},
		{nil, model.Request{System: "s"}, "[0,1,0]"},
		{nil, model.Request{}, "[1,0,0]"},
		{object{"cache": false}, model.Request{System: "s", Continues: true}, "[0,0,0]"},
		{object{"model": nova}, model.Request{Continues: true}, "[0,0,1]"},
		{object{"model": nova}, model.Request{System: "s", Continues: true, Messages: afterCall}, "[0,1,0]"},
		{object{"model": llama}, model.Request{System: "s", Continues: true}, "[0,0,0]"},
		{object{"model": "profile", "cache": true}, model.Request{System: "s"}, "[0,1,0]"},
	} {
		c.req.Tools = modeltest.Tools
		body := dialect.Sends(t, c.fields, c.req).Body
		var got []int
		for _, list := range []string{"toolConfig.tools", "system", "messages.@reverse.0.content"} {
			got = append(got, len(gjson.GetBytes(body, list+".#.cachePoint").Array()))
		}
		modeltest.Equal(t, string(body), modeltest.JSON(got), c.want)
	}
}

func TestPlainResultsStandAlone(t *testing.T) {
	req := model.Request{Tools: modeltest.Tools, Messages: append(afterCall[:3:3], modeltest.Question)}
	s := dialect.Sends(t, object{"model": llama}, req)
	s.Holds(t, "messages.2.content", `[{"toolResult":{"toolUseId":"a","content":[{"text":"Error: no clock"}]}}]`)
	s.Holds(t, "messages.#.role", `["user","assistant","user","assistant","user"]`)
	dialect.Sends(t, nil, req).Holds(t, "messages.#", "3")
}

func TestInstructionsForAModelWithoutThem(t *testing.T) {
	s := dialect.Sends(t, object{"model": "amazon.titan-text-lite-v1"}, model.Request{System: "Be brief.", Messages: afterCall[:1]})
	s.Holds(t, "[system,messages.0.content.#.text]", `[["Be brief.","Where is my order?"]]`)
}

func TestSchemas(t *testing.T) {
	alone := model.Request{Output: json.RawMessage(modeltest.Person)}
	beside := model.Request{Output: alone.Output, Tools: modeltest.Tools, Strict: true}
	const held = "[outputConfig.textFormat.type,toolConfig.tools.0.toolSpec.strict]"
	dialect.Sends(t, nil, beside).Holds(t, held, `["json_schema",true]`)
	dialect.Sends(t, object{"model": "zai.glm-4.7"}, alone).Holds(t, held, `["json_schema"]`)
	dialect.Sends(t, object{"model": "zai.glm-4.7"}, beside).Holds(t, held, `[true]`)
	dialect.Sends(t, object{"model": nova}, beside).Holds(t, held, `[]`)

	s := &modeltest.Server{Response: write(modeltest.Hello, false)}
	modeltest.Ask(t, dialect.Define(t, s.RefusingFirst(fault(400, "The compiled grammar is too large.")), nil), alone, false)
	s.Holds(t, held, `[]`)
}

func TestStaleReasoningIsLeftOut(t *testing.T) {
	s := &modeltest.Server{Response: write(modeltest.Answer{Reasoning: "Hm.", Signature: "c2ln", Pieces: []string{"Yes."}}, false)}
	req := model.Request{Messages: afterCall[:1:1], Effort: model.Low}
	req.Messages = append(req.Messages, modeltest.Ask(t, dialect.Define(t, s.Client(), nil), req, false).Message, modeltest.Question)
	refusal := fault(400, "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.")
	modeltest.Ask(t, dialect.Define(t, s.RefusingFirst(refusal), nil), req, false)
	s.Holds(t, "messages.1.content", `[{"text":"Yes."}]`)
}
