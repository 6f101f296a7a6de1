package responses

import (
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/gpt"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

var callIDs = regexp.MustCompile(`^.{1,64}$`)

type request struct {
	Model        string           `json:"model"`
	Instructions string           `json:"instructions,omitzero"`
	Input        []item           `json:"input"`
	Tools        []tool           `json:"tools,omitzero"`
	ToolChoice   model.ToolChoice `json:"tool_choice,omitzero"`
	Parallel     *bool            `json:"parallel_tool_calls,omitzero"`
	Temperature  *float64         `json:"temperature,omitzero"`
	MaxTokens    int              `json:"max_output_tokens,omitzero"`
	Reasoning    struct {
		Effort  model.Effort `json:"effort,omitzero"`
		Summary string       `json:"summary,omitzero"`
	} `json:"reasoning,omitzero"`
	Text struct {
		Format *format `json:"format"`
	} `json:"text,omitzero"`
	Include []string `json:"include,omitzero"`
	// Store is always sent, as false: otherwise the provider keeps the conversation.
	Store  bool `json:"store"`
	Stream bool `json:"stream,omitzero"`
}

type format struct {
	Type string `json:"type"`
	gpt.Format
}

type tool struct {
	Type        string         `json:"type"`
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Parameters  jsontext.Value `json:"parameters"`
	// Strict is always sent: left out, it would make optional arguments required.
	Strict bool `json:"strict"`
}

func (s *Shared) newRequest(req model.Request, origin string) *request {
	traits := gpt.Of(s.Model, s.Supports)
	schemas := traits.Schemas(req)
	r := &request{
		Model: s.Model, Instructions: req.System, Temperature: req.Temperature, MaxTokens: req.MaxTokens,
		Input: newInput(wire.Rules{Origin: origin, CallIDs: callIDs, Picky: true}.Mend(req.Messages)), Stream: req.OnText != nil,
	}
	if r.Reasoning.Effort = req.Effort; s.Summary {
		r.Reasoning.Summary = "auto"
	}
	if traits.Reasons() || req.Effort != "" || s.Summary { // a model that does not reason may refuse this
		r.Include = []string{"reasoning.encrypted_content"}
	}
	if schemas.Format != nil {
		r.Text.Format = &format{"json_schema", *schemas.Format}
	}
	for _, f := range req.Tools {
		t := tool{Type: "function", Name: f.Name, Description: f.Description}
		t.Parameters, t.Strict = schemas.Tool(f)
		r.Tools, r.ToolChoice = append(r.Tools, t), req.ToolChoice
	}
	if req.Serial && r.Tools != nil {
		r.Parallel = new(false)
	}
	return r
}
