package batch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
)

// result is what is kept of a row's latest run.
type result struct {
	Output json.RawMessage `json:",omitzero"`
	Error  string          `json:",omitzero"`
	// Refusal says why there was no run, or no new one.
	Refusal string `json:",omitzero"`
	// Private marks a result that no trace shows, and so is for the batch's creator alone.
	Private bool `json:",omitzero"`
	// Usage is as much of the run's as the batch has counted.
	Usage run.Usage
}

// outcome is a row as it leaves its slot.
type outcome struct {
	row    query.BatchRow // as it was taken
	status run.Status
	run    string
	sealed []byte // its result
	spent  run.Usage
	// trouble is the server's and not the row's, which stays as it was.
	trouble error
}

// refusal is why a row is not run.
type refusal struct{ error }

// perform sees a row through until its run ends or waits.
func (w *worker) perform(ctx context.Context, row query.BatchRow) (o outcome) {
	o = outcome{row: row, run: row.Run, sealed: row.Result}
	var earlier result
	if o.trouble = w.unseal(row.Result, &earlier); o.trouble != nil {
		return o
	}
	r, err := w.await(ctx, row)
	switch _, refused := errors.AsType[refusal](err); {
	case errors.Is(err, run.ErrPaused), errors.Is(err, errUnwanted):
		o.status = Pending
		return o
	case refused:
		earlier.Refusal, earlier.Private = err.Error(), earlier.Private || row.Run == "" // it may quote a cell
		o.status, o.sealed = run.Failed, w.seal(earlier)
		return o
	}
	kept := result{Private: r.Withheld}
	if err == nil && r.Withheld {
		r, err = w.runs.Answer(ctx, w.Project, r.ID)
	}
	if o.trouble = err; err != nil {
		return o
	}
	if o.status, o.run, o.spent = r.Status, r.ID, r.Usage; r.ID == row.Run {
		o.spent.InputTokens -= earlier.Usage.InputTokens
		o.spent.OutputTokens -= earlier.Usage.OutputTokens
		o.spent.Cost -= earlier.Usage.Cost
	}
	if w.cutByPause(ctx, r) {
		o.status = Pending
	}
	kept.Output, kept.Error, kept.Usage = r.Output, remark(r), r.Usage
	o.sealed = w.seal(kept)
	return o
}

// remark returns a run's error, or else what a reader of its output must know.
func remark(r run.Run) string {
	switch {
	case r.Status != run.Done:
	case r.Withheld:
		return "hide_content erased the output while the server was down"
	case r.Blocked != "":
		return "blocked by the guardrail " + r.Blocked
	case r.Truncated:
		return "the model stopped at its output limit"
	}
	return r.Error
}

// cutByPause reports whether a run failed only because the pause switch was thrown. Words that a server sent
// back may end an error too, so within a longer one they count only while the switch is on.
func (w *worker) cutByPause(ctx context.Context, r run.Run) bool {
	if !strings.HasSuffix(r.Error, run.ErrPaused.Error()) {
		return false
	}
	paused, _ := w.runs.Paused(ctx, w.Project) // in doubt the row fails, and can be retried
	return paused || r.Error == run.ErrPaused.Error()
}

var errUnwanted = errors.New("the batch was cancelled before the row started")

// await returns a row's run once that has ended or waits. If the batch is cancelled, so is the run.
func (w *worker) await(ctx context.Context, row query.BatchRow) (r run.Run, err error) {
	watcher, err := w.begin(ctx, row)
	if err != nil {
		return r, err
	}
	if r, err = watcher.Wait(w.wanted); w.wanted.Err() != nil && ctx.Err() == nil {
		return w.runs.Cancel(ctx, w.Project, watcher.Run.ID)
	} else if err != nil {
		return r, err
	}
	return w.runs.Get(ctx, w.Project, r.ID) // as the trace has it, which a watcher may see past
}

// key is the idempotency key of the run that follows the row's present one, if it has one.
func (b *stored) key(row query.BatchRow) string {
	return fmt.Sprintf("%s/%d/%s", b.Nonce, row.Number, row.Run)
}

// runOf returns the id of the run that a running row has, or nothing if that has yet to be started.
func (b *stored) runOf(ctx context.Context, row query.BatchRow) (string, error) {
	if row.Run != "" && !row.Again {
		return row.Run, nil
	}
	runID, err := b.runs.DB.Read.FindRunByKey(ctx, b.Project, db.NullText(b.key(row)))
	if db.Missing(err) {
		return "", nil
	}
	return runID, err
}

// begin finds, revives or starts a row's run.
func (w *worker) begin(ctx context.Context, row query.BatchRow) (*run.Watcher, error) {
	switch runID, err := w.runOf(ctx, row); {
	case err != nil:
		return nil, err
	case runID != "":
		return w.runs.Watch(ctx, w.Project, runID, 0, false)
	}
	if row.Run != "" {
		if watcher, err := w.revive(ctx, row.Run); watcher != nil || err != nil {
			return watcher, err
		}
	}
	if w.wanted.Err() != nil {
		return nil, errUnwanted
	}
	var cells []string
	err := w.unseal(row.Cells, &cells)
	if err != nil {
		return nil, err
	}
	req := w.Request
	req.Project, req.Target, req.IdempotencyKey, req.Outside, req.Unwatched = w.Project, w.Target, w.key(row), w.Outside, true
	if req.Input, req.Variables, err = w.Mapping.apply(cells); err != nil {
		return nil, refusal{err}
	}
	watcher, err := w.runs.Start(ctx, req)
	if err != nil && fault.KindOf(err) != fault.Internal && !db.Passing(err) {
		return nil, refusal{err}
	}
	return watcher, err
}
