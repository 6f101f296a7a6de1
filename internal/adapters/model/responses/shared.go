package responses

import (
	"context"
	"net/http"

	"beadle/internal/adapters/model/gpt"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
	"beadle/internal/ground/definition"
)

const (
	path = "/responses"
	// leastOutput is the lowest output limit that the API takes.
	leastOutput = 16
)

// Shared holds the settings that both providers have.
type Shared struct {
	model.Common
	APIKey  string `json:"api_key,omitempty" form:"common,credential" doc:"Write it as \"{{secrets.NAME}}\"."`
	Summary bool   `json:"reasoning_summary,omitempty" doc:"Asks a reasoning model for a summary of its thoughts. OpenAI gives these only to verified organisations."`
	wire.Vectors

	http *http.Client
}

func (s *Shared) check(c *definition.Check, base, example, added string) {
	c.AdminOnly()
	wire.CheckBaseURL(c.At("base_url"), base, example, added)
	c.At("api_key").Credential(s.APIKey)
}

// Objections implements [model.Provider].
func (s *Shared) Objections(req model.Request) []model.Objection {
	o := gpt.Of(s.Model, s.Supports).Objections(req)
	o.Add(tooLittle(req), model.MaxTokens, "its output limit is at least 16; raise this")
	return o
}

func tooLittle(req model.Request) bool { return req.MaxTokens > 0 && req.MaxTokens < leastOutput }

func (s *Shared) generate(ctx context.Context, post wire.Post, req model.Request) (model.Reply, error) {
	if tooLittle(req) {
		return model.Reply{}, wire.Failure(model.Exhausted, "the output limit is %d tokens, and the provider takes none below %d",
			req.MaxTokens, leastOutput)
	}
	origin := wire.Origin(post.URL, s.Model)
	return wire.OutputIfAccepted(req, func(req model.Request) (model.Reply, error) {
		post.Body = s.newRequest(req, origin)
		return post.Ask(ctx, req, origin, &answer{})
	})
}
