package history

import (
	"cmp"
	"context"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/excerpt"
	"beadle/internal/ground/id"
)

// ErrorEntry is one failure in the error log.
type ErrorEntry struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Kind    string    `json:"kind" enum:"run,step,background" doc:"A failed run, a step that its run went on after, or work outside any run."`
	Source  string    `json:"source" doc:"The definition that failed. Empty if there was none, as for a call of an unknown tool."`
	Message string    `json:"message" doc:"Its start, if it is long."`
	Run     string    `json:"run,omitzero"`
	Path    string    `json:"path,omitzero" doc:"The step's place in the run."`
}

// Errors returns up to most of the error log's entries, newest first, below the id before if that is not empty.
func (r Reader) Errors(ctx context.Context, before string, most int) ([]ErrorEntry, error) {
	if err := id.Check("the cursor", before); err != nil {
		return nil, err
	}
	rows, err := r.DB.Read.ListFailures(ctx, query.ListFailuresParams{
		Project: r.Project, Evals: evalKeys, Most: int64(most), Before: cmp.Or(before, "f"), // every id begins with err_
	})
	if err != nil {
		return nil, err
	}
	entries := make([]ErrorEntry, len(rows))
	for i, row := range rows {
		e := ErrorEntry{ID: row.ID, Time: db.Time(row.Created), Kind: "background", Source: row.Source, Message: string(row.Message), Run: row.Run}
		if row.Path != "" {
			step, err := r.content(ctx, row.Run, row.Path, row.Attempt)
			if err != nil {
				return nil, err
			}
			if e.Kind, e.Message = "run", step.Error; row.Path != "end" {
				e.Kind, e.Path = "step", row.Path
			}
		}
		e.Message = excerpt.Of(e.Message, listedText)
		entries[i] = e
	}
	return entries, nil
}

// content returns a step's, as the trace shows it.
func (r Reader) content(ctx context.Context, runID, path string, attempt int64) (run.Content, error) {
	stored, err := r.DB.Read.GetStepContent(ctx, runID, path, attempt)
	if err != nil {
		return run.Content{}, err
	}
	return run.Shown(stored)
}
