package knowledge

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/index"
)

// A base has one job for as long as it has work, now or to come. River tells a stuck job by its age, and a
// document may take any time, so the job only sees to it that some node has a worker on the base, and snoozes.

const (
	lookAgain = 3 * time.Second
	leaseTime = 10 * time.Second
	// longestSnooze bounds how late a refresh is after its interval was shortened on another node.
	longestSnooze = time.Minute
)

type tendJob struct {
	Project string `json:"project"`
	Base    string `json:"base"`
}

func (tendJob) Kind() string { return "tend_knowledge" }

var onePerBase = &river.InsertOpts{MaxAttempts: 1000, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled,
}}}

// Extension adds the library's jobs to an engine.
func (l *Library) Extension() run.Extension {
	return run.Extension{Workers: func(_ *run.Engine, workers *river.Workers) {
		river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[tendJob]) error {
			<-l.ready
			key := index.Base{Project: job.Args.Project, Name: job.Args.Base}
			switch wait, err := l.due(ctx, key); {
			case err == nil && wait == never:
				return nil
			case err == nil && wait > 0:
				return river.JobSnooze(min(wait, longestSnooze))
			}
			l.crew.Keep(key)
			return river.JobSnooze(lookAgain)
		}))
	}}
}

const never time.Duration = -1

// due returns how soon a base will have work.
func (l *Library) due(ctx context.Context, key index.Base) (time.Duration, error) {
	row, err := l.runs.DB.Read.GetBase(ctx, key.Project, key.Name)
	known := err == nil
	if !known && !db.Missing(err) {
		return 0, err
	}
	b, err := l.current(ctx, key)
	switch gone := fault.KindOf(err) == fault.NotFound; {
	case gone && known, row.Doomed:
		return 0, nil
	case gone:
		return never, nil
	case err != nil:
		return 0, err
	case b.external != nil: // what it kept under an earlier type lies still, in case that comes back
		return never, nil
	}
	if _, waiting, err := b.waiting(ctx, 1); err != nil || len(waiting) > 0 {
		return 0, err
	}
	return b.refreshIn(row), nil
}

// follow schedules the work that a project's definitions now call for.
func (l *Library) follow(c *definition.Catalog) {
	ctx := l.crew.Context()
	names, err := l.runs.DB.Read.ListBases(ctx, c.Project)
	for _, def := range c.OfKind(KindName) {
		if !slices.Contains(names, def.Name) {
			names = append(names, def.Name)
		}
	}
	for _, name := range names {
		key := index.Base{Project: c.Project, Name: name}
		if c.Lookup(definition.Ref{Kind: KindName, Name: name}) == nil { // so that a new base of its name inherits nothing
			err = errors.Join(err, l.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return tx.DoomBase(ctx, key.Project, name) }))
		}
		if wait, failure := l.due(ctx, key); wait != never {
			err = errors.Join(err, failure, l.schedule(ctx, key))
		}
	}
	if err != nil {
		l.runs.Log.Warn("cannot schedule the work on knowledge; the next publication or start does", "project", c.Project, "error", err)
	}
}

var errDoomed = errors.New("the base's documents are being deleted")

// schedule makes changes that give a base work, along with its job, and begins the work at once. If an
// earlier base of its name is still being deleted, the changes wait for that.
func (l *Library) schedule(ctx context.Context, key index.Base, changes ...db.Change) error {
	for {
		err := l.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
			doomed, err := tx.HoldBase(ctx, key.Project, key.Name)
			if doomed && changes != nil {
				return errDoomed
			}
			for i := 0; err == nil && i < len(changes); i++ {
				err = changes[i](ctx, tx)
			}
			if err != nil {
				return err
			}
			return l.runs.Enqueue(ctx, tx, tendJob{key.Project, key.Name}, onePerBase)
		})
		if err == nil {
			l.crew.Tell(key)
		}
		if !errors.Is(err, errDoomed) || !pause(ctx, 100*time.Millisecond, nil) {
			return err
		}
	}
}

// lease takes or renews this node's hold on a base. It only spares two nodes the same work: each write
// is fenced by its document.
func (l *Library) lease(ctx context.Context, key index.Base, length time.Duration) (held bool) {
	if !l.runs.DB.Shared {
		return true
	}
	return l.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		now := db.Now()
		return fenced(tx.LeaseBase(ctx, query.LeaseBaseParams{
			Project: key.Project, Name: key.Name, Worker: l.name, Now: now, Lease: now + length.Microseconds(),
		}))
	}) == nil
}
