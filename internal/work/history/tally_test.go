package history_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"beadle/internal/ground/db"
	"beadle/internal/ground/id"
	"beadle/internal/work/history"
)

// The API cannot make a run that is old enough for its tally to be kept, and has not ended.
func TestKeptTalliesFollowTheirRuns(t *testing.T) {
	d, err := db.Open(t.Context(), t.TempDir(), "", slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	runID := id.First("run", time.Now().Add(-3*time.Hour))
	for _, stage := range []struct {
		change       string
		void         bool
		errors, cost int64
	}{
		{change: `INSERT INTO runs (id, project, root, target, revision, thread, end_user, status, created) VALUES ($1, 'p', $1, 'flow/f@1', 1, '', '', 'waiting', 0)`},
		{change: `UPDATE runs SET status = 'running' WHERE id = $1`},
		{change: `UPDATE runs SET status = 'failed', ended = 5, cost = 7 WHERE id = $1`, errors: 1, cost: 7},
		{change: `UPDATE runs SET signals = 1 WHERE id = $1`, errors: 1, cost: 7},
		{change: `UPDATE runs SET status = 'done', cost = 9 WHERE id = $1`, void: true, cost: 9},
	} {
		err := d.Write(t.Context(), func(ctx context.Context, tx db.Tx) error {
			if _, err := tx.SQL.ExecContext(ctx, stage.change, runID); err != nil || !stage.void {
				return err
			}
			return tx.VoidTally(ctx, "p", id.Hour(runID))
		})
		if err != nil {
			t.Fatal(err)
		}
		stats, err := history.Reader{DB: d, Project: "p"}.Stats(t.Context(), "", history.Period{})
		if got := stats.Total; err != nil || got.Runs != 1 || got.Errors != stage.errors || int64(got.Cost) != stage.cost {
			t.Errorf("after %s: %+v, %v", stage.change, got, err)
		}
	}
}
