package db

import (
	"context"
	"database/sql"
)

// snapshotConnections are opened only as they are needed.
const snapshotConnections = 8

// Snapshot runs read in a transaction that sees every write that ended before it, and none that ends during it.
func (d *DB) Snapshot(ctx context.Context, read func(*sql.Tx) error) error {
	tx, err := d.snapshots.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return Explain(err)
	}
	defer func() { _ = tx.Rollback() }() // there is nothing to commit
	return Explain(read(tx))
}
