package gemini

import (
	"strings"
	"testing"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

func TestAddresses(t *testing.T) {
	const here, published = "http://model.test", "/publishers/google/models/m"
	for _, c := range []struct {
		modeltest.Dialect
		fields object
		want   string
	}{
		{gemini, object{"base_url": here + "/"}, here + "/v1beta/models/m"},
		{gemini, object{"base_url": here + "/v1"}, here + "/v1/models/m"},
		{gemini, object{"base_url": here + "/v1beta/models/", "model": "models/m"}, here + "/v1beta/models/m"},
		{gemini, object{"base_url": here + "/v1/team/google"}, here + "/v1/team/google/v1beta/models/m"},
		{gemini, object{"model": "tunedModels/m"}, here + "/v1beta/tunedModels/m"},
		{vertex, object{"base_url": nil}, vertexAddress + "/v1beta1" + published},
		{vertex, object{"base_url": here + "/v1", "project": "p", "model": "google/m"}, here + "/v1/projects/p/locations/global" + published},
		{vertex, object{"base_url": here + "/v1/projects/q/locations/l/publishers/google", "project": "p"}, here + "/v1/projects/q/locations/l" + published},
		{vertex, object{"project": "p", "model": "projects/q/locations/l/endpoints/7"}, here + "/v1beta1/projects/q/locations/l/endpoints/7"},
		{vertex, object{"base_url": nil, "project": "p", "location": "eu"}, "https://aiplatform.eu.rep.googleapis.com/v1beta1/projects/p/locations/eu" + published},
		{
			vertex, object{"base_url": "https://us-west1-aiplatform.googleapis.com", "project": "p"},
			"https://us-west1-aiplatform.googleapis.com/v1beta1/projects/p/locations/us-west1" + published,
		},
	} {
		if c.fields["model"] == nil {
			c.fields["model"] = "m"
		}
		r := c.Sends(t, c.fields, model.Request{}).Request
		modeltest.Equal(t, "address", strings.TrimSuffix(r.URL.String(), ":generateContent"), c.want)
		modeltest.Equal(t, "key", r.Header.Get("X-Goog-Api-Key"), modeltest.Key)
	}
}

func TestProblems(t *testing.T) {
	gemini.WantProblems(t, map[string]object{
		"needs an api_key":      {"base_url": nil, "api_key": nil},
		"must end at the API's": {"base_url": "http://model.test/v1beta/openai/"},
		"must be a model's id":  {"model": "../files"},
	})
	vertex.WantProblems(t, map[string]object{
		"needs one of":       {"base_url": nil, "api_key": nil},
		"only one of":        {"credentials": "{{secrets.ACCOUNT}}"},
		"must be a location": {"location": "model.test/"},
		"must be a project":  {"project": "My Project"},
		"are sent only to":   {"api_key": nil, "ambient_credentials": true, "base_url": "https://googleapis.com.model.test"},
	})
}

func TestObjections(t *testing.T) {
	for _, c := range []struct {
		name string
		req  model.Request
		want string
	}{
		{"gemini-2.5-flash", model.Request{Effort: model.NoEffort, Temperature: new(1.5), Strict: true, Serial: true}, "parallel_tool_calls?"},
		{"models/gemini-2.5-pro", model.Request{Effort: model.NoEffort}, "reasoning_effort"},
		{"gemini-2.5-flash-lite", model.Request{Effort: model.Low, MaxTokens: 500}, "max_tokens"},
		{"gemini-2.0-flash", model.Request{Effort: model.Low, Strict: true}, "reasoning_effort strict_schemas?"},
		{"gemini-3-pro-preview", model.Request{Effort: model.Medium}, "reasoning_effort"},
		{"gemini-3.8-flash", model.Request{Effort: model.Medium, Temperature: new(0.0)}, "temperature"},
	} {
		gemini.Objects(t, object{"model": c.name}, c.req, strings.Fields(c.want)...)
	}
	corrected := object{"model": "gemini-3.8-flash", "supports": object{"temperature": true, "reasoning_effort": true, "images": false}}
	req := model.Request{Effort: model.Minimal, Temperature: new(0.0), Messages: []model.Message{{Images: []model.Image{{}}}}}
	gemini.Objects(t, corrected, req, "images")
}
