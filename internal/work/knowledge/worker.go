package knowledge

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/index"
)

// retryAfter is the pause after trouble, unless something changes sooner.
const retryAfter = 30 * time.Second

// worker does all that one base needs, on this node.
type worker struct {
	*Library
	key index.Base
	// more tells it that there is new work.
	more chan struct{}
	// fetching is closed when the refresh that it began has ended. It is nil when there is none.
	fetching chan struct{}
}

// rouse gives a base a worker if it has none. News also cuts short a pause after trouble.
func (l *Library) rouse(key index.Base, news bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch w := l.workers[key]; {
	case l.ctx.Err() != nil:
	case w == nil:
		w = &worker{Library: l, key: key, more: make(chan struct{}, 1)}
		l.workers[key] = w
		l.busy.Go(w.run)
	case news && len(w.more) == 0:
		w.more <- struct{}{}
	}
}

func (w *worker) run() {
	for again := true; again; {
		if w.lease(w.ctx, w.key, leaseTime) {
			w.workUnderLease()
		}
		w.mu.Lock()
		select {
		case <-w.more:
		default:
			again = false
			delete(w.workers, w.key)
		}
		w.mu.Unlock()
	}
}

func (w *worker) workUnderLease() {
	ctx, stop := context.WithCancel(w.ctx)
	renewing := make(chan struct{})
	go func() {
		defer close(renewing)
		defer stop()
		for pause(ctx, lookAgain, nil) && w.lease(ctx, w.key, leaseTime) { //nolint:revive // the condition is the work
		}
	}()
	for busy := true; busy && ctx.Err() == nil; {
		var err error
		if busy, err = w.step(ctx); err != nil && ctx.Err() == nil {
			w.report(ctx, err)
			busy = pause(ctx, retryAfter, w.more)
			w.report(ctx, nil)
		}
	}
	stop()
	if <-renewing; w.fetching != nil {
		<-w.fetching
		w.fetching = nil
	}
	w.lease(w.ctx, w.key, 0)
}

// pause waits for a while or until it is woken, and reports whether ctx still lasts.
func pause(ctx context.Context, length time.Duration, woken <-chan struct{}) bool {
	select {
	case <-time.After(length):
	case <-woken:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func (w *worker) report(ctx context.Context, trouble error) {
	var text []byte
	if trouble != nil {
		text = []byte(trouble.Error())
		w.runs.Log.WarnContext(ctx, "knowledge cannot be indexed yet", "project", w.key.Project, "knowledge", w.key.Name, "error", trouble)
	}
	_ = w.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return tx.SetTrouble(ctx, w.key.Project, w.key.Name, text) })
	w.announce()
}

// step does the next piece of work, and reports whether there may be more.
func (w *worker) step(ctx context.Context) (more bool, err error) {
	defer w.survive(&err)
	b, err := w.current(ctx, w.key)
	if fault.KindOf(err) == fault.NotFound {
		return false, w.purge(ctx)
	} else if err != nil {
		return false, err
	}
	if err := w.beginRefresh(ctx, b); err != nil {
		return false, err
	}
	e, batch, err := b.waiting(ctx, batchSize)
	if err != nil {
		return false, err
	} else if len(batch) > 0 {
		return true, b.ingest(ctx, e, batch)
	} else if w.fetching == nil {
		return false, nil
	}
	select {
	case <-w.fetching:
		w.fetching = nil
	case <-w.more:
	case <-ctx.Done():
	}
	return true, nil
}

// beginRefresh reads the sources if that is due, beside the other work, so that uploads need not wait for a crawl.
func (w *worker) beginRefresh(ctx context.Context, b Base) error {
	row, err := w.runs.DB.Read.GetBase(ctx, b.Project, b.Name)
	if err != nil || w.fetching != nil || b.refreshIn(row) != 0 {
		return err
	}
	done := make(chan struct{})
	w.fetching = done
	go func() {
		defer close(done)
		var err error
		defer func() {
			if err != nil && ctx.Err() == nil {
				w.runs.Log.WarnContext(ctx, "cannot refresh knowledge", "project", b.Project, "knowledge", b.Name, "error", err)
				pause(ctx, retryAfter, nil)
			}
		}()
		defer w.survive(&err)
		err = b.refresh(ctx)
	}()
	return nil
}

// survive keeps a bug in the work on one base from ending the server.
func (w *worker) survive(err *error) {
	if p := recover(); p != nil {
		w.runs.Log.Error("the work on knowledge panicked", "knowledge", w.key.Name, "panic", p, "stack", string(debug.Stack()))
		*err = errors.New("this is a bug in Beadle; the server's log has the details")
	}
}

// purge removes what is left of a base whose definition has been deleted.
func (w *worker) purge(ctx context.Context) error {
	if err := w.index.Drop(ctx, w.key); err != nil {
		return err
	}
	for {
		rows, err := w.runs.DB.Read.ListDocuments(ctx, query.ListDocumentsParams{Project: w.key.Project, Base: w.key.Name, Most: batchSize})
		if err != nil {
			return err
		} else if len(rows) == 0 {
			return w.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return tx.DeleteBase(ctx, w.key.Project, w.key.Name) })
		}
		for _, row := range rows {
			if err := w.delete(ctx, w.key, row.Name); err != nil {
				return fmt.Errorf("deleting %s: %w", row.Name, err)
			}
		}
	}
}
