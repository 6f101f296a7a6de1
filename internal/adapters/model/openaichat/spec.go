package openaichat

import (
	"context"
	"net/http"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
	"beadle/internal/ground/definition"
)

// Spec defines a model on any server that speaks the dialect.
type Spec struct {
	model.Common
	BaseURL string `json:"base_url" doc:"The address below which /chat/completions is found, such as https://api.openai.com/v1."`
	APIKey  string `json:"api_key,omitempty" doc:"Sent as a bearer token. Write it as \"{{secrets.NAME}}\"."`

	http *http.Client
}

// Variant is the provider openai-compatible, whose requests go through client.
func Variant(client *http.Client) definition.Variant {
	return definition.Variant{Name: "openai-compatible", New: func() definition.Spec { return &Spec{http: client} }}
}

// Check implements [definition.Spec].
func (s *Spec) Check(c *definition.Check) {
	c.AdminOnly()
	wire.CheckBaseURL(c.At("base_url"), s.BaseURL, "https://api.openai.com/v1", path)
	c.At("api_key").Credential(s.APIKey)
}

// Generate implements [model.Provider].
func (s *Spec) Generate(ctx context.Context, fill model.Credentials, req model.Request) (model.Reply, error) {
	key, err := fill(s.APIKey, wire.Hostname(s.BaseURL))
	if err != nil {
		return model.Reply{}, err
	}
	return Client{HTTP: s.http, BaseURL: s.BaseURL, APIKey: key, Model: s.Model}.Generate(ctx, req)
}

// Objections implements [model.Provider]. Any server may be behind the dialect, so none is known.
func (*Spec) Objections(model.Request) []model.Objection { return nil }
