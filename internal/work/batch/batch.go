// Package batch runs one target over every row of a table.
//
// Each row is an ordinary run. Its idempotency key follows from the row, so whoever takes up a row that was
// under way finds its run and starts no second one.
package batch

import (
	"cmp"
	"context"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
)

// Limits on one batch.
const (
	MaxRows            = 100_000
	MaxColumns         = 1000
	MaxConcurrency     = 64
	defaultConcurrency = 8
)

// The statuses that a run does not have.
const (
	// Pending is a row that has yet to start.
	Pending run.Status = "pending"
	// Paused is a batch that its project's pause switch holds.
	Paused run.Status = "paused"
)

// Batch is the state of one batch.
type Batch struct {
	ID      string     `json:"id"`
	Status  run.Status `json:"status" enum:"running,waiting,paused,done,cancelled" doc:"It is done once every row has ended, even if some failed."`
	Target  string     `json:"target" doc:"What runs, with its version."`
	File    string     `json:"file"`
	Creator string     `json:"creator"`
	Test    bool       `json:"test,omitzero"`
	Rows    int64      `json:"rows"`
	Counts  Counts     `json:"counts"`
	Usage   run.Usage  `json:"usage"`
	Created time.Time  `json:"created"`
	Ended   time.Time  `json:"ended,omitzero" required:"false"`
}

// Counts says how many rows have each status.
type Counts struct {
	Pending   int64 `json:"pending"`
	Running   int64 `json:"running"`
	Waiting   int64 `json:"waiting"`
	Done      int64 `json:"done"`
	Failed    int64 `json:"failed"`
	Cancelled int64 `json:"cancelled"`
}

// Get returns a batch.
func (s *Service) Get(ctx context.Context, project, batchID string) (Batch, error) {
	if err := checkID(batchID); err != nil {
		return Batch{}, err
	}
	progress, err := s.runs.DB.Read.GetBatchProgress(ctx, project, batchID)
	row := progress.Batch
	b, err := s.open(batchID, row, err)
	if err != nil {
		return Batch{}, err
	}
	n := Counts{
		Running: progress.Running + progress.Resumed, Waiting: progress.Waiting - progress.Resumed,
		Done: row.Done, Failed: row.Failed, Cancelled: row.Cancelled,
	}
	n.Pending = row.Total - n.Running - n.Waiting - n.Done - n.Failed - n.Cancelled
	status := run.Running
	switch {
	case row.Ended.Valid && row.Stopped:
		status = run.Cancelled
	case row.Ended.Valid:
		status = run.Done
	case progress.Paused && !row.Stopped:
		status = Paused
	case n.Waiting > 0 && n.Pending+n.Running == 0:
		status = run.Waiting
	}
	return Batch{
		ID: row.ID, Status: status, Target: row.Target, File: b.File, Creator: b.Request.Caller, Test: b.Request.Simulate,
		Rows: row.Total, Counts: n, Created: db.Time(row.Created), Ended: db.OptionalTime(row.Ended),
		Usage: run.Usage{InputTokens: row.InputTokens, OutputTokens: row.OutputTokens, Cost: run.Money(row.Cost)},
	}, nil
}

// List returns a project's batches, newest first, starting below the id before if that is not empty.
func (s *Service) List(ctx context.Context, project, before string, most int) (batches []Batch, err error) {
	if err := id.Check("the cursor", before); err != nil {
		return nil, err
	}
	ids, err := s.runs.DB.Read.ListBatches(ctx, project, cmp.Or(before, "c"), int64(most)) // above every batch_…
	for _, batchID := range ids {
		if b, err := s.Get(ctx, project, batchID); err == nil {
			batches = append(batches, b)
		} else if fault.KindOf(err) != fault.NotFound {
			return nil, err
		}
	}
	return batches, err
}

// plan is all that is decided when a batch is made.
type plan struct {
	File        string
	Creator     string // by [auth.Caller.Identity]
	Concurrency int
	// Nonce begins each row's idempotency key, so that no caller can claim one.
	Nonce string
	// Request is what the rows' requests have in common.
	Request run.Request
	Outside bool
	Mapping mapping
}

// stored is a batch as it was read, with its plan decrypted.
type stored struct {
	*Service
	query.Batch
	plan
}

func checkID(batchID string) error { return id.Check("the batch's id", batchID) }

func (s *Service) find(ctx context.Context, project, batchID string) (*stored, error) {
	if err := checkID(batchID); err != nil {
		return nil, err
	}
	row, err := s.runs.DB.Read.GetBatch(ctx, project, batchID)
	return s.open(batchID, row, err)
}

// open takes the outcome of a query for one batch.
func (s *Service) open(batchID string, row query.Batch, err error) (*stored, error) {
	if db.Missing(err) {
		return nil, fault.New(fault.NotFound, "there is no batch %q in this project; check the id", batchID)
	} else if err != nil {
		return nil, err
	}
	b := &stored{Service: s, Batch: row}
	return b, b.unseal(row.Plan, &b.plan)
}

func (b *stored) seal(v any) []byte { return b.runs.Secrets.SealJSON(b.Project+"/"+b.ID, v) }

func (b *stored) unseal(sealed []byte, v any) error {
	return b.runs.Secrets.UnsealJSON(b.Project+"/"+b.ID, sealed, v)
}
