package index

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"beadle/internal/ground/db"
)

// Write removes the keys in remove and replaces the documents in put, in one transaction together with `with`,
// which may be nil. That runs first, and may refuse it all by an error. Searches that begin after Write returns
// see all of it, on every node, and none ever sees half.
func (x *Index) Write(ctx context.Context, base Base, put []Document, remove []string, with db.Change) error {
	drafts, err := prepare(put)
	if err != nil {
		return err
	}
	var chunks []*draftChunk
	for _, d := range drafts {
		chunks = append(chunks, d.chunks...)
	}
	return x.change(ctx, with, func(s store) error {
		if len(put)+len(remove) == 0 {
			return nil
		}
		w := writer{store: s, edits: map[int64]*edit{}}
		if err := w.lock(base, len(chunks) > 0); db.Missing(err) {
			return nil
		} else if err != nil {
			return err
		}
		var old []string
		for _, key := range remove {
			old = append(old, documentID(w.base, key))
		}
		for _, d := range drafts {
			d.id = documentID(w.base, d.Key)
			old = append(old, d.id)
		}
		if err := w.remove(old); err != nil {
			return err
		}
		if err := w.add(chunks); err != nil {
			return err
		}
		return w.describe(drafts)
	})
}

// writer makes the next version of a base.
type writer struct {
	store
	base, version int64
	// edits has the blocks that have lost chunks.
	edits map[int64]*edit
}

// lock raises the base's version, which makes its other writers wait for this one's commit.
func (w *writer) lock(base Base, create bool) error {
	// An upsert alone would use up an id each time.
	err := w.row("UPDATE index_bases SET version = version + 1 WHERE project = $1 AND name = $2 RETURNING id, version",
		base.Project, base.Name).Scan(&w.base, &w.version)
	if !create || !db.Missing(err) {
		return err
	}
	return w.row(`INSERT INTO index_bases (project, name, version) VALUES ($1, $2, 1)
		ON CONFLICT (project, name) DO UPDATE SET version = index_bases.version + 1 RETURNING id, version`,
		base.Project, base.Name).Scan(&w.base, &w.version)
}

// remove deletes the rows of documents, and notes what their blocks must lose.
func (w *writer) remove(documents []string) error {
	var (
		chunks []int64
		id     int64
		packed []byte
	)
	err := w.each("DELETE FROM index_documents WHERE id "+w.among(1)+" RETURNING chunks",
		[]any{w.set(documents)}, []any{&packed}, func() { chunks = append(chunks, unpackNumbers(packed)...) })
	if err != nil || len(chunks) == 0 {
		return err
	}
	if err := w.exec("DELETE FROM index_vectors WHERE id "+w.among(1), w.set(chunks)); err != nil {
		return err
	}
	return w.each("DELETE FROM index_chunks WHERE id "+w.among(1)+" RETURNING id, lists", []any{w.set(chunks)},
		[]any{&id, &packed}, func() {
			block, slot := locate(id)
			if w.edits[block] == nil {
				w.edits[block] = newEdit(block)
			}
			w.edits[block].vacate(slot, unpackNumbers(packed))
		})
}

// add puts chunks in the blocks that are changing anyway, then in others with room, and then in new ones.
func (w *writer) add(chunks []*draftChunk) error {
	changing := slices.Sorted(maps.Keys(w.edits))
	for len(changing) > 0 || len(chunks) > 0 {
		var (
			e   *edit
			err error
		)
		if len(changing) > 0 {
			e, changing = w.edits[changing[0]], changing[1:]
			e.block, err = w.loadBlock(e.id)
		} else {
			e, err = w.room()
		}
		if err != nil {
			return err
		}
		if chunks, err = e.apply(w.store, w.version, chunks); err != nil {
			return err
		}
		delete(w.edits, e.id)
	}
	return nil
}

func (w *writer) room() (*edit, error) {
	var roomy, last int64
	err := w.row(`SELECT coalesce((SELECT min(id) FROM index_blocks WHERE roomy AND id BETWEEN $1 AND $2), 0),
		coalesce((SELECT max(id) FROM index_blocks WHERE id BETWEEN $1 AND $2), $1)`, blockRange(w.base)...).Scan(&roomy, &last)
	e := newEdit(cmp.Or(roomy, last+1))
	if err == nil && roomy != 0 {
		e.block, err = w.loadBlock(roomy)
	}
	return e, err
}

// describe stores the documents, once their chunks have slots.
func (w *writer) describe(drafts []*draft) error {
	var rows [][]any
	for _, d := range drafts {
		var chunks []int64
		for _, c := range d.chunks {
			chunks = append(chunks, c.id)
		}
		if len(chunks) > 0 {
			rows = append(rows, []any{d.id, packNumbers(chunks), blob(d.Key), blob(d.Name), blob(d.Title), blob(d.Metadata)})
		}
	}
	return w.insert("INSERT INTO index_documents (id, chunks, key, name, title, metadata) VALUES %s", columns(6), rows)
}

// blob returns bytes that are never nil, which would be stored as null.
func blob[T ~string | ~[]byte](text T) []byte { return append([]byte{}, text...) }
