package index_test

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"beadle/internal/apptest"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/index"
)

// twoNodes gives two indexes on one database. SQLite has only one process, so there they share its connections.
func twoNodes(t *testing.T, body func(a, b fixture)) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, where apptest.Database) {
		a := open(t, where)
		if where.URL != "" {
			body(a, open(t, where))
		} else {
			body(a, fixture{t, index.New(a.db), a.db})
		}
	})
}

func TestNodesSeeEachOthersWrites(t *testing.T) {
	twoNodes(t, func(a, b fixture) {
		var first errgroup.Group // they race to make the tables, and the base
		for i, f := range []fixture{a, b, a, b} {
			first.Go(func() error {
				return f.Write(f.Context(), base, []index.Document{doc(fmt.Sprint(i), "apple", 0, 1)}, nil, nil)
			})
		}
		must(a.T, first.Wait())
		if hits := b.search(query("apple", 1, 0)); len(hits) != 4 {
			b.Fatalf("found %q", keysOf(hits))
		}
		a.remove("0", "1", "2")
		a.put(doc("new", "pear", 1, 0))
		b.finds(query("", 1, 0), "new", "3")

		// The new base reaches the version that b knew of the old.
		must(a.T, a.Drop(a.Context(), base))
		for range 6 {
			a.put(doc("again", "plum", 1, 0))
		}
		b.finds(query("apple", 1, 0), "again")
	})
}

// Each write replaces a pair of documents with the next edition, or removes both. Odd editions are closed to searchers.
func TestSearchesNeverSeeHalfAWrite(t *testing.T) {
	twoNodes(t, func(a, b fixture) {
		const editions = 40
		var (
			writers, searchers sync.WaitGroup
			done               atomic.Bool
		)
		// seen returns the edition that a search finds for each writer.
		seen := func(f fixture) map[string]int {
			q := query("apple", 1, 0)
			q.TopK = 100
			hits, err := f.Search(f.Context(), base, q)
			if err != nil {
				f.Error(err)
			}
			edition, chunks := map[string]int{}, map[string]int{}
			for _, h := range hits {
				if before, ok := edition[h.Name]; ok && before != h.Page || h.Page%2 == 1 {
					f.Errorf("saw edition %d of %s, with %d", h.Page, h.Name, before)
				}
				edition[h.Name] = h.Page
				chunks[h.Name]++
			}
			for name, n := range chunks {
				if n != 2*(1+edition[name]%3) {
					f.Errorf("saw %d chunks of edition %d of %s", n, edition[name], name)
				}
			}
			return edition
		}
		for name, nodes := range map[string][2]fixture{"a": {a, b}, "b": {b, a}, "c": {a, a}} {
			writers.Go(func() {
				for edition := 1; edition <= editions; edition++ {
					d := index.Document{Name: name, Space: "s", ACL: make([]string, edition%2)}
					for range 1 + edition%3 {
						d.Chunks = append(d.Chunks, index.Chunk{Page: edition, Text: "apple", Vector: []float32{1, 0}})
					}
					put, want := []index.Document{d, d}, edition*(1-edition%2)
					put[0].Key, put[1].Key = name+"0", name+"1"
					var remove []string
					if edition%5 == 0 {
						put, remove, want = nil, []string{name + "0", name + "1"}, 0
					}
					if err := nodes[0].Write(a.Context(), base, put, remove, nil); err != nil {
						a.Error(err)
					}
					if got := seen(nodes[1])[name]; got != want {
						a.Errorf("after writing edition %d of %s, saw %d", edition, name, got)
					}
				}
			})
			searchers.Go(func() {
				for !done.Load() {
					seen(nodes[1])
				}
			})
		}
		writers.Wait()
		done.Store(true)
		searchers.Wait()
	})
}

func TestDropsRacingWritesLeaveNothing(t *testing.T) {
	twoNodes(t, func(a, b fixture) {
		var all errgroup.Group
		for i, f := range []fixture{a, b, a, b} {
			all.Go(func() error {
				for n := range 10 {
					if err := f.Write(f.Context(), base, []index.Document{doc(fmt.Sprint(i, n), "apple", 1)}, nil, nil); err != nil {
						return err
					}
					if _, err := f.Search(f.Context(), base, query("apple", 1)); err != nil {
						return err
					}
					if err := f.Drop(f.Context(), base); err != nil {
						return err
					}
				}
				return nil
			})
		}
		must(a.T, all.Wait())
		if n := a.rows(); n != 0 {
			a.Errorf("%d rows are left", n)
		}
	})
}

func TestAnInterruptedDropIsFinished(t *testing.T) {
	each(t, func(f fixture) {
		f.put(doc("a", "apple", 1))
		cancelled, cancel := context.WithCancel(f.Context())
		cancel()
		if err := f.Drop(cancelled, base); err == nil || f.rows() == 0 {
			f.Fatalf("the drop was not interrupted: %v", err)
		}
		f.finds(query("apple", 1))
		must(f.T, f.Drop(f.Context(), index.Base{Name: "another"}))
		if n := f.rows(); n != 0 {
			f.Errorf("%d rows are left", n)
		}
	})
}

// A user who may not create the extension stands in for a server without it.
func TestPostgresWithoutPgvector(t *testing.T) {
	t.Parallel()
	where := apptest.Postgres(t)
	admin := where.URL
	address, err := url.Parse(admin)
	must(t, err)
	user := address.Path[1:]
	apptest.Exec(t, admin, fmt.Sprintf("CREATE USER %[1]s PASSWORD '%[1]s'; GRANT ALL ON SCHEMA public TO %[1]s", user))
	t.Cleanup(func() { apptest.Exec(t, admin, fmt.Sprintf("DROP OWNED BY %[1]s; DROP USER %[1]s", user)) })
	address.User = url.UserPassword(user, user)
	where.URL = address.String()

	f := open(t, where)
	if _, err := f.Search(t.Context(), base, query("apple")); fault.KindOf(err) != fault.Unavailable ||
		!strings.Contains(err.Error(), "CREATE EXTENSION vector") {
		t.Errorf("got %v", err)
	}
	must(t, f.Drop(t.Context(), base))
	apptest.Exec(t, admin, "CREATE EXTENSION vector")
	f.put(doc("a", "apple", 1))
	f.finds(query("", 1), "a")
}
