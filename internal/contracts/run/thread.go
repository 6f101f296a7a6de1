package run

import (
	"context"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
)

// A thread is held by one run at a time. The others are queued rows, with no goroutine, and each is
// woken by the transaction that ends the one before it. To rule out deadlocks on Postgres, a
// transaction that locks both a thread and a run always takes the thread first.

// joinThread gives a new run its thread, or else its place in the queue.
func (x *execution) joinThread(ctx context.Context, tx db.Tx) error {
	row := &x.row
	claim := query.HoldThreadParams{Project: row.Project, ID: row.Thread, EndUser: row.EndUser, Holder: db.NullText(row.ID)}
	if added, err := tx.AddThread(ctx, query.AddThreadParams(claim)); err != nil || added > 0 {
		return err
	}
	thread, err := tx.HoldThread(ctx, claim)
	switch {
	case err != nil:
		return err
	case thread.EndUser != row.EndUser:
		return fault.New(fault.Conflict, "thread %q belongs to another user; send that user's id, or pick a new thread", row.Thread)
	case thread.Holder.String != row.ID:
		row.Status, row.Owner = string(queued), db.NullText("")
		err = x.checkQueue(ctx, tx)
	}
	x.outside, x.hasTurns, row.Later = thread.Outside, thread.Position > 0, thread.FirstRun != row.ID
	if err == nil && thread.BeganAsTest && !row.Test {
		err = checkRealThread(ctx, tx, row)
	}
	return err
}

// checkRealThread is the converse of checkTestThread.
func checkRealThread(ctx context.Context, tx db.Tx, row *query.Run) error {
	n, err := tx.CountRealRuns(ctx, row.Project, row.Thread) // an earlier release may have let some in
	if err == nil && n == 0 {
		err = fault.New(fault.Conflict, "thread %q is a test's, whose changes were simulated, so a real run cannot join it; pick a new thread", row.Thread)
	}
	return err
}

// checkTestThread keeps a test off a real conversation, whose agent would take its simulated changes for real ones. A
// source could also show what the published definition hides of it.
func (e *Engine) checkTestThread(ctx context.Context, req *Request) error {
	n, err := e.DB.Read.CountRealRuns(ctx, req.Project, req.Thread)
	if err == nil && n > 0 {
		err = fault.New(fault.Conflict, "thread %q is not a test's, so a test cannot run on it; pick a new thread, or use a replay", req.Thread)
	}
	return err
}

// holdThread gives an existing thread to a run, and reports whether it was free.
func holdThread(ctx context.Context, tx db.Tx, project, threadID, runID string) (bool, error) {
	thread, err := tx.HoldThread(ctx, query.HoldThreadParams{Project: project, ID: threadID, Holder: db.NullText(runID)})
	return thread.Holder.String == runID, err
}

// storeTurn makes turn the thread's latest, in place of any that the run left when it waited or failed.
func (x *execution) storeTurn(ctx context.Context, tx db.Tx, turn []byte, position int64, unfinished bool) error {
	row := &x.row
	if row.Position > 0 {
		if err := tx.DeleteTurn(ctx, row.Project, row.Thread, row.Position); err != nil {
			return err
		}
	}
	if unfinished || row.Position > 0 {
		if err := tx.SetRunPosition(ctx, row.ID, position); err != nil {
			return err
		}
	}
	return tx.AddTurn(
		ctx,
		query.AddTurnParams{Project: row.Project, Thread: row.Thread, Position: position, Run: row.ID, Messages: turn},
	)
}

// leaveThread adds the run's turn to its thread and wakes the next run there, whose id it returns.
func (x *execution) leaveThread(ctx context.Context, tx db.Tx, turn []byte, unfinished bool) (next string, err error) {
	row := &x.row
	thread, err := tx.LeaveThread(ctx, query.LeaveThreadParams{Project: row.Project, ID: row.Thread, Run: row.ID, Outside: x.outside})
	if err == nil && turn != nil {
		err = x.storeTurn(ctx, tx, turn, thread.Position, unfinished)
	}
	if err != nil || thread.Holder.Valid { // held by another if this run was cancelled without it
		return "", err
	}
	next, err = tx.FirstQueued(ctx, row.Project, row.Thread)
	if db.Missing(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	if dequeued, err := tx.DequeueRun(ctx, next); err != nil || dequeued == 0 {
		return "", err // it has just been cancelled, and passes the thread on when it ends
	}
	if _, err := holdThread(ctx, tx, row.Project, row.Thread, next); err != nil {
		return "", err
	}
	return next, x.wake(ctx, tx, next)
}

// Turn is what a run left on its thread, and where.
type Turn = query.ListTurnsRow

// Turns returns up to most of the other turns on the run's thread, newest first.
func (s Scope) Turns(most int) (turns []Turn, err error) {
	x := s.x
	if !x.hasTurns {
		return nil, nil
	}
	err = s.Database(func(ctx context.Context, d *db.DB) (err error) {
		turns, err = d.Read.ListTurns(
			ctx,
			query.ListTurnsParams{Project: x.row.Project, Thread: x.row.Thread, ButRun: x.row.ID, Most: int64(most)},
		)
		return err
	})
	for i := 0; err == nil && i < len(turns); i++ {
		turns[i].Messages, err = x.openTurn(turns[i].Messages)
	}
	return turns, err
}

// ParentTurn returns the turn that the run's parent left, or nil.
func (s Scope) ParentTurn() (turn []byte, err error) {
	err = s.Database(func(ctx context.Context, d *db.DB) (err error) {
		if turn, err = d.Read.GetTurnOfRun(ctx, s.x.row.Project, s.x.request.Parent); db.Missing(err) {
			return nil
		}
		return err
	})
	if err != nil || turn == nil {
		return nil, err
	}
	return s.x.openTurn(turn)
}
