// Package retriever is the contract between Beadle and the stores that find passages. Rewriting a question,
// reranking and shaping the results are done above it, once for all stores.
package retriever

import (
	"context"
	"encoding/json"

	"beadle/internal/ground/index"
)

// Retriever finds passages in one collection.
type Retriever interface {
	// Retrieve returns the best passages, best first. It applies the whole filter before it ranks, or fails.
	Retrieve(ctx context.Context, q Query) ([]Passage, error)
}

// Describer is a [Retriever] that can show a model what there is to filter by.
type Describer interface {
	// Fields samples the metadata of the documents that the readers may see.
	Fields(ctx context.Context, readers []string) (map[string][]json.RawMessage, error)
}

// Keeper is a [Retriever] that has its documents whole.
type Keeper interface {
	// Whole returns a document's text, or nothing if it is gone or the readers may not see it.
	Whole(ctx context.Context, document string, readers []string) (string, error)
}

type (
	// Filter narrows a query.
	Filter = index.Filter
	// Condition is a filter on one field of metadata.
	Condition = index.Condition
	// Boosts weigh the fields.
	Boosts = index.Boosts
)

// Query asks for passages.
type Query struct {
	Text string
	// Related are more words to look for, which do not change what the text means.
	Related string
	// Embed gives the vector of a text by the collection's embedder, and names its space.
	Embed                       func(ctx context.Context, text string) (vector []float32, space string, err error)
	TopK                        int
	VectorWeight, KeywordWeight float64
	Boosts                      Boosts
	MinSimilarity               *float64
	Filter                      Filter
}

// Passage is a part of a document that was found.
type Passage struct {
	Knowledge  string          `json:"knowledge"`
	Document   string          `json:"document" doc:"Its name."`
	Row        string          `json:"row,omitempty" doc:"The row's id, if the document is a table."`
	Title      string          `json:"title,omitempty"`
	Page       int             `json:"page,omitzero"`
	Heading    string          `json:"heading,omitempty"`
	Text       string          `json:"text"`
	Score      float64         `json:"score" doc:"From 0 to 1. It orders the results of one search."`
	Similarity float64         `json:"similarity,omitzero" doc:"The cosine that min_similarity is compared with. It means the same in every search."`
	Metadata   json.RawMessage `json:"metadata,omitzero"`
}
