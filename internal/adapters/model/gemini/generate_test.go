package gemini

import (
	"encoding/json"
	"testing"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

func TestThinking(t *testing.T) {
	for _, c := range []struct {
		name string
		req  model.Request
		want string
	}{
		{"gemini-2.5-flash", model.Request{}, ""},
		{"gemini-2.5-flash", model.Request{Effort: model.NoEffort}, `{"thinkingBudget":0}`},
		{"gemini-2.5-flash", model.Request{Effort: model.Medium}, `{"includeThoughts":true,"thinkingBudget":8192}`},
		{"gemini-2.5-flash", model.Request{Effort: model.High, MaxTokens: 200}, `{"includeThoughts":true,"thinkingBudget":100}`},
		{"gemini-2.5-pro", model.Request{Effort: model.High, MaxTokens: 200}, `{"includeThoughts":true,"thinkingBudget":128}`},
		{"gemini-3-flash-preview", model.Request{Effort: model.Minimal}, `{"includeThoughts":true,"thinkingLevel":"MINIMAL"}`},
		{"gemini-2.0-flash", model.Request{Effort: model.NoEffort}, ""},
	} {
		gemini.Sends(t, object{"model": c.name}, c.req).Holds(t, "generationConfig.thinkingConfig", c.want)
	}
}

func TestSchemas(t *testing.T) {
	const held = "[generationConfig.responseMimeType,toolConfig.functionCallingConfig.mode]"
	req := model.Request{Output: json.RawMessage(modeltest.Person), Tools: modeltest.Tools, Strict: true}
	gemini.Sends(t, nil, req).Holds(t, held, `["application/json","VALIDATED"]`)
	gemini.Sends(t, object{"model": "gemini-2.5-pro"}, req).Holds(t, held, `["VALIDATED"]`)
	req.ToolChoice = model.Required
	gemini.Sends(t, nil, req).Holds(t, held, `["ANY"]`)

	req.Tools = nil
	gemini.Sends(t, object{"model": "gemini-2.5-pro"}, req).Holds(t, held, `["application/json"]`)
	s := &modeltest.Server{Response: write(modeltest.Hello, false)}
	modeltest.Ask(t, gemini.Define(t, s.RefusingFirst(fault(400, "Request contains an invalid argument.")), nil), req, false)
	s.Holds(t, held, `[]`)
}

func TestCallsWithoutIDsAreAnsweredInOrder(t *testing.T) {
	twice := []model.Call{{Name: "_2fa", Arguments: `{"n":1}`}, {Name: "_2fa", Arguments: "null"}}
	s := &modeltest.Server{Response: write(modeltest.Answer{Calls: twice}, false)}
	p, req := gemini.Define(t, s.Client(), nil), model.Request{Tools: []model.Function{{Name: "2fa"}}}
	m := modeltest.Ask(t, p, req, false).Message
	modeltest.Equal(t, "call", m.Calls[1], model.Call{ID: m.Calls[1].ID, Name: "2fa", Arguments: "{}"})

	req.Messages = []model.Message{
		modeltest.Question, m,
		{Role: model.Tool, CallID: m.Calls[1].ID, Text: "second"}, {Role: model.Tool, CallID: m.Calls[0].ID, Text: "first"},
	}
	modeltest.Ask(t, p, req, false)
	s.Holds(t, "contents.1.parts.#.thoughtSignature", `["skip_thought_signature_validator"]`)
	s.Holds(t, "contents.2.parts.#.functionResponse", `[{"name":"_2fa","response":{"output":"first"}},{"name":"_2fa","response":{"output":"second"}}]`)
	modeltest.Ask(t, gemini.Define(t, s.Client(), object{"model": "gemini-2.5-flash"}), req, false)
	s.Holds(t, "contents.1.parts.#.thoughtSignature", `[]`)
}

func TestSignedTextFromAStreamSentAsAList(t *testing.T) {
	s := &modeltest.Server{Response: modeltest.Response{Body: `[{"candidates":[{"content":{"parts":[{"text":"Yes."}]}}]},
		{"candidates":[{"content":{"parts":[{"text":"","thoughtSignature":"c2ln"}]},"finishReason":"STOP"}]}]`}}
	p := gemini.Define(t, s.Client(), nil)
	history := []model.Message{modeltest.Question, modeltest.Ask(t, p, model.Request{}, true).Message, modeltest.Question}
	modeltest.Ask(t, p, model.Request{Messages: history}, true)
	s.Holds(t, "contents.1.parts", `[{"text":"Yes.","thoughtSignature":"c2ln"}]`)
}

func TestFailures(t *testing.T) {
	stopped := func(reason string) string {
		return `{"candidates":[{"content":{"parts":[{"text":"unfit"}]},"finishReason":"` + reason + `","finishMessage":"Why."}]}`
	}
	for _, c := range []struct {
		body  string
		cause model.Cause
		words string
	}{
		{
			`{"promptFeedback":{"blockReason":"SAFETY","safetyRatings":[{"category":"MILD"},{"category":"HARM_CATEGORY_HARASSMENT","blocked":true}]}}`,
			model.Filtered, "the prompt was blocked (SAFETY, HARM_CATEGORY_HARASSMENT)",
		},
		{stopped("RECITATION"), model.Filtered, "RECITATION: Why."},
		{stopped("MALFORMED_FUNCTION_CALL"), model.Broken, "tool call that is not valid"},
		{stopped("MISSING_THOUGHT_SIGNATURE"), model.Rejected, "lacks the model's signature"},
		{stopped("A_NEW_REASON"), model.Broken, "A_NEW_REASON"},
		{fault(503, "The model is overloaded.").Body, model.Busy, "overloaded"},
		{fault(400, "* GenerateContentRequest.model: unexpected model name format").Body, model.NotFound, "model name"},
	} {
		for _, body := range []string{c.body, modeltest.Events(c.body)} {
			s := modeltest.Server{Response: modeltest.Response{Body: body}}
			req := model.Request{OnText: func(text string) { t.Errorf("heard %q", text) }}
			_, err := gemini.Define(t, s.Client(), nil).Generate(t.Context(), modeltest.Fill, req)
			modeltest.WantFailure(t, err, c.cause, c.words)
		}
	}
}
