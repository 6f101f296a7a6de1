package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"beadle/internal/ground/fault"
)

var quiet = slog.New(slog.DiscardHandler)

func open(t *testing.T, dir string) *DB {
	t.Helper()
	d, err := Open(t.Context(), dir, "", quiet)
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	return d
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refuses(t *testing.T, dir, url, want string) {
	t.Helper()
	_, err := Open(t.Context(), dir, url, quiet)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
		t.Fatalf("got error %v, want %q", err, want)
	}
}

func set(name string, size int) Change {
	return func(ctx context.Context, tx Tx) error {
		_, err := tx.SettleSetting(ctx, name, make([]byte, size))
		return err
	}
}

func exec(statement string) Change {
	return func(ctx context.Context, tx Tx) error {
		_, err := tx.SQL.ExecContext(ctx, statement)
		return err
	}
}

func has(t *testing.T, d *DB, name string) bool {
	t.Helper()
	_, err := d.Read.GetSetting(t.Context(), name)
	if !Missing(err) {
		must(t, err)
	}
	return err == nil
}

// together makes the changes in one batch, and returns their errors.
func together(t *testing.T, d *DB, changes ...Change) []error {
	t.Helper()
	b := startBatcher(t.Context(), d)
	b.lastCommit = time.Hour
	d.write, d.closers = b.write, append(d.closers, b.close)
	var wg sync.WaitGroup
	errs, batches := make([]error, len(changes)), map[*sql.Tx]bool{}
	// The batch's outcome is in errs too.
	_ = d.Write(t.Context(), func(_ context.Context, tx Tx) error {
		batches[tx.SQL] = true
		for i, change := range changes {
			wg.Go(func() {
				errs[i] = d.Write(t.Context(), func(ctx context.Context, tx Tx) error {
					batches[tx.SQL] = true
					return change(ctx, tx)
				})
			})
			for len(b.queue) <= i {
				runtime.Gosched()
			}
		}
		return nil
	})
	wg.Wait()
	if len(batches) != 1 {
		t.Fatalf("the writes took %d transactions", len(batches))
	}
	return errs
}

func TestOneBadWriteLeavesItsBatchAlone(t *testing.T) {
	d := open(t, t.TempDir())
	endings := []struct {
		then Change
		want string
	}{
		{exec("SELECT 1"), "<nil>"},
		{func(context.Context, Tx) error { return errors.New("refused") }, "refused"},
		{func(context.Context, Tx) error { panic("bug") }, "a write panicked: bug"},
		{exec("INSERT INTO settings VALUES ('0', '')"), "UNIQUE"},
		{exec("SELECT 1"), "<nil>"},
	}
	var changes []Change
	for i, ending := range endings {
		changes = append(changes, func(ctx context.Context, tx Tx) error {
			return errors.Join(set(fmt.Sprint(i), 1)(ctx, tx), ending.then(ctx, tx))
		})
	}
	for i, err := range together(t, d, changes...) {
		if kept := has(t, d, fmt.Sprint(i)); !strings.Contains(fmt.Sprint(err), endings[i].want) || kept != (err == nil) {
			t.Errorf("write %d gave %v, and kept is %t", i, err, kept)
		}
	}
}

func TestFullDisk(t *testing.T) {
	d := open(t, t.TempDir())
	must(t, d.Write(t.Context(), exec("PRAGMA max_page_count = 200")))
	errs := together(t, d, set("small", 1), set("large", 2<<20))
	if fault.KindOf(errs[1]) != fault.DiskFull || has(t, d, "large") || has(t, d, "small") != (errs[0] == nil) {
		t.Fatalf("the writes gave %v", errs)
	}
	must(t, d.Write(t.Context(), exec("PRAGMA max_page_count = 100000")))
	must(t, d.Write(t.Context(), set("large", 2<<20)))
}

func TestWritesOutliveTheirContextAndTheProcess(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b#%é")
	must(t, os.Mkdir(dir, 0o700))
	d := open(t, dir)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	must(t, d.Write(ctx, set("a", 1)))
	must(t, d.Close())
	if err := d.Write(t.Context(), set("b", 1)); fault.KindOf(err) != fault.Unavailable {
		t.Errorf("a write after Close gave %v", err)
	}
	if !has(t, open(t, dir), "a") {
		t.Error("the write was lost")
	}
	info, err := os.Stat(filepath.Join(dir, File))
	must(t, err)
	if info.Size() == 0 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file has %d bytes and mode %v", info.Size(), info.Mode())
	}
}

func TestOneServerAFolder(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	for range 2 { // a refusal must not release the lock
		refuses(t, dir, "", "another server is using")
	}
	must(t, first.Close())
	open(t, dir)
}

func TestNewerDatabase(t *testing.T) {
	dir := t.TempDir()
	d := open(t, dir)
	must(t, d.Write(t.Context(), exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)")))
	must(t, d.Close())
	for range 2 { // a refusal must release the lock
		refuses(t, dir, "", "schema 9999, from a newer Beadle")
	}
}

func TestUnusableDatabase(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, File), []byte(strings.Repeat("not a database", 100)), 0o600))
	refuses(t, dir, "", "restore it from a backup")
	refuses(t, dir, "postgres://user:hunter2@[/name", "not a Postgres address")
}
