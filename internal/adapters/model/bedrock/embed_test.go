package bedrock

import (
	"testing"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

func TestEmbeddings(t *testing.T) {
	modeltest.Embeddings{
		Dialect: dialect, Name: "amazon.titan-embed-text-v2:0", Path: "/model/amazon.titan-embed-text-v2:0/invoke", Most: 1,
		Texts: "inputText", Dimensions: "dimensions",
		Answer: func(v [][]float32) any { return map[string]any{"embedding": v[0], "inputTextTokenCount": 1} },
	}.Run(t)
	modeltest.Embeddings{
		Dialect: dialect, Name: "eu.cohere.embed-v4:0", Path: "/model/eu.cohere.embed-v4:0/invoke", Most: 96,
		Texts: "texts", Dimensions: "output_dimension", Role: "input_type", Query: "search_query", Passage: "search_document",
		Answer: func(v [][]float32) any { return map[string]any{"embeddings": map[string]any{"float": v}} }, Uncounted: true,
	}.Run(t)

	_, _, err := dialect.Define(t, nil, nil).(model.Embedder).Embed(t.Context(), modeltest.Fill, []string{"text"}, false)
	modeltest.WantFailure(t, err, model.Rejected, "base_model")
}
