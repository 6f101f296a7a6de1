package openaichat

import (
	"testing"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

func at(host, name string) map[string]any {
	return map[string]any{"base_url": "https://" + host + "/v1", "model": name}
}

func TestSettingsAreSent(t *testing.T) {
	s := dialect.Sends(t, nil, model.Request{Tools: modeltest.Tools, Effort: model.High, Serial: true, Strict: true})
	s.Holds(t, `[reasoning_effort,parallel_tool_calls,tools.#.function.strict]`, `["high",false,[true,true]]`)
}

func TestSchemaIsSentOnlyWhereItWorks(t *testing.T) {
	tests := []struct {
		host  string
		tools []model.Function
		want  string
	}{
		{"model.test", nil, `"json_schema"`},
		{"model.test", modeltest.Tools, ""},
		{"api.openai.com", modeltest.Tools, `"json_schema"`},
		{"api.deepseek.com", nil, ""},
	}
	for _, tt := range tests {
		req := model.Request{Output: []byte(modeltest.Person), Tools: tt.tools}
		dialect.Sends(t, at(tt.host, "m"), req).Holds(t, "response_format.type", tt.want)
	}
}

func TestObjectsOnlyOnKnownHosts(t *testing.T) {
	req := model.Request{Temperature: new(0.2)}
	dialect.Objects(t, at("api.openai.com", "o3"), req, "temperature")
	dialect.Objects(t, at("model.test", "o3"), req)
	dialect.Objects(t, map[string]any{"supports": map[string]bool{"temperature": false}}, req, "temperature")

	req = model.Request{Tools: modeltest.Tools}
	dialect.Objects(t, at("api.openai.com", "gpt-5.4"), req)
	dialect.Objects(t, at("api.openai.com", "gpt-5.6-luna"), req, "reasoning_effort")
	req.Effort = model.NoEffort
	dialect.Objects(t, at("api.openai.com", "gpt-5.6-luna"), req)
}

func TestModeration(t *testing.T) { modeltest.Moderates(t, dialect) }
