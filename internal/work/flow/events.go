package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/ground/schema"
)

// maxUntaken bounds the events that one run has been sent and has not yet waited for.
const maxUntaken = 20_000

// Extension deletes the events of a run that has ended.
var Extension = run.Extension{Ended: func(ctx context.Context, tx db.Tx, runID string) error { return tx.DeleteEvents(ctx, runID) }}

// Event is posted to a run, where one wait node takes it. It is kept if none is waiting yet.
type Event struct {
	Name string
	Data json.RawMessage
	// Key, if set, makes a repeat do nothing.
	Key string
}

func eventLabel(runID string) string { return "event/" + runID }

// Post sends an event to a flow's run.
func Post(ctx context.Context, runs *run.Engine, project, runID string, e Event) error {
	target, err := runs.Get(ctx, project, runID)
	switch {
	case err != nil:
		return err
	case !strings.HasPrefix(target.Target, kind+"/") && !strings.HasPrefix(target.Target, "agent/"):
		return fault.New(fault.Conflict, "run %s is of %s, which has no flow to wait for an event", runID, target.Target)
	case schema.TooDeep(e.Data):
		return fault.New(fault.Invalid, "the event's data is nested more than %d levels deep; flatten it", schema.MaxDepth)
	}
	if err := errors.Join(id.Check("the event's name", e.Name), id.Check("Idempotency-Key", e.Key)); err != nil {
		return err
	}
	row := query.AddEventParams{
		Run: runID, ID: cmp.Or(e.Key, id.New("evt")), Name: e.Name, Created: db.Now(), Sealed: runs.Secrets.Seal(eventLabel(runID), orNull(e.Data)),
	}
	return runs.Signal(ctx, runID, func(ctx context.Context, tx db.Tx) error {
		if untaken, err := tx.CountUntakenEvents(ctx, runID); err != nil {
			return err
		} else if untaken >= maxUntaken {
			return fault.New(fault.Conflict, "run %s has %d events that it has not taken, which is the limit", runID, untaken)
		}
		return tx.AddEvent(ctx, row)
	})
}

// taken holds the events that this execution has taken, since their steps may not be on disk yet.
type taken struct{ sync.Map }

// takeEvent returns the data of the oldest event of a name, or nil. The step keeps it from any other.
func takeEvent(s run.Scope, step *run.Step, name string) (data json.RawMessage, err error) {
	mine, runID := run.Local(s, func() *taken { return &taken{} }), s.RunID()
	err = s.Database(func(ctx context.Context, d *db.DB) error {
		events, err := d.Read.ListUntakenEvents(ctx, runID, name)
		for _, e := range events {
			if _, had := mine.LoadOrStore(e.ID, true); !had {
				step.With(func(ctx context.Context, tx db.Tx) error { return tx.TakeEvent(ctx, runID, e.ID) })
				data, err = s.Engine().Secrets.Unseal(eventLabel(runID), e.Sealed)
				break
			}
		}
		return err
	})
	return data, err
}
