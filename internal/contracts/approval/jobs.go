package approval

import (
	"context"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/fault"
)

// subject is the request that a job is about.
type subject struct {
	Project  string `json:"project"`
	Approval string `json:"approval"`
}

type expireJob struct{ subject }

func (expireJob) Kind() string { return "expire_approval" }

type noticeJob struct{ subject }

func (noticeJob) Kind() string { return "announce_approval" }

// Extension expires requests, announces them through net, and withdraws those whose run has ended.
func Extension(net *egress.Guard) run.Extension {
	return run.Extension{
		Workers: func(e *run.Engine, workers *river.Workers) {
			d := Desk{Runs: e}
			river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[expireJob]) error {
				return d.expire(ctx, job.Args.subject)
			}))
			river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[noticeJob]) error {
				err := d.announce(ctx, net, job.Args.subject)
				if err != nil {
					e.Log.WarnContext(ctx, "cannot tell the webhook of an approval",
						"approval", job.Args.Approval, "attempt", job.Attempt, "error", err)
					row, _ := d.get(ctx, job.Args.Project, job.Args.Approval) // the entry is of use without its run
					e.Report(ctx, job.Args.Project, "settings/project", row.Run, fmt.Sprintf(
						"the approvals webhook was not told of %s, on attempt %d of %d: %v", job.Args.Approval, job.Attempt, job.MaxAttempts, err))
				}
				return err
			}))
		},
		Ended: func(ctx context.Context, tx db.Tx, runID string) error {
			return tx.WithdrawApprovals(ctx, runID, db.NullTime(time.Now()))
		},
		Erase: func(ctx context.Context, tx db.Tx, runID string) error { return tx.EraseApprovals(ctx, runID) },
	}
}

func (d Desk) expire(ctx context.Context, s subject) error {
	row, err := d.get(ctx, s.Project, s.Approval)
	if err != nil || Status(row.Status) != Pending {
		return err
	}
	if _, err := d.close(ctx, row, Expired, Answer{}); fault.KindOf(err) != fault.Conflict {
		return err
	}
	return nil
}
