// Package openaichat speaks the OpenAI chat-completions dialect, in the many forms that real
// servers give it.
package openaichat

import (
	"context"
	"net/http"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

const path = "/chat/completions"

// Client calls one model on one server. It holds no state and is cheap to build for each call.
type Client struct {
	// HTTP must not be nil.
	HTTP *http.Client
	// BaseURL is what precedes /chat/completions. It may carry a query.
	BaseURL string
	// APIKey is sent as a bearer token, unless it is empty.
	APIKey   string
	Model    string
	Supports model.Supports
}

// Generate makes one attempt at req. It fails with a [*model.Error], or with the cause of ctx once
// that has ended. It calls req.OnText on the caller's goroutine.
func (c Client) Generate(ctx context.Context, req model.Request) (model.Reply, error) {
	endpoint, err := wire.Endpoint(c.BaseURL, path)
	if err != nil {
		return model.Reply{}, err
	}
	origin, q := wire.Origin(endpoint, c.Model), quirksOf(endpoint.Hostname())
	return wire.OutputIfAccepted(req, func(req model.Request) (model.Reply, error) {
		body := newRequest(req, c.Model, origin, q, q.traits(c.Model, c.Supports).Schemas(req))
		post := wire.Post{HTTP: c.HTTP, URL: endpoint, Key: c.APIKey, Body: body}
		return post.Ask(ctx, req, origin, &answer{})
	})
}
