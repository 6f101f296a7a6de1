package run

import (
	"context"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/id"
)

// logFailure enters a failed step in the project's error log, in place of those that caused it. So a failure is there
// once: as the step at which it was handled, or else as the end of the run.
func (s *Step) logFailure(ctx context.Context, tx db.Tx, project, runID string) error {
	for _, cause := range s.Causes {
		if err := tx.DeleteFailure(ctx, runID, cause); err != nil {
			return err
		}
	}
	return tx.AddFailure(ctx, query.AddFailureParams{
		Project: project, ID: id.New("err"), Created: s.Ended.UnixMicro(), Source: s.Source, Run: runID, Path: s.Path, Attempt: s.Attempt,
	})
}

// Report enters a failure that is no step's in the project's error log. It may be about a run.
func (e *Engine) Report(ctx context.Context, project, source, runID, message string) {
	err := e.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		return tx.AddFailure(ctx, query.AddFailureParams{
			Project: project, ID: id.New("err"), Created: db.Now(), Source: source, Run: runID, Message: []byte(message),
		})
	})
	if err != nil {
		e.Log.WarnContext(ctx, "cannot add to the error log", "project", project, "error", err)
	}
}
