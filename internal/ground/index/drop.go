package index

import (
	"context"
	"errors"

	"beadle/internal/ground/db"
)

// Drop removes everything in a base. The base is empty at once; its rows then go in many short writes, and the
// next Drop of any base finishes what an interrupted one left.
func (x *Index) Drop(ctx context.Context, base Base) error {
	err := x.change(ctx, nil, func(s store) error {
		return s.exec("UPDATE index_bases SET name = NULL WHERE project = $1 AND name = $2", base.Project, base.Name)
	})
	if errors.Is(err, errNoPgvector) {
		return nil // nothing can have been stored
	}
	x.views.forget(base)
	for err == nil {
		if err = ctx.Err(); err == nil {
			err = x.change(ctx, nil, store.sweep)
		}
	}
	if db.Missing(err) {
		return nil
	}
	return err
}

// sweep deletes some rows of a dropped base, and at last the base. It finds no row when none is left.
func (s store) sweep() error {
	var base int64
	// The update makes other nodes' sweeps wait.
	err := s.row("UPDATE index_bases SET version = 0 WHERE id = (SELECT min(id) FROM index_bases WHERE name IS NULL) RETURNING id").Scan(&base)
	if err != nil {
		return err
	}
	blocks := blockRange(base)
	chunks := []any{base << blockBits << slotBits, (base+1)<<blockBits<<slotBits - 1}
	for _, step := range []struct {
		query string
		args  []any
	}{
		{"index_vectors WHERE id IN (SELECT id FROM index_vectors WHERE id BETWEEN $1 AND $2 ORDER BY id LIMIT 1000)", chunks},
		{"index_chunks WHERE id IN (SELECT id FROM index_chunks WHERE id BETWEEN $1 AND $2 ORDER BY id LIMIT 1000)", chunks},
		{"index_lists WHERE block = (SELECT min(block) FROM index_lists WHERE block BETWEEN $1 AND $2)", blocks},
		{"index_blocks WHERE id IN (SELECT id FROM index_blocks WHERE id BETWEEN $1 AND $2 ORDER BY id LIMIT 10)", blocks},
		{"index_documents WHERE base = $1 AND digest IN (SELECT digest FROM index_documents WHERE base = $1 ORDER BY digest LIMIT 1000)", []any{base}},
		{"index_bases WHERE id = $1", []any{base}},
	} {
		result, err := s.tx.ExecContext(s.ctx, "DELETE FROM "+step.query, step.args...)
		if err != nil {
			return err
		}
		if n, err := result.RowsAffected(); err != nil || n > 0 {
			return err
		}
	}
	return nil
}
