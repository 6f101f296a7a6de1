package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"

	"beadle/internal/ground/db/query"
)

// ErrUnused refuses a Postgres database that should hold a server's data, and does not.
var ErrUnused = errors.New("no Beadle has used this database; check --database")

// CheckFolder refuses a folder that should hold a server's SQLite database, and does not.
func CheckFolder(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, File)); err != nil {
		return fmt.Errorf("%s holds no database; name the server's folder with --data", dir)
	}
	return nil
}

// StoredFile is a row of the file store that Postgres holds.
type StoredFile = query.PutFileParams

// Export copies the database that [Open] would open, as it is at one moment, to a new SQLite one in the folder to.
// It changes nothing, not even the schema, so servers may be using it. The files that Postgres holds go to keep.
func Export(ctx context.Context, dir, url, to string, lazy Lazy, keep func(StoredFile) error) (err error) {
	d := &DB{}
	defer func() { err = errors.Join(Explain(err), d.Close()) }()
	if url != "" {
		if _, err := d.connectPostgres(ctx, url); err != nil {
			return err
		}
		return d.Snapshot(ctx, func(tx *sql.Tx) error { return d.export(ctx, tx, to, lazy, keep) })
	}
	if err := CheckFolder(dir); err != nil {
		return fmt.Errorf("%w, or its Postgres with --database", err)
	}
	if err := checkNotMoved(dir); err != nil { // or a nightly job would replace good backups with stale ones
		return err
	}
	pool, err := d.connectSQLite(filepath.Join(dir, File), 1)
	if err == nil {
		_, err = pool.ExecContext(ctx, "VACUUM INTO $1", filepath.Join(to, File))
	}
	return err
}

func (d *DB) export(ctx context.Context, from *sql.Tx, dir string, lazy Lazy, keep func(StoredFile) error) (err error) {
	if _, err := from.ExecContext(ctx, unhurried); err != nil {
		return err
	}
	lite := &DB{dialect: goose.DialectSQLite3}
	defer func() { err = errors.Join(err, lite.Close()) }()
	if lite.schema, err = d.schemaIn(ctx, from); err != nil {
		return err
	} else if lite.schema == 0 {
		return ErrUnused
	}
	if err := lite.openSQLite(ctx, dir, slog.New(slog.DiscardHandler)); err != nil {
		return err
	}
	if err := lazy.follow(ctx, d, from, lite); err != nil {
		return err
	}
	err = lite.transact(ctx, func(ctx context.Context, to Tx) error {
		tables, err := tablesIn(ctx, to.SQL)
		for i := 0; err == nil && i < len(tables); i++ {
			err = tables[i].toSQLite(ctx, from, to.SQL)
		}
		if err != nil {
			return err
		}
		return copyJobs(ctx, d.River.UnwrapExecutor(from), lite.River.UnwrapExecutor(to.SQL))
	})
	if err != nil {
		return err
	}
	return d.exportFiles(ctx, from, keep)
}

func (t table) toSQLite(ctx context.Context, from, to *sql.Tx) error {
	columns := slices.Clone(t.columns)
	if i := slices.Index(columns, vectorColumn); i >= 0 {
		columns[i] = "substring(vector_send(vector) FROM 5)"
	}
	insert, err := to.PrepareContext(ctx,
		fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", t.name, strings.Join(t.columns, ", "), strings.Repeat(",?", len(columns))[1:]))
	if err != nil {
		return err
	}
	defer insert.Close()
	for row, err := range rowsOf(ctx, from, t.selecting(columns)) {
		if err == nil {
			_, err = insert.ExecContext(ctx, row...)
		}
		if err != nil {
			return fmt.Errorf("copying %s: %w", t.name, err)
		}
	}
	return nil
}

func (d *DB) exportFiles(ctx context.Context, from *sql.Tx, keep func(StoredFile) error) error {
	if has, err := d.hasRows(ctx, from, "files"); err != nil || !has {
		return err
	}
	// One that was imported comes after any that has replaced it.
	for row, err := range rowsOf(ctx, from, `SELECT project, run, name, sealed FROM files ORDER BY name LIKE E'\n%'`) {
		if err == nil {
			err = keep(StoredFile{Project: row[0].(string), Run: row[1].(string), Name: row[2].(string), Sealed: row[3].([]byte)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
