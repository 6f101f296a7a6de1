// Package connectiontest holds the suites that every type of connection must pass: one for files, and one for SQL.
package connectiontest

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"beadle/internal/contracts/connection"
)

// Files tests an empty connection that can be written to.
func Files(t *testing.T, files connection.Files, access *connection.Access) {
	ctx := t.Context()
	write := func(name, text string, replace bool, want error) {
		t.Helper()
		if err := files.Write(ctx, access, name, []byte(text), replace); !errors.Is(err, want) {
			t.Errorf("writing %s gave %v; want %v", name, err, want)
		}
	}
	read := func(name, text string, want error) {
		t.Helper()
		if data, err := files.Read(ctx, access, name); string(data) != text || !errors.Is(err, want) {
			t.Errorf("reading %s gave %q, %v; want %q, %v", name, data, err, text, want)
		}
	}
	list := func(folder string, most int, want ...string) {
		t.Helper()
		found, err := files.List(ctx, access, folder, most, false)
		var names []string
		for _, f := range found {
			names = append(names, f.Name)
		}
		if err != nil || !slices.Equal(names, want) {
			t.Errorf("listing %s gave %q, %v; want %q", folder, names, err, want)
		}
	}

	list(".", 10)
	read("in/a.txt", "", fs.ErrNotExist)
	for _, name := range []string{"in/a.txt", "in/deep/é 100%.txt", "in/.hidden", "in/.git/config", "inbox.txt"} {
		write(name, name, false, nil)
		read(name, name, nil)
	}
	list("in", 10, "in/a.txt", "in/deep/é 100%.txt")
	list(".", 10, "in/a.txt", "in/deep/é 100%.txt", "inbox.txt")
	list("in", 1, "in/a.txt")
	list("none", 10)
	if finding, err := files.Test(ctx, access); err != nil || finding.Found == "" {
		t.Errorf("its test gave %+v, %v", finding, err)
	}

	write("in/a.txt", "second", false, fs.ErrExist)
	read("in/a.txt", "in/a.txt", nil)
	write("in/a.txt", "", true, nil)
	read("in/a.txt", "", nil)

	var (
		writers     sync.WaitGroup
		wins, first atomic.Int64
	)
	for i := range int64(8) {
		writers.Go(func() {
			if files.Write(ctx, access, "race/one", strconv.AppendInt(nil, i, 10), false) == nil {
				wins.Add(1)
				first.Store(i)
			}
		})
	}
	if writers.Wait(); wins.Load() != 1 {
		t.Errorf("%d of the writers of one new name succeeded; want one", wins.Load())
	}
	read("race/one", strconv.FormatInt(first.Load(), 10), nil)
	if found, err := files.List(ctx, access, "race", 10, false); err != nil || !slices.Equal(found, []connection.File{{Name: "race/one", Size: 1}}) {
		t.Errorf("listing gave %v, %v; want one file of one byte", found, err)
	}
	for _, name := range []string{"race/one", "race/one", "in"} {
		if err := files.Remove(ctx, access, name); err != nil {
			t.Errorf("removing %s gave %v", name, err)
		}
	}
	list(".", 10, "in/a.txt", "in/deep/é 100%.txt", "inbox.txt")
}
