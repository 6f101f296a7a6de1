package index

import (
	"context"
	"errors"
	"fmt"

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
	for _, part := range []struct {
		table, key string
		among      []any
		// most is how many values of the key go in one write.
		most int
	}{
		{"index_vectors", "id", chunkRange(base), 1000},
		{"index_chunks", "id", chunkRange(base), 1000},
		{"index_documents", "id", documentRange(base), 1000},
		{"index_lists", "block", blockRange(base), 1},
		{"index_blocks", "id", blockRange(base), 10},
		{"index_bases", "id", []any{base, base}, 1},
	} {
		result, err := s.tx.ExecContext(s.ctx, fmt.Sprintf(
			"DELETE FROM %[1]s WHERE %[2]s BETWEEN $1 AND (SELECT max(%[2]s) FROM "+
				"(SELECT %[2]s FROM %[1]s WHERE %[2]s BETWEEN $1 AND $2 ORDER BY %[2]s LIMIT %[3]d) AS first)",
			part.table, part.key, part.most), part.among...)
		if err != nil {
			return err
		}
		if n, err := result.RowsAffected(); err != nil || n > 0 {
			return err
		}
	}
	return nil
}
