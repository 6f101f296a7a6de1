package memory_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/secret"
	"beadle/internal/work/memory"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onEach(t *testing.T, body func(*testing.T, context.Context, memory.Store)) {
	apptest.EachDatabase(t, func(t *testing.T, place apptest.Database) {
		database, err := db.Open(t.Context(), place.Dir, place.URL, slog.New(slog.DiscardHandler))
		must(t, err)
		t.Cleanup(func() { must(t, database.Close()) })
		vault, err := secret.Open(t.Context(), database, apptest.SecretKey)
		must(t, err)
		body(t, t.Context(), memory.Store{DB: database, Secrets: vault})
	})
}

func TestSaveCorrectAndForget(t *testing.T) {
	onEach(t, func(t *testing.T, ctx context.Context, s memory.Store) {
		holds := func(want ...memory.Memory) {
			t.Helper()
			p, err := s.Get(ctx, "p", "u")
			if err != nil || string(p.Fields) != "{}" || !reflect.DeepEqual(p.Memories, want) {
				t.Errorf("got %s, %v (%v); want %v", p.Fields, p.Memories, err, want)
			}
		}
		older := memory.Memory{ID: "b", Text: "tea\x00", Updated: db.Time(2)}
		newer := memory.Memory{ID: "a", Text: "read on a page", Outside: true, Updated: db.Time(3)}
		for _, m := range []memory.Memory{{ID: "a", Text: "replaced"}, older, newer} {
			must(t, s.DB.Write(ctx, s.Save("p", "u", m)))
		}
		holds(older, newer)

		corrected, err := s.Correct(ctx, "p", "u", "a", "checked")
		must(t, err)
		holds(older, memory.Memory{ID: "a", Text: "checked", Updated: corrected.Updated})

		for _, id := range []string{"a", "a", "no\x00such"} {
			must(t, s.DB.Write(ctx, s.Forget("p", "u", id)))
		}
		holds(older)
	})
}

func TestLimitHoldsUnderConcurrentSaves(t *testing.T) {
	onEach(t, func(t *testing.T, ctx context.Context, s memory.Store) {
		save := func(i int) error {
			return s.DB.Write(ctx, s.Save("p", "u", memory.Memory{ID: fmt.Sprint(i), Text: "text"}))
		}
		var (
			savers  sync.WaitGroup
			refused atomic.Int64
		)
		must(t, save(0))
		for i := range memory.MaxMemories + 20 {
			savers.Go(func() {
				if err := save(i); errors.Is(err, memory.ErrFull) {
					refused.Add(1)
				} else if err != nil {
					t.Error(err)
				}
			})
		}
		savers.Wait()
		p, err := s.Get(ctx, "p", "u")
		if len(p.Memories) != memory.MaxMemories || refused.Load() != 20 {
			t.Errorf("%d were saved and %d refused (%v)", len(p.Memories), refused.Load(), err)
		}
		must(t, save(0)) // a replacement needs no room
	})
}

func TestDataIsSealedToItsUser(t *testing.T) {
	onEach(t, func(t *testing.T, ctx context.Context, s memory.Store) {
		for _, user := range []string{"u", "v", "w"} {
			_, err := s.SetFields(ctx, "p", user, []byte(`{"note":"private"}`))
			must(t, err)
		}
		must(t, s.DB.Write(ctx, s.Save("p", "u", memory.Memory{ID: "a", Text: "private"})))
		fields, err := s.DB.Read.GetProfile(ctx, "p", "u")
		must(t, err)
		rows, err := s.DB.Read.ListMemories(ctx, "p", "u")
		must(t, err)
		if bytes.Contains(fields, []byte("private")) || bytes.Contains(rows[0].Sealed, []byte("private")) {
			t.Error("the profile is stored in the clear")
		}
		must(t, s.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
			return errors.Join(tx.SetProfile(ctx, "p", "v", fields),
				tx.SaveMemory(ctx, query.SaveMemoryParams{Project: "p", EndUser: "w", ID: "a", Sealed: rows[0].Sealed}))
		}))
		for _, user := range []string{"v", "w"} {
			if p, err := s.Get(ctx, "p", user); err == nil {
				t.Errorf("%s was given another user's data: %v", user, p)
			}
			must(t, s.Erase(ctx, "p", user))
			_, err := s.Get(ctx, "p", user)
			must(t, err)
		}
	})
}
