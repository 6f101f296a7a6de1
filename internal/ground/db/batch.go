package db

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"time"

	"beadle/internal/ground/fault"
)

const (
	// maxBatch bounds how long the first write of a batch waits for the last.
	maxBatch = 256
	// A batch is closed once its writes have taken this many times as long as the last commit. One that took in every run
	// would leave the other cores idle, and save little more.
	workPerCommit = 4
)

// Each write runs in a savepoint, so that one which fails leaves the rest of its batch alone.
const (
	save    = "SAVEPOINT change"
	undo    = "ROLLBACK TO change"
	release = "RELEASE change"
)

// batcher is SQLite's one writer. It commits the writes that arrived during the last commit
// together, so that many runs share each fsync.
type batcher struct {
	transact func(context.Context, Change) error

	mu     sync.RWMutex // keeps close from racing a send
	closed bool
	queue  chan *write
	done   chan struct{}

	lastCommit time.Duration // how long it took
}

type write struct {
	ctx    context.Context // the caller's values, without its deadline
	change Change
	err    error
	done   chan struct{}
}

func startBatcher(ctx context.Context, d *DB) *batcher {
	b := &batcher{transact: d.transact, queue: make(chan *write, maxBatch), done: make(chan struct{})}
	go b.loop(context.WithoutCancel(ctx))
	return b
}

func (b *batcher) write(ctx context.Context, change Change) error {
	w := &write{ctx: ctx, change: change, done: make(chan struct{})}
	b.mu.RLock()
	if b.closed {
		b.mu.RUnlock()
		return fault.New(fault.Unavailable, "the server is stopping; try again when it is back")
	}
	b.queue <- w
	b.mu.RUnlock()
	<-w.done
	return w.err
}

func (b *batcher) close() error {
	b.mu.Lock()
	b.closed = true
	close(b.queue)
	b.mu.Unlock()
	<-b.done
	return nil
}

func (b *batcher) loop(ctx context.Context) {
	defer close(b.done)
	for first := range b.queue {
		batch, began := []*write{first}, time.Now()
		var worked time.Duration
		err := b.transact(ctx, func(ctx context.Context, tx Tx) error {
			for i := 0; i < len(batch); i++ {
				if err := b.apply(ctx, tx, batch[i]); err != nil {
					return err
				}
				if len(b.queue) == 0 {
					runtime.Gosched() // runs that are about to write may as well share this commit
				}
				if worked = time.Since(began); len(b.queue) > 0 && len(batch) < maxBatch && worked < workPerCommit*b.lastCommit {
					batch = append(batch, <-b.queue)
				}
			}
			return nil
		})
		b.lastCommit = time.Since(began) - worked
		for _, w := range batch {
			w.err = cmp.Or(err, w.err)
			close(w.done)
		}
	}
}

// apply runs one write. It returns an error only when the whole transaction is lost.
func (b *batcher) apply(ctx context.Context, tx Tx, w *write) error {
	exec := func(text string) error {
		_, err := tx.prepared.ExecContext(ctx, text)
		return err
	}
	if err := exec(save); err != nil {
		return err
	}
	if w.err = w.change(w.ctx, tx); w.err != nil && exec(undo) != nil {
		return w.err // SQLite has rolled everything back, as it does on a full disk
	}
	return exec(release)
}
