package trigger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
)

type tickJob struct {
	Project string `json:"project"`
	Flow    string `json:"flow"`
	Due     int64  `json:"due"`
}

func (tickJob) Kind() string { return "tick_schedule" }

// longestHold bounds how late a held run starts after its project is unpaused, or the run before it ends.
const longestHold = 30 * time.Second

var (
	errHeld  = errors.New("the run cannot start yet")
	errTaken = fault.New(fault.Conflict, "another job has dealt with this time")
)

// work snoozes even after a failure, since River's retries grow hours apart and then stop, and with them the schedule.
func (k Clock) work(ctx context.Context, job *river.Job[tickJob]) error {
	late := time.Since(db.Time(job.Args.Due))
	if late < 0 {
		return river.JobSnooze(-late)
	}
	switch err := k.tick(ctx, job.Args); {
	case err == nil, errors.Is(err, errTaken):
		return nil
	case !errors.Is(err, errHeld):
		k.Runs.Log.WarnContext(ctx, "cannot start a scheduled run yet", "project", job.Args.Project, "flow", job.Args.Flow, "error", err)
	}
	return river.JobSnooze(min(max(late/10, time.Second), longestHold))
}

// A tick deals with all of a schedule's times that have come, by at most one run.
type tick struct {
	Clock
	*Schedule
	flow *definition.Definition
	row  query.Schedule
	// due is the last of those times.
	due time.Time
}

func (k Clock) tick(ctx context.Context, job tickJob) error {
	row, err := k.Runs.DB.Read.GetSchedule(ctx, job.Project, job.Flow)
	if db.Missing(err) || err == nil && row.Due != job.Due {
		return errTaken
	} else if err != nil {
		return err
	}
	catalog, err := k.Runs.Definitions.Catalog(ctx, job.Project)
	if err != nil {
		return err
	}
	def := catalog.Lookup(flowRef(job.Flow))
	s, ok := scheduleOf(def)
	if !ok || s.times() != row.Times { // the node that published may have died before it followed
		return cmp.Or(k.follow(ctx, catalog), errHeld)
	}
	t := tick{k, s, def, row, s.timetable.latest(db.Time(row.Due), time.Now())}
	if reason, err := t.obstacle(ctx); err != nil {
		return err
	} else if reason != "" {
		return t.skip(ctx, reason)
	}
	return t.start(ctx)
}

// obstacle returns why the time is to be skipped, if it is, or errHeld.
func (t tick) obstacle(ctx context.Context) (reason string, err error) {
	ready := t.due
	if t.Overlap != allow && t.row.LastRun != "" {
		switch last, err := t.Runs.DB.Read.GetOwner(ctx, t.row.LastRun); {
		case db.Missing(err):
		case err != nil:
			return "", err
		case !last.Ended.Valid && t.Overlap == queue:
			return "", errHeld
		case !last.Ended.Valid:
			return "run " + t.row.LastRun + " had not ended; cancel it, or set overlap to allow or queue", nil
		case t.Overlap == queue && last.Ended.Int64 > t.row.Due: // the time spent in the queue is not lateness
			ready = later(ready, db.Time(last.Ended.Int64).Add(longestHold))
		}
	}
	if t.Missed == skip && time.Since(ready) > time.Duration(t.Grace) {
		return fmt.Sprintf("it was missed by more than %s; set missed to once to catch up", time.Duration(t.Grace)), nil
	}
	return "", nil
}

// start makes the run and moves the schedule on in one transaction.
func (t tick) start(ctx context.Context) error {
	if first := db.Time(t.row.Due); first.Before(t.due) {
		t.row.Skipped = db.NullTime(first)
		t.row.Reason = "it could not start in time, so the run for " + t.due.Format(time.RFC3339) + " stands for it and for any between"
	}
	req, err := t.request(t.flow, t.due)
	advanced := false
	req.Project, req.With = t.row.Project, func(ctx context.Context, tx db.Tx, runID string) error {
		advanced = true
		return t.advance(ctx, tx, runID)
	}
	if err == nil {
		_, err = t.Runs.Start(ctx, req)
	}
	switch paused := errors.Is(err, run.ErrPaused); {
	case err == nil && !advanced: // another job came first, or the clock was put back
		return t.skip(ctx, "a run for that time had been made already")
	case paused && t.Missed == once:
		return errHeld
	case err == nil, errors.Is(err, errTaken), ctx.Err() != nil, db.Passing(err) && !paused:
		return err
	}
	return t.skip(ctx, "the run could not start: "+err.Error())
}

func (t tick) skip(ctx context.Context, reason string) error {
	t.row.Skipped, t.row.Reason = db.NullTime(t.due), reason
	err := t.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return t.advance(ctx, tx, t.row.LastRun) })
	if err == nil {
		t.Runs.Log.InfoContext(ctx, "a scheduled run is skipped", "project", t.row.Project, "flow", t.row.Flow, "due", t.due, "reason", reason)
		t.Runs.Report(ctx, t.row.Project, t.flow.String(), "", "the run for "+t.due.Format(time.RFC3339)+" was skipped: "+reason)
	}
	return err
}

// advance moves the schedule to its next time, unless another job has.
func (t tick) advance(ctx context.Context, tx db.Tx, lastRun string) error {
	row, next := t.row, t.timetable.next(t.due).UnixMicro()
	moved, err := tx.AdvanceSchedule(ctx, query.AdvanceScheduleParams{
		Project: row.Project, Flow: row.Flow, Times: row.Times, Due: row.Due,
		Next: next, LastRun: lastRun, Skipped: row.Skipped, Reason: row.Reason,
	})
	if err != nil || moved == 0 {
		return cmp.Or(err, errTaken)
	}
	return t.Runs.Enqueue(ctx, tx, tickJob{row.Project, row.Flow, next}, nil)
}
