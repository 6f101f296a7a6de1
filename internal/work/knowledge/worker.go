package knowledge

import (
	"cmp"
	"context"
	"errors"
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
	more <-chan struct{}
	// fetching is the refresh that it has begun, if any.
	fetching *fetching
}

// fetching is a refresh under way.
type fetching struct {
	sourcing string
	cancel   context.CancelFunc
	done     chan struct{}
}

func (w *worker) stopFetching() {
	if w.fetching != nil {
		w.fetching.cancel()
		<-w.fetching.done
		w.fetching = nil
	}
}

// work goes on until a base needs nothing more, unless another node has it. News cuts short a pause after trouble.
func (l *Library) work(serving context.Context, key index.Base, news <-chan struct{}) {
	if !l.lease(serving, key, leaseTime) {
		return
	}
	w := &worker{Library: l, key: key, more: news}
	ctx, stop := context.WithCancel(serving)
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
	<-renewing
	w.stopFetching()
	w.lease(serving, w.key, 0)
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
	row, err := w.runs.DB.Read.GetBase(ctx, w.key.Project, w.key.Name)
	if db.Missing(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	b, err := w.current(ctx, w.key)
	if row.Doomed || fault.KindOf(err) == fault.NotFound {
		w.stopFetching()
		return false, w.purge(ctx)
	} else if err != nil || b.external != nil {
		return false, err
	}
	if w.fetching != nil && w.fetching.sourcing != b.sourcing() {
		w.stopFetching()
	}
	if w.fetching == nil && b.refreshIn(row) == 0 {
		w.beginRefresh(ctx, b, row)
	}
	e, batch, err := b.waiting(ctx, batchSize)
	switch {
	case err != nil:
		return false, err
	case len(batch) > 0:
		return true, b.ingest(ctx, e, batch)
	case w.fetching == nil:
		return false, nil
	}
	select {
	case <-w.fetching.done:
		w.stopFetching()
	case <-w.more:
	case <-time.After(lookAgain): // for news on other nodes
	case <-ctx.Done():
	}
	return true, nil
}

// beginRefresh reads the sources beside the other work, so that uploads need not wait for a crawl.
func (w *worker) beginRefresh(ctx context.Context, b Base, row query.Basis) {
	ctx, cancel := context.WithCancel(ctx)
	f := &fetching{b.sourcing(), cancel, make(chan struct{})}
	w.fetching = f
	refresh := func() (err error) {
		defer w.survive(&err)
		return b.refresh(ctx, row.Sources)
	}
	go func() {
		defer close(f.done)
		if err := refresh(); err != nil && ctx.Err() == nil {
			w.runs.Log.WarnContext(ctx, "cannot refresh knowledge", "project", b.Project, "knowledge", b.Name, "error", err)
			pause(ctx, retryAfter, nil)
		}
	}()
}

// survive keeps a bug in the work on one base from ending the server.
func (w *worker) survive(err *error) {
	if p := recover(); p != nil {
		w.runs.Log.Error("the work on knowledge panicked", "knowledge", w.key.Name, "panic", p, "stack", string(debug.Stack()))
		*err = errors.New("this is a bug in Beadle; the server's log has the details")
	}
}

// purge removes what is left of a base whose definition was deleted. A new one of its name then begins.
func (w *worker) purge(ctx context.Context) error {
	project, base := w.key.Project, w.key.Name
	err := w.index.Drop(ctx, w.key)
	for more := true; more && err == nil; {
		err = w.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
			rows, err := tx.ListDocuments(ctx, query.ListDocumentsParams{Project: project, Base: base, Most: 200})
			if more = len(rows) > 0; err == nil && !more {
				return tx.DeleteBase(ctx, project, base)
			}
			for i := 0; err == nil && i < len(rows); i++ {
				err = cmp.Or(deleteDocument(ctx, tx, w.key, rows[i].Name), tx.DeleteRowsOf(ctx, project, base, rows[i].Name))
			}
			return err
		})
		err = cmp.Or(err, ctx.Err())
	}
	if wait, failure := w.due(ctx, w.key); err == nil && failure == nil && wait != never {
		return w.schedule(ctx, w.key)
	}
	return err
}
