package knowledge

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"beadle/internal/contracts/retriever"
	"beadle/internal/ground/db"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/index"
)

// own is the retriever of a base whose documents Beadle keeps itself.
type own struct{ Base }

// Retrieve implements [retriever.Retriever].
func (b own) Retrieve(ctx context.Context, q retriever.Query) (passages []retriever.Passage, err error) {
	if row, err := b.library.runs.DB.Read.GetBase(ctx, b.Project, b.Name); db.Missing(err) || row.Doomed {
		return nil, nil // it holds nothing, so no model need be loaded
	}
	query := index.Query{
		Text: strings.TrimSpace(q.Text + " " + q.Related), TopK: q.TopK, VectorWeight: q.VectorWeight, KeywordWeight: q.KeywordWeight,
		Boosts: q.Boosts, MinSimilarity: q.MinSimilarity, Filter: q.Filter,
	}
	if q.VectorWeight > 0 || q.MinSimilarity != nil {
		if query.Vector, query.Space, err = q.Embed(ctx, q.Text); err != nil {
			return nil, err
		}
	}
	hits, err := b.library.index.Search(ctx, b.Base.Base, query)
	for _, hit := range hits {
		_, row, _ := strings.Cut(hit.Key, rowMark)
		passages = append(passages, retriever.Passage{
			Document: hit.Name, Row: row, Title: hit.Title, Page: hit.Page, Heading: hit.Heading, Text: hit.Text,
			Score: hit.Score, Similarity: hit.Similarity, Metadata: hit.Metadata,
		})
	}
	return passages, err
}

// Fields implements [retriever.Describer].
func (b own) Fields(ctx context.Context, readers []string) (map[string][]json.RawMessage, error) {
	return b.library.index.Fields(ctx, b.Base.Base, readers)
}

// Whole implements [retriever.Keeper].
func (b own) Whole(ctx context.Context, name string, readers []string) (string, error) {
	c, err := b.readable(ctx, name, readers) // it may have been replaced since it was found
	return c.Markdown(), err
}

// readable returns a document's content, or nothing if it is gone or the readers may not see it.
func (b Base) readable(ctx context.Context, name string, readers []string) (content, error) {
	c, err := b.content(ctx, name)
	if fault.KindOf(err) == fault.NotFound || len(c.ACL) > 0 && !slices.ContainsFunc(readers, func(r string) bool { return slices.Contains(c.ACL, r) }) {
		return content{}, nil
	}
	return c, err
}
