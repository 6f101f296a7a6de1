package modeltest

import (
	"net/http"
	"testing"

	"beadle/internal/contracts/model"
)

// OpenAIFaults are the faults of both of OpenAI's dialects.
var OpenAIFaults = map[model.Cause]Response{
	model.Unauthorized: openAIFault(http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided."),
	model.NotFound:     openAIFault(http.StatusNotFound, "model_not_found", "The model `m` does not exist."),
	model.TooLong:      openAIFault(http.StatusBadRequest, "context_length_exceeded", "Your input is too much."),
	model.Busy:         openAIFault(http.StatusTooManyRequests, "rate_limit_exceeded", "Rate limit reached."),
	model.OutOfCredit:  openAIFault(http.StatusTooManyRequests, "insufficient_quota", "Check your plan."),
}

func openAIFault(status int, code, message string) Response {
	e := map[string]any{"message": message, "type": "invalid_request_error", "param": nil, "code": code}
	return Response{Status: status, Body: JSON(map[string]any{"error": e})}
}

// Moderates holds a provider to OpenAI's moderation API.
func Moderates(t *testing.T, d Dialect) {
	var s Server
	moderate := func(name string, r Response) ([]string, error) {
		s.Response = r
		return d.Define(t, s.Client(), map[string]any{"model": name}).(model.Moderator).Moderate(t.Context(), Fill, "text", patience)
	}
	for result, want := range map[string][]string{
		`{"flagged":true,"categories":{"violence":true,"sexual":false,"hate":true}}`: {"hate", "violence"},
		`{"flagged":false,"categories":{"hate":false,"illicit":null}}`:               nil,
		`{"categories":{"pii":true}}`:                                                {"pii"},
		`{"flagged":true}`:                                                           {"unspecified"},
	} {
		got, err := moderate("chat", Response{Body: `{"results":[` + result + `]}`})
		Equal(t, result, []any{got, err}, []any{want, nil})
	}
	s.Holds(t, "@this", `{"input":"text"}`)
	Equal(t, "request", []string{s.Request.URL.Path, s.Request.Header.Get("Authorization")}, []string{"/moderations", "Bearer " + Key})

	// An answer that gives no verdict must not pass for a clean one.
	for _, body := range []string{`{"results":[]}`, `{"results":[{"categories":{"hate":false`, "data: {}\n\n"} {
		_, err := moderate("text-moderation-stable", Response{Body: body})
		WantFailure(t, err, model.Garbled, "")
	}
	s.Holds(t, "model", `"text-moderation-stable"`)
	_, err := moderate("chat", OpenAIFaults[model.Unauthorized])
	WantFailure(t, err, model.Unauthorized, "Incorrect")
}
