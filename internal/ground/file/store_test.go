package file_test

import (
	"bytes"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/ground/db"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/file"
	"beadle/internal/ground/secret"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type fixture struct {
	*file.Store
	t       *testing.T
	backend file.Backend
}

// open returns a store in dir or, if that is empty, in the database.
func open(t *testing.T, place apptest.Database, dir string) fixture {
	database, err := db.Open(t.Context(), place.Dir, place.URL, slog.New(slog.DiscardHandler))
	must(t, err)
	t.Cleanup(func() { must(t, database.Close()) })
	vault, err := secret.Open(t.Context(), database, apptest.SecretKey)
	must(t, err)
	backend := file.Database(database)
	if dir != "" {
		backend = file.Disk(dir)
	}
	return fixture{file.NewStore(backend, vault), t, backend}
}

func onEach(t *testing.T, body func(*testing.T, fixture)) {
	t.Run("disk", func(t *testing.T) { body(t, open(t, apptest.SQLite(t), filepath.Join(t.TempDir(), "files"))) })
	apptest.EachDatabase(t, func(t *testing.T, place apptest.Database) { body(t, open(t, place, "")) })
}

func key(project, run, name string) file.Key { return file.Key{Project: project, Run: run, Name: name} }

func (f fixture) put(k file.Key, text string) {
	f.t.Helper()
	must(f.t, f.Put(f.t.Context(), k, []byte(text)))
}

func (f fixture) holds(k file.Key, want string) {
	f.t.Helper()
	if got, err := f.Get(f.t.Context(), k); err != nil || string(got) != want {
		f.t.Errorf("%q holds %.40q (%v); want %.40q", k, got, err, want)
	}
}

func (f fixture) lacks(k file.Key) {
	f.t.Helper()
	if _, err := f.Get(f.t.Context(), k); fault.KindOf(err) != fault.NotFound {
		f.t.Errorf("%q gave %v; want it not found", k, err)
	}
}

func TestPutGetAndDelete(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		a, b, otherRun, otherProject := key("p", "r", "a"), key("p", "r", "b"), key("p", "r2", "a"), key("q", "r", "a")
		f.lacks(a)
		must(t, f.DeleteRun(t.Context(), "p", "r"))
		for _, text := range []string{strings.Repeat("\x00\xff", 1<<20), "", "short"} {
			f.put(a, text)
			f.holds(a, text)
		}
		for _, k := range []file.Key{b, otherRun, otherProject} {
			f.lacks(k)
			f.put(k, "more")
		}
		must(t, f.DeleteRun(t.Context(), "p", ""))
		f.holds(a, "short")
		must(t, f.DeleteRun(t.Context(), "p", "r"))
		f.lacks(a)
		f.lacks(b)
		f.holds(otherRun, "more")
		f.holds(otherProject, "more")
	})
}

var oddKeys = []file.Key{
	key("p", "r", "a/b"), key("p", "r/a", "b"), key("p/r", "a", "b"), key("p", "r", "A/B"), key("p", "r", "a"),
	key("..", "..", ".."), key("p", "r", "../../../out"), key("", "", ""), key("p", ".", `C:\résumé.pdf`),
	key("p", strings.Repeat("r", 256), strings.Repeat("é", 128)),
}

func TestKeysAreNotPaths(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		for i, k := range oddKeys {
			f.put(k, strings.Repeat("x", i))
		}
		for i, k := range oddKeys {
			f.holds(k, strings.Repeat("x", i))
		}
		if err := f.Put(t.Context(), key("p", "r", "a\x00"), nil); fault.KindOf(err) != fault.Invalid {
			t.Errorf("a name with NUL gave %v", err)
		}
	})
}

func TestContentIsSealedToItsKey(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		home := key("p", "r", "a/b")
		f.put(home, "a private letter")
		sealed, err := f.backend.Get(t.Context(), home)
		must(t, err)
		if bytes.Contains(sealed, []byte("private")) {
			t.Error("the file is stored in the clear")
		}
		for _, k := range []file.Key{key("q", "r", "a/b"), key("p", "s", "a/b"), key("p", "r", "c"), key("p", "r/a", "b")} {
			must(t, f.backend.Put(t.Context(), k, sealed))
			if _, err := f.Get(t.Context(), k); err == nil || !strings.Contains(err.Error(), "damaged") {
				t.Errorf("moved to %q, it gave %v", k, err)
			}
		}
	})
}

func TestReadersNeverSeePartOfAFile(t *testing.T) {
	onEach(t, func(t *testing.T, f fixture) {
		k, text := key("p", "r", "a"), strings.Repeat("x", 256<<10)
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				for range 10 {
					if err := f.Put(t.Context(), k, []byte(text)); err != nil {
						t.Error(err)
					}
					f.holds(k, text)
				}
			})
		}
		callers.Wait()
	})
}

func TestDiskStaysInItsFolder(t *testing.T) {
	parent, outside := t.TempDir(), t.TempDir()
	dir := filepath.Join(parent, "files")
	f := open(t, apptest.SQLite(t), dir)
	for _, k := range oddKeys {
		f.put(k, "text")
	}
	files := 0
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		must(t, err)
		want := fs.ModeDir | 0o700
		if !info.IsDir() {
			files, want = files+1, 0o600
		}
		if info.Mode() != want {
			t.Errorf("%s has the mode %v; want %v", path, info.Mode(), want)
		}
		return nil
	}))
	if files != len(oddKeys) {
		t.Errorf("the folder holds %d files; want %d", files, len(oddKeys))
	}

	must(t, os.Symlink(outside, filepath.Join(dir, "linked")))
	err := f.Put(t.Context(), key("linked", "r", "a"), nil)
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Errorf("a link out of the folder gave %v, and %v was written", err, written)
	}
}
