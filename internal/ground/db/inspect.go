package db

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pressly/goose/v3"

	"beadle/internal/ground/db/query"
)

// ErrInspected refuses a write to a database that [Inspect] opened.
var ErrInspected = errors.New("the database is open only for reading")

// NodeConnections is the most that one node opens to Postgres: its two pools, River's listener, the bus and the migration's lock.
const NodeConnections = postgresConnections + snapshotConnections + 3

// Inspect opens the database that [Open] would, to read it as it is. It takes no lock, so servers may be using it.
// It returns [fs.ErrNotExist] for a folder that has none.
func Inspect(ctx context.Context, dir, url string) (*DB, error) {
	d := &DB{dialect: goose.DialectSQLite3, write: func(context.Context, Change) error { return ErrInspected }}
	var err error
	if url == "" {
		err = d.inspectSQLite(dir)
	} else {
		_, err = d.connectPostgres(ctx, url)
	}
	if err == nil {
		err = d.snapshots.PingContext(ctx)
	}
	if err != nil {
		return nil, errors.Join(Explain(err), d.Close())
	}
	d.Read = query.New(d.snapshots)
	return d, nil
}

func (d *DB) inspectSQLite(dir string) (err error) {
	if err := checkNotMoved(dir); err != nil {
		return err
	}
	path := filepath.Join(dir, File)
	file, err := os.OpenFile(path, os.O_RDWR, 0) // as a server must be able to
	if err != nil {
		return err
	}
	_ = file.Close() // nothing was written
	// A connection that may write folds the log into the file as it closes, and one that may not leaves a new log behind.
	mode := "ro"
	if _, err := os.Stat(path + "-wal"); errors.Is(err, fs.ErrNotExist) {
		mode = "rw"
	}
	d.snapshots, err = d.connectSQLiteAs(mode, path, 1, "query_only(1)")
	return err
}

// Schema returns the version that the database has, which is 0 if no Beadle has used it, and the latest that this one knows.
func (d *DB) Schema(ctx context.Context) (found, known int64, err error) {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return 0, 0, err
	}
	if known, err = goose.NumericComponent(names[len(names)-1]); err != nil {
		return 0, 0, err
	}
	err = d.Snapshot(ctx, func(tx *sql.Tx) error {
		found, err = d.schemaIn(ctx, tx)
		return err
	})
	return found, known, err
}

func (d *DB) schemaIn(ctx context.Context, tx *sql.Tx) (version int64, err error) {
	if used, err := d.hasRows(ctx, tx, goose.DefaultTablename); err != nil || !used {
		return 0, err
	}
	err = tx.QueryRowContext(ctx, "SELECT MAX(version_id) FROM "+goose.DefaultTablename).Scan(&version)
	return version, err
}

// Used reports whether a server has ever started on the database.
func (d *DB) Used(ctx context.Context) (used bool, err error) {
	err = d.Snapshot(ctx, func(tx *sql.Tx) error {
		used, err = d.hasRows(ctx, tx, "settings")
		return err
	})
	return used, err
}

// LivingNodes counts the nodes that beat within a time, for which it waits if there are any.
func (d *DB) LivingNodes(ctx context.Context, within time.Duration) (int, error) {
	before, err := d.Read.ListNodes(ctx)
	if err != nil || len(before) == 0 {
		return 0, err
	}
	select {
	case <-time.After(within):
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	}
	after, err := d.Read.ListNodes(ctx)
	return len(slices.DeleteFunc(after, func(n query.Node) bool { return slices.Contains(before, n) })), err
}

// Version returns that of SQLite or Postgres.
func (d *DB) Version(ctx context.Context) (version string, err error) {
	ask := "SELECT sqlite_version()"
	if d.Postgres() {
		ask = "SELECT split_part(current_setting('server_version'), ' ', 1)"
	}
	err = d.snapshots.QueryRowContext(ctx, ask).Scan(&version)
	return version, Explain(err)
}

// Damage reads every page of a SQLite database, and describes the first fault that it finds, if any.
func (d *DB) Damage(ctx context.Context) (damage string, err error) {
	if err = d.snapshots.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&damage); damage == "ok" {
		return "", nil
	}
	return damage, Explain(err)
}

// Server is how a Postgres server is set up for Beadle's user.
type Server struct {
	ReadOnly, MayCreate, Durable bool
	// Connections is how many it allows, and InUse how many of those others have.
	Connections, InUse int
	// Vector is the version of pgvector in the database. VectorReady says that the user could add it.
	Vector      string
	VectorReady bool
	// Ahead is how far its clock is ahead of this machine's.
	Ahead time.Duration
}

const describeServer = `SELECT
	current_setting('transaction_read_only') = 'on',
	COALESCE(has_schema_privilege(current_schema(), 'CREATE'), FALSE),
	current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off',
	LEAST(current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int,
		NULLIF(r.rolconnlimit, -1), (SELECT NULLIF(datconnlimit, -1) FROM pg_database WHERE datname = current_database())),
	(SELECT COUNT(*) FROM pg_stat_activity WHERE datid IS NOT NULL AND usesysid IS NOT NULL AND pid <> pg_backend_pid()),
	COALESCE((SELECT extversion FROM pg_extension WHERE extname = 'vector'), ''),
	EXISTS (SELECT 1 FROM pg_available_extension_versions WHERE name = 'vector' AND (r.rolsuper OR trusted))
	FROM pg_roles r WHERE rolname = current_user`

// Server asks Postgres.
func (d *DB) Server(ctx context.Context) (s Server, err error) {
	err = d.snapshots.QueryRowContext(ctx, describeServer).
		Scan(&s.ReadOnly, &s.MayCreate, &s.Durable, &s.Connections, &s.InUse, &s.Vector, &s.VectorReady)
	if err != nil {
		return s, Explain(err)
	}
	var theirs time.Time
	asked := time.Now()
	err = d.snapshots.QueryRowContext(ctx, "SELECT clock_timestamp()").Scan(&theirs)
	s.Ahead = theirs.Sub(asked.Add(time.Since(asked) / 2))
	return s, Explain(err)
}
