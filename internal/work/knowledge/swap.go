package knowledge

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"beadle/internal/contracts/model"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/index"
	"beadle/internal/ground/schema"
)

// rowsAtOnce bounds the rows in one write, for which all others wait.
const rowsAtOnce = 2000

// storeTable embeds the rows that have changed, and only then swaps them in, so a failure changes nothing.
func (b Base) storeTable(ctx context.Context, e embedder, ruler model.Ruler, in *intake) error {
	stored, err := b.library.runs.DB.Read.ListRowDigests(ctx, b.Project, b.Name, in.Name)
	if err != nil {
		return err
	}
	stale := make(map[string][]byte, len(stored))
	for _, row := range stored {
		stale[row.ID] = row.Digest
	}
	var changed []Row
	for recipe, i := e.recipe(), 0; i < len(in.rows); i++ {
		if row := in.rows[i]; bytes.Equal(stale[row.ID], rowDigest(row, in, recipe)) {
			delete(stale, row.ID)
		} else {
			changed = append(changed, row)
		}
	}
	docs, err := b.embedRows(ctx, e, ruler, in, changed, func(percent int) error { return b.advance(ctx, in, percent, 0) })
	content, _ := schema.Marshal(in.content) // text, and labels that were checked
	// The first write takes all the stale rows out, so that no row is ever under other labels than its table's.
	gone := slices.Collect(maps.Keys(stale))
	for last := false; err == nil && !last; {
		n := min(len(changed), rowsAtOnce)
		last = n == len(changed)
		err = b.library.index.Write(ctx, b.Base, docs[:n], append(rowKeys(in.Name, gone), in.Name), func(ctx context.Context, tx db.Tx) error {
			if err := b.progress(ctx, tx, in, 99, 0); err != nil {
				return err
			}
			err := deleteRows(ctx, tx, b.Base, in.Name, gone)
			if err = cmp.Or(err, b.setRows(ctx, tx, e, in, changed[:n])); err == nil && last {
				return b.finish(ctx, tx, e, in, content, len(in.rows))
			}
			return cmp.Or(err, tx.SetContent(ctx, query.SetContentParams{Project: b.Project, Base: b.Name, Name: in.Name, Content: content}))
		})
		changed, docs, gone = changed[n:], docs[n:], nil
	}
	return err
}

func rowDigest(row Row, in *intake, recipe string) []byte {
	return digest(row.Cells, in.content.Labels, recipe)
}

func (b Base) embedRows(ctx context.Context, e embedder, ruler model.Ruler, in *intake, rows []Row, progress func(int) error) ([]index.Document, error) {
	entries := make([]entry, len(rows))
	for i, row := range rows {
		entries[i] = b.entryOf(in.Name, in.content.Labels, row, ruler)
	}
	return e.embedAll(ctx, entries, progress)
}

func (b Base) setRows(ctx context.Context, tx db.Tx, e embedder, in *intake, rows []Row) (err error) {
	for recipe, i := e.recipe(), 0; err == nil && i < len(rows); i++ {
		cells, _ := schema.Marshal(rows[i].Cells) // only text
		err = tx.SetRow(ctx, query.SetRowParams{
			Project: b.Project, Base: b.Name, Name: in.Name, ID: rows[i].ID, Cells: cells, Digest: rowDigest(rows[i], in, recipe),
		})
	}
	return err
}

func deleteRows(ctx context.Context, tx db.Tx, b index.Base, name string, ids []string) (err error) {
	for i := 0; err == nil && i < len(ids); i++ {
		_, err = tx.DeleteRow(ctx, query.DeleteRowParams{Project: b.Project, Base: b.Name, Name: name, ID: ids[i]})
	}
	return err
}
