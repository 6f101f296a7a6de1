package batch

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/crew"
	"beadle/internal/ground/db"
	"beadle/internal/ground/id"
)

// Service is one node's share of the work on all batches.
type Service struct {
	runs  *run.Engine
	node  string
	ready chan struct{} // closed by Open
	crew  *crew.Crew[address]
}

// address names a batch.
type address struct{ project, batch string }

// NewService returns a service that does nothing until it is opened.
func NewService() *Service {
	s := &Service{node: id.New("node"), ready: make(chan struct{})}
	s.crew = crew.New(func(ctx context.Context, k address, news <-chan struct{}) {
		if err := s.work(ctx, k, news); err != nil && ctx.Err() == nil {
			s.runs.Log.Warn("a batch cannot go on yet", "project", k.project, "batch", k.batch, "error", err)
		}
	})
	return s
}

// Open gives the service the engine that has its [Service.Extension].
func (s *Service) Open(runs *run.Engine) {
	s.runs = runs
	close(s.ready)
}

// Close starts no more rows. Another node or the next start takes up those under way.
func (s *Service) Close() { s.crew.Close() }

// A batch has a job until it ends. River tells a stuck job by its age, so the job only sees to it that some node
// has a worker on the batch, and snoozes. If it finds no batch, it deletes the rows.
type tendJob struct {
	Project string `json:"project"`
	Batch   string `json:"batch"`
	Round   int64  `json:"round"`
}

func (tendJob) Kind() string { return "tend_batch" }

// noRound is for a job that only clears up.
const noRound = -1

const lookAgain = 3 * time.Second

func (b *stored) tend(ctx context.Context, tx db.Tx, round int64) error {
	return b.runs.Enqueue(ctx, tx, tendJob{b.Project, b.ID, round}, &river.InsertOpts{MaxAttempts: 1000})
}

// Extension adds the service's job to an engine, and hands a waiting row back to its worker when its run ends.
func (s *Service) Extension() run.Extension {
	return run.Extension{
		Workers: func(_ *run.Engine, workers *river.Workers) { river.AddWorker(workers, river.WorkFunc(s.look)) },
		Ended:   func(ctx context.Context, tx db.Tx, runID string) error { return tx.WakeBatchRow(ctx, runID) },
	}
}

func (s *Service) look(ctx context.Context, job *river.Job[tendJob]) error {
	<-s.ready
	switch row, err := s.runs.DB.Read.GetBatch(ctx, job.Args.Project, job.Args.Batch); {
	case db.Missing(err):
		return s.purge(ctx, job.Args.Batch)
	case err == nil && (row.Ended.Valid || row.Round != job.Args.Round):
		return nil
	}
	s.crew.Tell(address{job.Args.Project, job.Args.Batch})
	return river.JobSnooze(lookAgain)
}

// purge deletes rows a few at a time, so that other writes go on.
func (s *Service) purge(ctx context.Context, batchID string) (err error) {
	for deleted := int64(1); deleted > 0 && err == nil; {
		err = s.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) (err error) {
			deleted, err = tx.DeleteBatchRows(ctx, batchID)
			return err
		})
	}
	return err
}
