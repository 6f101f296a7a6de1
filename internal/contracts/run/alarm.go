package run

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"beadle/internal/ground/db"
	"beadle/internal/ground/fault"
)

type alarmJob struct {
	Run string    `json:"run"`
	At  time.Time `json:"at"`
}

func (alarmJob) Kind() string { return "sound_alarm" }

// Alarm has the run signalled at a time, once the step is stored.
func (s *Step) Alarm(at time.Time) {
	x := s.x
	s.With(func(ctx context.Context, tx db.Tx) error { return x.Enqueue(ctx, tx, alarmJob{x.row.ID, at}, nil) })
}

// sound snoozes until it is time, which River keeps to more closely than a job that is scheduled.
func (e *Engine) sound(ctx context.Context, job *river.Job[alarmJob]) error {
	if early := time.Until(job.Args.At); early > 0 {
		return river.JobSnooze(early)
	}
	if err := e.Signal(ctx, job.Args.Run, nil); fault.KindOf(err) != fault.Conflict {
		return err
	}
	return nil
}
