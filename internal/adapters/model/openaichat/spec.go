package openaichat

import (
	"context"
	"net/http"
	"strings"
	"time"

	"beadle/internal/adapters/model/gpt"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
	"beadle/internal/ground/definition"
)

// Spec defines a model on any server that speaks the dialect.
type Spec struct {
	model.Common
	BaseURL string `json:"base_url" doc:"The address below which /chat/completions is found, such as https://api.openai.com/v1."`
	APIKey  string `json:"api_key,omitempty" form:"common,credential" doc:"Sent as a bearer token. Write it as \"{{secrets.NAME}}\"."`
	wire.Vectors
	model.Hearing
	model.Speaking

	http *http.Client
}

// Variant is the provider openai-compatible, whose requests go through client.
func Variant(client *http.Client) definition.Variant {
	return definition.Variant{
		Name: "openai-compatible", Doc: "Any server that speaks OpenAI's chat format, such as Ollama or vLLM.",
		New: func() definition.Spec { return &Spec{http: client} },
	}
}

// Check implements [definition.Spec].
func (s *Spec) Check(c *definition.Check) {
	c.AdminOnly()
	wire.CheckBaseURL(c.At("base_url"), s.BaseURL, "https://api.openai.com/v1", path)
	c.At("api_key").Credential(s.APIKey)
}

// Ollama is known by its port. Its window is larger on a large GPU, but it does not say so in this dialect.
const (
	ollamaPort   = ":11434/"
	ollamaWindow = 4096
)

// Generate implements [model.Provider].
func (s *Spec) Generate(ctx context.Context, creds model.Credentials, req model.Request) (model.Reply, error) {
	if s.Window == 0 && strings.Contains(s.BaseURL, ollamaPort) && model.TokensIn(req.Size()) > ollamaWindow {
		return model.Reply{}, wire.Failure(model.TooLong, "by default Ollama reads %d tokens, and drops the rest without an error; "+
			"give it more with OLLAMA_CONTEXT_LENGTH, and set the model's context_window to that", ollamaWindow)
	}
	key, err := creds.Fill(s.APIKey, wire.Hostname(s.BaseURL))
	if err != nil {
		return model.Reply{}, err
	}
	return Client{HTTP: s.http, BaseURL: s.BaseURL, APIKey: key, Model: s.Model, Supports: s.Supports}.Generate(ctx, req)
}

// Moderate implements [model.Moderator].
func (s *Spec) Moderate(ctx context.Context, creds model.Credentials, text string, patience time.Duration) ([]string, error) {
	return gpt.Moderator{HTTP: s.http, BaseURL: s.BaseURL, APIKey: s.APIKey, Model: s.Model}.Moderate(ctx, creds, text, patience)
}

// Objections implements [model.Provider].
func (s *Spec) Objections(req model.Request) []model.Objection {
	traits := quirksOf(wire.Hostname(s.BaseURL)).traits(s.Model, s.Supports)
	o := traits.Objections(req)
	o.Add(traits.NeedsResponses(req), model.ReasoningEffort,
		"in this dialect it calls tools only when this is none; give the model the provider openai or azure")
	return o
}
