package batch

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
)

const (
	// leaseTime only keeps two nodes from doubling the concurrency: the keys and fences keep the rows right.
	leaseTime = 10 * time.Second
	// pulse is how often a worker renews its lease, and looks for what others have changed.
	pulse = time.Second
)

// worker keeps one batch's slots full. In each turn, one write stores the rows that have come back and claims more.
type worker struct {
	*stored
	// wanted ends when the batch is cancelled.
	wanted context.Context
	cancel context.CancelFunc

	inHand map[int64]bool
	back   chan outcome
	rows   sync.WaitGroup
}

// work returns once the batch has ended or is another node's. After an error, the job brings a new worker.
func (s *Service) work(serving context.Context, k address, news <-chan struct{}) error {
	ctx, stop := context.WithCancel(serving)
	defer stop()
	b, err := s.find(ctx, k.project, k.batch)
	if fault.KindOf(err) == fault.NotFound {
		return nil
	} else if err != nil {
		return err
	}
	w := &worker{stored: b, inHand: map[int64]bool{}, back: make(chan outcome, 2*pageSize)}
	w.wanted, w.cancel = context.WithCancel(ctx)
	err = w.run(ctx, news)
	stop()
	w.rows.Wait()
	if serving.Err() != nil { // so that the next node need not wait for the lease
		return s.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return tx.ReleaseBatch(ctx, k.batch, s.node) })
	}
	return err
}

func (w *worker) run(ctx context.Context, news <-chan struct{}) error {
	ticker := time.NewTicker(pulse)
	defer ticker.Stop()
	var (
		outcomes []outcome
		trouble  error
	)
	for adopt := true; ; {
		rows, more, err := w.turn(ctx, outcomes, adopt)
		if err = cmp.Or(err, trouble); err != nil || !more {
			return err
		}
		for _, row := range rows {
			w.inHand[row.Number] = true
			w.rows.Go(func() { w.back <- w.perform(ctx, row) })
		}
		outcomes, adopt = nil, len(rows) > w.Concurrency // so many orphans may not be all
		for wait := true; wait || len(w.back) > 0; wait = false {
			select {
			case o := <-w.back:
				if delete(w.inHand, o.row.Number); o.trouble == nil {
					outcomes = append(outcomes, o)
				}
				trouble = cmp.Or(trouble, o.trouble)
			case <-ticker.C:
				adopt = true
			case <-news:
				adopt = true
			case <-ctx.Done():
				return nil
			}
		}
	}
}

// turn stores outcomes, and returns the rows to take in hand. To adopt is to include those that count as running
// but are in nobody's hand, because a worker died or a waiting run has ended.
func (w *worker) turn(ctx context.Context, outcomes []outcome, adopt bool) (rows []query.BatchRow, more bool, err error) {
	if len(outcomes)+len(w.inHand) == 0 && w.idle(ctx) {
		return nil, true, nil
	}
	lease := query.LeaseBatchParams{ID: w.ID, Worker: w.node, Now: db.Now(), Lease: db.Now() + leaseTime.Microseconds()}
	if !w.runs.DB.Shared { // there is no other node
		lease.Now = math.MaxInt64
	}
	err = w.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		state, err := tx.LeaseBatch(ctx, lease)
		if db.Missing(err) {
			return nil
		} else if err != nil {
			return err
		}
		if state.Stopped {
			w.cancel()
		} else if w.wanted.Err() != nil { // it has ended elsewhere and been retried, which takes a new worker
			return nil
		}
		if err := w.settle(ctx, tx, outcomes, state.Stopped); err != nil {
			return err
		}
		if adopt {
			if rows, err = w.orphans(ctx, tx); err != nil {
				return err
			}
		}
		if free := w.Concurrency - len(w.inHand) - len(rows); free > 0 && !state.Paused {
			claimed, err := w.claim(ctx, tx, free)
			if rows = append(rows, claimed...); err != nil {
				return err
			}
		}
		if more = len(rows)+len(w.inHand) > 0; more {
			return nil
		}
		ended, err := tx.EndBatch(ctx, w.ID, db.NullTime(time.Now()))
		more = ended == 0
		return err
	})
	return rows, more, err
}

// idle spares a batch that waits for days a write every second.
func (w *worker) idle(ctx context.Context) bool {
	b, err := w.Get(ctx, w.Project, w.ID)
	return err == nil && (b.Status == run.Waiting || b.Status == Paused && b.Counts.Running == 0 && b.Counts.Pending > 0)
}

func (w *worker) orphans(ctx context.Context, tx db.Tx) ([]query.BatchRow, error) {
	rows, err := tx.ListBatchRowsOf(ctx, query.ListBatchRowsOfParams{Batch: w.ID, Status: string(run.Running), Most: pageSize})
	rows = slices.DeleteFunc(rows, func(row query.BatchRow) bool { return w.inHand[row.Number] })
	return rows[:min(len(rows), cap(w.back)-len(w.inHand))], err
}

func (w *worker) claim(ctx context.Context, tx db.Tx, most int) ([]query.BatchRow, error) {
	rows, err := tx.ListBatchRowsOf(ctx, query.ListBatchRowsOfParams{Batch: w.ID, Status: string(Pending), Most: int64(most)})
	for i := 0; err == nil && i < len(rows); i++ {
		err = tx.ClaimBatchRow(ctx, w.ID, rows[i].Number)
	}
	return rows, err
}

// settle stores outcomes, and adds them to the batch's counts.
func (w *worker) settle(ctx context.Context, tx db.Tx, outcomes []outcome, stopped bool) error {
	tally, counts := query.TallyBatchParams{ID: w.ID}, map[run.Status]int64{}
	for _, o := range outcomes {
		if o.status == run.Waiting {
			// Either the run's end finds the row waiting, or the row stays running and is adopted.
			if held, err := tx.HoldWaitingRun(ctx, o.run); err != nil {
				return err
			} else if held == 0 || stopped {
				o.status = run.Running
			}
		} else if o.status == Pending && stopped {
			o.status = run.Cancelled
		}
		settled, err := tx.SettleBatchRow(ctx, query.SettleBatchRowParams{
			Batch: w.ID, Number: o.row.Number, Earlier: o.row.Run,
			Status: string(o.status), Run: o.run, Again: o.status == Pending, Result: o.sealed,
		})
		if err != nil {
			return err
		}
		counts[o.status] += settled
		tally.InputTokens += settled * o.spent.InputTokens
		tally.OutputTokens += settled * o.spent.OutputTokens
		tally.Cost += settled * int64(o.spent.Cost)
	}
	if outcomes == nil {
		return nil
	}
	tally.Done, tally.Failed, tally.Cancelled = counts[run.Done], counts[run.Failed], counts[run.Cancelled]
	return tx.TallyBatch(ctx, tally)
}
