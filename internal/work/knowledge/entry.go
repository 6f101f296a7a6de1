package knowledge

import (
	"context"
	"slices"

	"beadle/internal/ground/index"
	"beadle/internal/work/chunk"
)

// entry is a document or a row, ready to be embedded.
type entry struct {
	key, name, title string
	Labels
	chunks []chunk.Chunk
}

// embedAll returns entries as the index takes them. If that takes several calls, it tells of its progress.
func (e embedder) embedAll(ctx context.Context, entries []entry, progress func(percent int) error) ([]index.Document, error) {
	var texts []string
	for _, entry := range entries {
		for _, c := range entry.chunks {
			texts = append(texts, c.Context+c.Text)
		}
	}
	vectors := make([][]float32, 0, len(texts))
	for part := range slices.Chunk(texts, 2*batchSize) {
		more, err := e.embed(ctx, nil, part, false)
		if vectors = append(vectors, more...); err == nil && len(vectors) < len(texts) {
			err = progress(100 * len(vectors) / len(texts))
		}
		if err != nil {
			return nil, err
		}
	}
	docs := make([]index.Document, len(entries))
	for i, entry := range entries {
		docs[i] = index.Document{
			Key: entry.key, Name: entry.name, Title: entry.title, Tags: entry.Tags, ACL: entry.ACL, Metadata: entry.Metadata, Space: e.job.Space(),
		}
		for _, c := range entry.chunks {
			docs[i].Chunks = append(docs[i].Chunks, index.Chunk{Page: c.Page, Heading: c.Heading, Text: c.Text, Vector: vectors[0]})
			vectors = vectors[1:]
		}
	}
	return docs, nil
}
