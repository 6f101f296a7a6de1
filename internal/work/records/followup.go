package records

import (
	"context"
	"encoding/json"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
)

// MaxPending bounds the follow-ups that wait on one thread.
const MaxPending = 10

// The statuses of a follow-up.
const (
	Pending   = "pending"
	started   = "started"
	cancelled = "cancelled"
	failed    = "failed"
)

// FollowUp is a run that is to start on a thread at a time.
type FollowUp struct {
	Head
	Target  string    `json:"target" doc:"The agent or flow that it runs."`
	Note    string    `json:"note" doc:"What the agent is then told to do."`
	Due     time.Time `json:"due"`
	Status  string    `json:"status" enum:"pending,started,cancelled,failed"`
	Started string    `json:"started_run,omitempty" doc:"The run that it started."`
	Error   string    `json:"error,omitempty" doc:"Why none could start."`
}

// timer is a follow-up as it is stored, with what its run takes over from the one that scheduled it.
type timer struct {
	FollowUp
	Origin    string          `json:"origin"`
	Channel   string          `json:"channel,omitempty"`
	Overheard bool            `json:"overheard,omitzero"`
	Groups    []string        `json:"groups,omitempty"`
	Variables json.RawMessage `json:"variables,omitzero"`
	Metadata  json.RawMessage `json:"metadata,omitzero"`
}

func (timer) kind() string { return "follow-up" }

func (t timer) row(Store) query.SetRecordParams {
	return query.SetRecordParams{ID: t.ID, Handle: t.Thread, EndUser: t.User, Status: t.Status, Origin: t.Origin}
}

// Schedule sets a follow-up on a run's thread. It may be repeated. At most chain follow-ups come of one message from
// the user, directly or through one another.
func Schedule(at run.Scope, f FollowUp, chain int) db.Change {
	s, req := Of(at), at.Request()
	f.Target, f.Status = at.Target().Latest().String(), Pending
	return func(ctx context.Context, tx db.Tx) error {
		t := timer{f, at.RunID(), req.Channel, req.Overheard, req.Groups, req.Variables, req.Metadata}
		if err := tx.LockThreadOfRun(ctx, at.RunID()); err != nil {
			return err
		} else if _, err := get[timer](ctx, s, tx.GetRecord, f.ID); fault.KindOf(err) != fault.NotFound {
			return err
		}
		if req.Via == via {
			earlier, err := get[timer](ctx, s, tx.GetRecord, req.Caller)
			if err != nil {
				return err
			}
			t.Origin = earlier.Origin
		}
		switch count, err := tx.CountFollowUps(ctx, t.Origin, s.Project, t.Thread); {
		case err != nil:
			return err
		case count.Pending >= MaxPending:
			return fault.New(fault.Conflict, "this conversation has %d follow-ups pending, which is the limit; cancel one first", MaxPending)
		case count.Chained >= int64(chain):
			return fault.New(fault.Conflict, "one message from the user may lead to %d follow-ups (max_in_a_row), and this would be one more", chain)
		}
		if err := s.put(ctx, tx, t); err != nil {
			return err
		}
		return s.Runs.Enqueue(ctx, tx, dueJob{s.Project, f.ID, f.Due}, nil)
	}
}

// FollowUps lists one thread's follow-ups, or all.
func (s Store) FollowUps(ctx context.Context, thread string, p Page) (all []FollowUp, err error) {
	timers, err := list[timer](ctx, s, s.Runs.DB.Read, thread, p)
	for _, t := range timers {
		all = append(all, t.FollowUp)
	}
	return all, err
}

// settle ends a pending follow-up's wait.
func (s Store) settle(ctx context.Context, tx db.Tx, followUpID string, how func(*timer)) (timer, error) {
	return edit(ctx, s, tx, followUpID, func(t *timer) error {
		if t.Status != Pending {
			return fault.New(fault.Conflict, "the follow-up is not pending, but %s", t.Status)
		}
		how(t)
		t.Groups, t.Variables, t.Metadata = nil, nil, nil
		return nil
	})
}

// Cancel stops a thread's follow-up for its agent. It may be repeated.
func (s Store) Cancel(thread, followUpID string) db.Change {
	return func(ctx context.Context, tx db.Tx) error {
		t, err := get[timer](ctx, s, tx.LockRecord, followUpID)
		if err == nil && t.Thread != thread {
			return missing(t.kind(), followUpID)
		} else if err == nil && t.Status != cancelled {
			_, err = s.settle(ctx, tx, followUpID, func(t *timer) { t.Status = cancelled })
		}
		return err
	}
}

// CancelFollowUp stops one for a person.
func (s Store) CancelFollowUp(ctx context.Context, followUpID string) (FollowUp, error) {
	var t timer
	err := s.audited(ctx, "follow-up.cancel", followUpID, func(ctx context.Context, tx db.Tx) (err error) {
		t, err = s.settle(ctx, tx, followUpID, func(t *timer) { t.Status = cancelled })
		return err
	})
	return t.FollowUp, err
}
