package batch

import (
	"cmp"
	"context"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/audit"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
)

// change alters a batch while no worker can, and then has a worker look at it.
func (s *Service) change(ctx context.Context, project, batchID string, alter func(context.Context, db.Tx, *stored) error) error {
	if err := checkID(batchID); err != nil {
		return err
	}
	err := s.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		row, err := tx.LockBatch(ctx, project, batchID)
		b, err := s.open(batchID, row, err)
		if err != nil {
			return err
		}
		return alter(ctx, tx, b)
	})
	if err == nil {
		s.crew.Tell(address{project, batchID})
	}
	return err
}

// move gives all rows of one status another, and returns how many there were.
func (b *stored) move(ctx context.Context, tx db.Tx, from, to run.Status) (int64, error) {
	return tx.MoveBatchRows(ctx, query.MoveBatchRowsParams{Batch: b.ID, Earlier: string(from), Status: string(to), Again: to == Pending})
}

// Cancel starts no more rows, and cancels the runs that have not ended. The batch ends when they have.
func (s *Service) Cancel(ctx context.Context, project, batchID string) (Batch, error) {
	err := s.change(ctx, project, batchID, func(ctx context.Context, tx db.Tx, b *stored) error {
		if b.Ended.Valid || b.Stopped {
			return nil
		}
		cancelled, err := b.move(ctx, tx, Pending, run.Cancelled)
		if err == nil {
			_, err = b.move(ctx, tx, run.Waiting, run.Running) // for the worker to cancel
		}
		if err == nil {
			err = tx.TallyBatch(ctx, query.TallyBatchParams{ID: b.ID, Cancelled: cancelled})
		}
		if err != nil {
			return err
		}
		return cmp.Or(tx.StopBatch(ctx, b.ID), audit.Record(ctx, tx, b.Project, "batch.cancel", b.ID, ""))
	})
	if err != nil {
		return Batch{}, err
	}
	for deadline := time.Now().Add(3 * pulse); ; time.Sleep(pulse / 20) { // most end in a moment
		if b, err := s.Get(ctx, project, batchID); err != nil || !b.Ended.IsZero() || time.Now().After(deadline) {
			return b, err
		}
	}
}

// Retry tries the failed rows again, and the cancelled ones too if asked. A row for which that could repeat a
// change fails again, with that reason.
func (s *Service) Retry(ctx context.Context, by auth.Caller, batchID string, cancelledToo bool) (Batch, error) {
	project := by.Project
	err := s.change(ctx, project, batchID, func(ctx context.Context, tx db.Tx, b *stored) error {
		if b.Request.MayApprove && !by.Has(auth.Approve) { // its rows go ahead on its creator's yes
			return by.Need(auth.Approve)
		}
		if b.Stopped && !b.Ended.Valid {
			return fault.New(fault.Conflict, "batch %s is still being cancelled; try again once it has ended", b.ID)
		}
		var cancelled int64
		failed, err := b.move(ctx, tx, run.Failed, Pending)
		if err == nil && cancelledToo {
			cancelled, err = b.move(ctx, tx, run.Cancelled, Pending)
		}
		if err != nil || failed+cancelled == 0 {
			return err
		}
		if err = tx.TallyBatch(ctx, query.TallyBatchParams{ID: b.ID, Failed: -failed, Cancelled: -cancelled}); err == nil {
			err = cmp.Or(tx.ReopenBatch(ctx, b.ID), audit.Record(ctx, tx, b.Project, "batch.retry", b.ID, ""))
		}
		if err != nil {
			return err
		}
		return b.tend(ctx, tx, b.Round+1)
	})
	if err != nil {
		return Batch{}, err
	}
	return s.Get(ctx, project, batchID)
}

// Delete removes a batch that has ended, and then its rows. Their runs stay.
func (s *Service) Delete(ctx context.Context, by auth.Caller, batchID string) error {
	return s.change(ctx, by.Project, batchID, func(ctx context.Context, tx db.Tx, b *stored) error {
		if !b.madeBy(by) && !by.Has(auth.Build) {
			return by.Need(auth.Build)
		}
		return b.remove(ctx, tx)
	})
}

func (b *stored) remove(ctx context.Context, tx db.Tx) error {
	if !b.Ended.Valid {
		return fault.New(fault.Conflict, "batch %s has not ended; cancel it first", b.ID)
	}
	err := tx.DeleteBatch(ctx, b.ID)
	if err == nil {
		err = audit.Record(ctx, tx, b.Project, "batch.delete", b.ID, "")
	}
	if err != nil {
		return err
	}
	return b.tend(ctx, tx, noRound)
}
