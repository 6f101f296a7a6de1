package wire_test

import (
	"testing"
	"time"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

func send(t *testing.T, path string, status int, body string) error {
	t.Helper()
	s := modeltest.Server{Response: modeltest.Response{Status: status, Body: body}}
	post, err := wire.Keyed(s.Client(), "http://model.test", path, "", modeltest.Fill)
	if err != nil {
		t.Fatal(err)
	}
	return post.Send(t.Context(), nil)
}

func TestWrongNameOrWrongAddress(t *testing.T) {
	const path = "/v1/models/m:generate"
	for body, want := range map[string]string{
		`{"error":{"code":"DeploymentNotFound","message":"It does not exist."}}`: "no such model",
		`{"error":{"code":404,"message":"models/m is not found"}}`:               "no such model",
		`{"error":{"code":"404","message":"Resource not found"}}`:                "no API at " + path,
		`{"error":{"message":"Invalid URL (POST ` + path + `)"}}`:                "no API at " + path,
	} {
		modeltest.WantFailure(t, send(t, path, 404, body), model.NotFound, want)
	}
	modeltest.WantFailure(t, send(t, path, 400, `{"message":"The provided model identifier is invalid."}`), model.NotFound, "no such model")
}

func TestGooglesQuotas(t *testing.T) {
	for quota, cause := range map[string]model.Cause{"RequestsPerMinute": model.Busy, "RequestsPerDay": model.OutOfCredit} {
		err := send(t, "/", 429, `{"error":{"code":429,"message":"You exceeded your current quota.","details":[
			{"violations":[{"quotaId":"`+quota+`"}]},{"retryDelay":"12.5s"}]}}`)
		modeltest.Equal(t, "pause", modeltest.WantFailure(t, err, cause, "quota").RetryAfter, 12500*time.Millisecond)
	}
}

func TestOutputIsDroppedOnlyWhenItIsBlamed(t *testing.T) {
	for message, want := range map[string][]bool{
		"This response_format type is unavailable now": {true, false},
		"The compiled grammar is too large":            {true, false},
		"temperature is out of range":                  {true},
	} {
		var withOutput []bool
		_, err := wire.OutputIfAccepted(model.Request{Output: []byte(modeltest.Person)}, func(req model.Request) (model.Reply, error) {
			withOutput = append(withOutput, req.Output != nil)
			return model.Reply{}, send(t, "/", 400, message)
		})
		modeltest.WantFailure(t, err, model.Rejected, message)
		modeltest.Equal(t, message, withOutput, want)
	}
}
