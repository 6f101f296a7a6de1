package builtin

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"beadle/internal/ground/crew"
)

// turn is how long a job keeps a core before it lets other goroutines run.
const turn = time.Millisecond

// A queue runs one text on each core, in the order of arrival over all its callers.
type queue struct {
	cores  chan struct{}
	yields bool
}

func newQueue(yields bool) queue {
	return queue{make(chan struct{}, crew.Cores()), yields}
}

// each does a job for each of n texts, and sums the tokens that they report.
func (q queue) each(ctx context.Context, n int, job func(i int, pause func() error) (tokens int, err error)) (int64, error) {
	var (
		jobs  errgroup.Group
		total atomic.Int64
	)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		select {
		case <-ctx.Done():
		case q.cores <- struct{}{}:
			jobs.Go(func() error {
				defer func() { <-q.cores }()
				tokens, err := job(i, q.pause(ctx))
				total.Add(int64(tokens))
				return err
			})
		}
	}
	if err := jobs.Wait(); err != nil {
		return 0, err
	}
	return total.Load(), context.Cause(ctx)
}

// pause returns what one job calls between its blocks of work.
func (q queue) pause(ctx context.Context) func() error {
	began := time.Now()
	return func() error {
		if q.yields && time.Since(began) > turn {
			// Gosched would not do: while any goroutine is runnable, the network is polled only every 10 ms.
			time.Sleep(time.Microsecond)
			began = time.Now()
		}
		return context.Cause(ctx)
	}
}
