package records

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
)

// via is the [run.Request.Via] of a follow-up's run. Its Caller is the follow-up's id.
const via = "follow-up"

type dueJob struct {
	Project  string    `json:"project"`
	FollowUp string    `json:"follow_up"`
	At       time.Time `json:"at"`
}

func (dueJob) Kind() string { return "start_follow_up" }

// Extension starts follow-ups when they are due.
var Extension = run.Extension{Workers: func(e *run.Engine, workers *river.Workers) {
	// It snoozes even after a failure, since River's retries grow hours apart and then stop.
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[dueJob]) error {
		late := time.Since(job.Args.At)
		if late < 0 {
			return river.JobSnooze(-late)
		}
		err := Store{e, job.Args.Project}.start(ctx, job.Args.FollowUp)
		if err == nil {
			return nil
		} else if !errors.Is(err, run.ErrPaused) {
			e.Log.WarnContext(ctx, "cannot start a follow-up yet", "project", job.Args.Project, "follow_up", job.Args.FollowUp, "error", err)
		}
		return river.JobSnooze(min(max(late/10, time.Second), 30*time.Second))
	}))
}}

// start makes the run and settles the follow-up in one transaction, so it starts once, and never after a cancel.
// It returns an error only if that is worth another try.
func (s Store) start(ctx context.Context, followUpID string) error {
	t, err := get[timer](ctx, s, s.Runs.DB.Read.GetRecord, followUpID)
	if fault.KindOf(err) == fault.NotFound || err == nil && t.Status != Pending {
		return nil
	} else if err != nil {
		return err
	}
	_, refusal := s.Runs.Start(ctx, run.Request{
		Project: s.Project, Target: t.Target, Thread: t.Thread, User: t.User, Groups: t.Groups, Variables: t.Variables, Metadata: t.Metadata,
		Channel: t.Channel, Overheard: t.Overheard, Outside: t.Outside, Via: via, Caller: t.ID, Unwatched: true,
		Input: schema.Quote(fmt.Sprintf("(The user has not written this. It is the follow-up that you scheduled at %s, which is now due. "+
			"Your answer goes to the user. Your note: %s)", t.Created.Format(time.RFC3339), t.Note)),
		With: func(ctx context.Context, tx db.Tx, runID string) error {
			_, err := s.settle(ctx, tx, t.ID, func(t *timer) { t.Status, t.Started = started, runID })
			return err
		},
	})
	if fault.KindOf(refusal) == fault.Internal || db.Passing(refusal) { // or none
		return refusal
	}
	err = s.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		_, err := s.settle(ctx, tx, t.ID, func(t *timer) { t.Status, t.Error = failed, refusal.Error() })
		return err
	})
	if err == nil {
		s.Runs.Report(ctx, s.Project, t.Target, t.Run, "the follow-up "+t.ID+" could not start: "+refusal.Error())
	}
	return err // if it was settled meanwhile, the next try finds that
}
