package index

import (
	"context"

	"beadle/internal/ground/db"
)

// Chunks returns up to most of a document's chunks, in order, after skipping some. They have no vectors.
func (x *Index) Chunks(ctx context.Context, base Base, key string, skip, most int) (chunks []Chunk, err error) {
	err = x.read(ctx, base, func(s store, v *view) error {
		var packed []byte
		if err := s.row("SELECT chunks FROM index_documents WHERE id = $1", documentID(v.base, key)).Scan(&packed); db.Missing(err) {
			return nil
		} else if err != nil {
			return err
		}
		ids := unpackNumbers(packed)
		ids = ids[min(skip, len(ids)):]
		if ids = ids[:min(most, len(ids))]; len(ids) == 0 {
			return nil
		}
		var c Chunk
		return s.each("SELECT page, heading, text FROM index_chunks WHERE id "+s.among(1)+" ORDER BY position", []any{s.set(ids)},
			[]any{&c.Page, &c.Heading, &c.Text}, func() { chunks = append(chunks, c) })
	})
	return chunks, err
}
