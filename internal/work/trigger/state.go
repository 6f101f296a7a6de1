package trigger

import (
	"cmp"
	"context"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
)

// State is where a flow's trigger stands.
type State struct {
	Type    string      `json:"type" enum:"none,chat,webhook,schedule"`
	Path    string      `json:"path,omitempty" doc:"Where a hook is served."`
	Problem string      `json:"problem,omitempty" doc:"Why a hook admits nobody, or why a schedule's run is held up."`
	Next    []time.Time `json:"next,omitempty" doc:"The next times that a schedule is due, in its zone."`
	LastRun *run.Run    `json:"last_run,omitempty" doc:"The last that the schedule started."`
	Skipped *Skipped    `json:"skipped,omitempty" doc:"The last due time that got no run of its own."`
}

// Skipped is a due time that got no run.
type Skipped struct {
	Due    time.Time `json:"due"`
	Reason string    `json:"reason"`
}

// shownTimes is how many of a schedule's next times are shown.
const shownTimes = 5

func (t *timetable) coming(now time.Time) (times []time.Time) {
	for at := t.next(now); len(times) < shownTimes; at = t.next(at) {
		times = append(times, at)
	}
	return times
}

// Preview returns the next times of a schedule that need not be published.
func Preview(cron, timezone string) ([]time.Time, error) {
	zone, unknown := zoneNamed(timezone)
	t, err := parseTimetable(cron, zone)
	if err = cmp.Or(unknown, err); err != nil {
		return nil, fault.New(fault.Invalid, "%w", err)
	}
	return t.coming(time.Now()), nil
}

// StateOf describes the trigger of a flow's latest version.
func StateOf(ctx context.Context, runs *run.Engine, project, flow string) (State, error) {
	catalog, err := runs.Definitions.Catalog(ctx, project)
	if err != nil {
		return State{}, err
	}
	def, holder, err := definition.Resolve[Holder](catalog, flowRef(flow))
	if err != nil {
		return State{}, err
	}
	switch t := holder.Triggered().Type.(type) {
	case *Chat:
		return State{Type: "chat"}, nil
	case *Webhook:
		return Hook{t, project, def, runs}.state(ctx)
	case *Schedule:
		return t.state(ctx, runs, project, flow)
	}
	return State{Type: "none"}, nil
}

func (h Hook) state(ctx context.Context) (State, error) {
	state := State{Type: "webhook", Path: h.Path()}
	_, _, err := h.credentials(ctx)
	if unusable(err) {
		state.Problem, err = err.Error(), nil
	}
	return state, err
}

func (s *Schedule) state(ctx context.Context, runs *run.Engine, project, flow string) (State, error) {
	state, now := State{Type: "schedule"}, time.Now()
	row, err := runs.DB.Read.GetSchedule(ctx, project, flow)
	if db.Missing(err) || s.timetable == nil {
		state.Problem = "the schedule has not been set going; publish any change, or restart the server"
		return state, nil
	} else if err != nil {
		return state, err
	}
	state.Next = s.timetable.coming(now)
	if row.Skipped.Valid {
		state.Skipped = &Skipped{db.Time(row.Skipped.Int64).In(s.timetable.zone), row.Reason}
	}
	if row.LastRun != "" {
		if last, err := runs.Get(ctx, project, row.LastRun); err == nil {
			state.LastRun = &last
		} else if fault.KindOf(err) != fault.NotFound {
			return state, err
		}
	}
	paused, err := runs.Paused(ctx, project)
	if paused {
		state.Problem = run.ErrPaused.Error()
	} else if last := state.LastRun; s.Overlap == queue && last != nil && last.Ended.IsZero() && db.Time(row.Due).Before(now) {
		state.Problem = "a run is due, and starts once run " + last.ID + " has ended"
	}
	return state, err
}
