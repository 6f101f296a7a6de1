package apptest

import (
	"database/sql"
	_ "embed"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

//go:embed runs.sql
var madeRuns string

// Fill adds n runs that have ended, as runs.sql describes them, to a database that a node has made.
func (d Database) Fill(t testing.TB, n int) {
	t.Helper()
	d.Script(t, strings.NewReplacer(":COUNT", strconv.Itoa(n), ":NOW", strconv.FormatInt(time.Now().UnixMilli(), 10)).Replace(madeRuns))
}

// Script runs SQL on a database that has its tables. In it, :BYTES stands for BLOB or BYTEA.
func (d Database) Script(t testing.TB, script string) {
	t.Helper()
	pool, bytes := d.open(t)
	defer pool.Close()
	_, err := pool.ExecContext(t.Context(), strings.ReplaceAll(script, ":BYTES", bytes))
	check(t, err)
}

// AwaitJob waits until a background job of that kind has been done. The record of one lasts a minute.
func (d Database) AwaitJob(t testing.TB, kind string) {
	t.Helper()
	pool, _ := d.open(t)
	defer pool.Close()
	Eventually(t, "a job of the kind "+kind, func() (done bool) {
		check(t, pool.QueryRowContext(t.Context(), "SELECT COUNT(*) > 0 FROM river_job WHERE kind = $1 AND state = 'completed'", kind).Scan(&done))
		return done
	})
}

// open also returns the dialect's type for bytes.
func (d Database) open(t testing.TB) (*sql.DB, string) {
	t.Helper()
	driver, address, bytes := "pgx", d.URL, "BYTEA"
	if d.URL == "" {
		driver, address, bytes = "sqlite", "file:"+filepath.Join(d.Dir, "beadle.db")+"?_pragma=busy_timeout(10000)", "BLOB"
	}
	pool, err := sql.Open(driver, address)
	check(t, err)
	return pool, bytes
}
