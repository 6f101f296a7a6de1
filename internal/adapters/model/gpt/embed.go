package gpt

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// EmbeddingsPath follows the address of an API.
const EmbeddingsPath = "/embeddings"

// Embedder speaks OpenAI's embeddings API.
type Embedder struct{ wire.Embedding }

// EmbedderAt describes the model that settings name on the server at address. Many open models read only
// 512 tokens, and their servers take 32 texts. That many of OpenAI's longest also fit its limit on a request.
func EmbedderAt(address string, settings *model.Common, v wire.Vectors) Embedder {
	e := wire.Embedding{Vectors: v, Settings: settings, Window: 512, Size: 32}
	if u, err := wire.Endpoint(address, ""); err == nil {
		e.Origin = wire.Origin(u, settings.Model)
	}
	if strings.Contains(settings.Model, "text-embedding-3") || strings.Contains(settings.Model, "text-embedding-ada") {
		e.Window = 8191
	}
	return Embedder{e}
}

// Through embeds texts with post, which has its address and credentials.
func (e Embedder) Through(ctx context.Context, post wire.Post, texts []string, query bool) ([][]float32, int64, error) {
	return e.Embed(ctx, texts, query, func(ctx context.Context, texts []string) ([]gjson.Result, int64, error) {
		post := post
		post.Body = struct {
			Model      string   `json:"model"`
			Input      []string `json:"input"`
			Dimensions int      `json:"dimensions,omitzero"`
		}{e.Settings.Model, texts, e.Dimensions}
		data, answer, err := post.List(ctx, e.Settings.Patience(), "data")
		return wire.Field(data, "embedding"), Billed(answer), err
	})
}

// Billed returns the tokens that an answer with no output reports, under either of their names.
func Billed(answer gjson.Result) int64 {
	usage := answer.Get("usage")
	return max(usage.Get("prompt_tokens").Int(), usage.Get("total_tokens").Int(), 0)
}
