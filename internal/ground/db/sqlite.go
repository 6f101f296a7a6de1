package db

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"

	"beadle/internal/ground/db/query"
)

// File is the name of the SQLite database in the data folder.
const File = "beadle.db"

// MovedFile marks a data folder whose database has gone to Postgres, so that its runs are not resumed twice.
const MovedFile = "moved"

const patient = "busy_timeout(10000)"

func (d *DB) openSQLite(ctx context.Context, dir string, log *slog.Logger) (err error) {
	// One process owns the folder. That is how a restart knows that every run's owner is dead.
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("another server is using %s; stop it, or choose another folder with --data", dir)
	}
	d.closers = append(d.closers, lock.Unlock)

	if err := checkNotMoved(dir); err != nil {
		return err
	}
	path := filepath.Join(dir, File)
	// SQLite would make the file readable by all, and gives its mode to the log files.
	if _, err := os.Stat(path); os.IsNotExist(err) {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return err
		}
	}

	// A commit need not wait for the file's times to be stored. Systems without this call keep to fsync.
	_, _ = sqlite.Fdatasync(true)
	// River shares the writer's one connection, so the two queue in Go and never meet on a lock.
	d.pool, err = d.connectSQLite(path, 1, "auto_vacuum(INCREMENTAL)", "journal_mode(WAL)", "synchronous(FULL)",
		"secure_delete(ON)", "temp_store(MEMORY)", "wal_autocheckpoint(4000)")
	if err != nil {
		return err
	}
	d.River = riversqlite.New(d.pool)
	if err := d.prepare(ctx, log); err != nil {
		return err
	}
	// Migrating leaves the connection with memory that it never gives back.
	d.pool.SetMaxIdleConns(0)
	d.pool.SetMaxIdleConns(1)
	d.readers, err = d.connectSQLite(path, max(4, runtime.GOMAXPROCS(0)), "query_only(1)")
	if err != nil {
		return err
	}
	d.Read = query.New(&statements{DB: d.readers})
	if d.snapshots, err = d.connectSQLite(path, snapshotConnections, "query_only(1)"); err != nil {
		return err
	}
	writer := startBatcher(ctx, d)
	d.write, d.closers = writer.write, append(d.closers, writer.close)
	return nil
}

func checkNotMoved(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, MovedFile)); err == nil {
		return fmt.Errorf("the data in %s has been moved to Postgres; start the server with --database, "+
			"or delete the file %s there to go back to what it held before", dir, MovedFile)
	}
	return nil
}

func (d *DB) connectSQLite(path string, connections int, pragmas ...string) (*sql.DB, error) {
	return d.connectSQLiteAs("rwc", path, connections, pragmas...)
}

func (d *DB) connectSQLiteAs(mode, path string, connections int, pragmas ...string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	options := url.Values{"mode": {mode}, "_txlock": {"immediate"}, "_pragma": append(pragmas, patient)}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	d.closers = append(d.closers, pool.Close)
	return pool, nil
}
