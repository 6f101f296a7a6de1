package bedrock

import (
	"strings"
	"testing"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

func piece(index int, kind string, content object) string {
	return eventFrame("contentBlock"+kind, object{"contentBlockIndex": index, strings.ToLower(kind): content})
}

func stop(reason string) string { return eventFrame("messageStop", object{"stopReason": reason}) }

func TestFailures(t *testing.T) {
	begun := piece(0, "Delta", object{"text": "So"})
	thrown := func(kind, message string) modeltest.Response {
		return modeltest.Response{Body: begun + frame(fault(0, message).Body, ":message-type", "exception", ":exception-type", kind)}
	}
	for _, c := range []struct {
		response modeltest.Response
		cause    model.Cause
		words    string
	}{
		{thrown("throttlingException", "Slow down."), model.Busy, "Slow down. (throttlingException)"},
		{thrown("modelStreamErrorException", "Oops."), model.Busy, "Oops."},
		{thrown("validationException", "Bad field."), model.Rejected, "Bad field."},
		{thrown("validationException", "Input is too long for requested model."), model.TooLong, "too long"},
		{modeltest.Response{Body: frame("", ":message-type", "error", ":error-code", "InternalFailure", ":error-message", "Down.")}, model.Busy, "Down."},
		{modeltest.Response{Body: strings.Replace(begun, "So", "No", 1) + stop("end_turn")}, model.Broken, "checksum"},
		{modeltest.Response{Body: begun + strings.Repeat("\xff", 16)}, model.Broken, "impossible length"},
		{modeltest.Response{Body: begun + stop("malformed_tool_use")}, model.Broken, "malformed_tool_use"},
		{modeltest.Response{Body: begun + stop("guardrail_intervened")}, model.Filtered, "guardrail_intervened"},
		{modeltest.Response{Body: stop("model_context_window_exceeded")}, model.TooLong, "context window"},
		{modeltest.Response{Body: `{"Output":{"__type":"com.amazon.coral.service#UnknownOperationException"}}`}, model.Garbled, "UnknownOperation"},
		{fault(400, "Invocation of model ID m with on-demand throughput isn’t supported. Use an inference profile."), model.NotFound, "inference profile"},
		{fault(403, "You don't have access to the model with the specified model ID."), model.NotFound, "model ID"},
	} {
		s := modeltest.Server{Response: c.response}
		_, err := dialect.Define(t, s.Client(), nil).Generate(t.Context(), modeltest.Fill, model.Request{OnText: func(string) {}})
		modeltest.WantFailure(t, err, c.cause, c.words)
	}
}

func TestReasoningGoesBackInPlace(t *testing.T) {
	s := &modeltest.Server{Response: modeltest.Response{Body: piece(0, "Delta", object{"reasoningContent": object{"redactedContent": []byte("a")}}) +
		piece(0, "Delta", object{"reasoningContent": object{"redactedContent": []byte("b")}}) +
		piece(1, "Delta", object{"text": "So"}) +
		piece(2, "Delta", object{"reasoningContent": object{"signature": "c2ln"}}) +
		piece(3, "Start", object{"toolUse": object{"toolUseId": "a", "name": "now"}}) + stop("tool_use")}}
	p := dialect.Define(t, s.Client(), nil)
	req := model.Request{Tools: modeltest.Tools, Effort: model.Low}
	req.Messages = []model.Message{modeltest.Question, modeltest.Ask(t, p, req, true).Message, afterCall[2]}
	modeltest.Ask(t, p, req, true)
	s.Holds(t, "messages.1.content", `[{"reasoningContent":{"redactedContent":"YWI="}},{"text":"So"},
		{"reasoningContent":{"reasoningText":{"text":"","signature":"c2ln"}}},{"toolUse":{"toolUseId":"a","name":"now","input":{}}}]`)
}
