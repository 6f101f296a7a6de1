package retention

import (
	"context"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"beadle/internal/contracts/budget"
	"beadle/internal/contracts/project"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/work/conversation"
	"beadle/internal/work/space"
)

// Pruned counts the runs that each setting has just been applied to.
type Pruned struct {
	Traces        int64 `json:"traces"`
	Files         int64 `json:"files"`
	Conversations int64 `json:"conversations"`
}

// Prune applies a project's settings for retention, and gives the space back.
func (k *Keeper) Prune(ctx context.Context, name string) (p Pruned, err error) {
	catalog, err := k.Runs.Definitions.Catalog(ctx, name)
	if err != nil {
		return p, err
	}
	kept, now := project.Of(catalog).Retention, time.Now()
	if before := now.AddDate(0, 0, -kept.Files); kept.Files > 0 {
		err = rule{k, name, "files", before.UnixMicro(), k.deleteFiles, nil, &p.Files}.apply(ctx)
	}
	if before := now.AddDate(0, 0, -kept.Traces); kept.Traces > 0 && err == nil {
		err = k.pruneTraces(ctx, name, before, &p.Traces)
	}
	if before := now.AddDate(0, 0, -kept.Conversations); kept.Conversations > 0 && err == nil {
		err = k.pruneConversations(ctx, name, before, &p.Conversations)
	}
	if err != nil || kept == (project.Retention{}) {
		return p, err
	}
	if err := k.Runs.DB.Shrink(ctx); err != nil || kept.Folders == 0 {
		return p, err
	}
	return p, k.pruneFolders(ctx, name, now.AddDate(0, 0, -kept.Folders)) // last, so that a bucket which is away holds up nothing else
}

// pruneFolders empties the folders that runs and threads have in connections. A thread's goes with its last run.
func (k *Keeper) pruneFolders(ctx context.Context, project string, before time.Time) error {
	var busy []query.Run
	// idle returns the last runs of idle threads, and adds those of the others to busy.
	idle := func(ctx context.Context, due ...query.Run) (last []query.Run, err error) {
		var inUse []query.Run
		err = k.write(ctx, project, func(ctx context.Context, p *page) error {
			last, inUse = p.idle(ctx, due, before)
			return nil
		})
		busy = append(busy, inUse...)
		return last, err
	}
	empty := func(ctx context.Context, due []query.Run) error {
		busy = nil
		last, err := idle(ctx, due...)
		if err != nil {
			return err
		}
		alone := slices.DeleteFunc(slices.Clone(due), func(r query.Run) bool { return r.Thread != "" })
		return space.EraseRemote(ctx, k.Runs, append(last, alone...), func(r query.Run) (bool, error) {
			if r.Thread == "" {
				return true, nil // nothing can come back to its folder
			}
			still, err := idle(ctx, r)
			return len(still) > 0, err
		})
	}
	spare := func(context.Context, *page, []query.Run) []query.Run { return busy }
	return rule{k, project, "folders", before.UnixMicro(), empty, spare, new(int64)}.apply(ctx)
}

func (k *Keeper) pruneTraces(ctx context.Context, project string, before time.Time, done *int64) error {
	erase := func(ctx context.Context, p *page, due []query.Run) []query.Run { return p.eraseTraces(ctx, due) }
	return first(
		func() error { return rule{k, project, "traces", before.UnixMicro(), nil, erase, done}.apply(ctx) },
		func() error { return k.dropCallbacks(ctx) },
		func() error { return k.Batches.Prune(ctx, project, before) },
		func() error {
			return k.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
				return tx.DeleteOldFailures(ctx, project, before.UnixMicro())
			})
		},
	)
}

func (k *Keeper) pruneConversations(ctx context.Context, project string, before time.Time, done *int64) error {
	empty := func(ctx context.Context, p *page, due []query.Run) []query.Run {
		idle, busy := p.idle(ctx, due, before)
		p.emptyThreads(ctx, idle)
		return busy
	}
	if err := (rule{k, project, "conversations", before.UnixMicro(), nil, empty, done}).apply(ctx); err != nil {
		return err
	}
	return conversation.Prune(ctx, k.Runs, project, before)
}

type pruneJob struct{}

func (pruneJob) Kind() string { return "prune" }

// stint keeps the job within the time after which River takes it for stuck.
const stint = 8 * time.Second

// Extension prunes every project each hour.
func (k *Keeper) Extension() run.Extension {
	return run.Extension{Hourly: pruneJob{}, Workers: func(e *run.Engine, workers *river.Workers) {
		k.Runs = e
		river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[pruneJob]) error {
			ctx, cancel := context.WithTimeout(ctx, stint)
			defer cancel()
			if err := k.pruneAll(ctx); ctx.Err() == nil {
				return err
			}
			return river.JobSnooze(time.Second)
		}))
	}}
}

func (k *Keeper) pruneAll(ctx context.Context) error {
	projects, err := k.Runs.DB.Read.ListProjectsWithSettings(ctx)
	if err != nil {
		return err
	}
	for _, name := range projects {
		if _, err := k.Prune(ctx, name); err != nil && ctx.Err() == nil { // one project's trouble does not stop the next
			k.Runs.Report(ctx, name, project.Ref.String(), "", "retention could not be applied, and is tried again in an hour: "+err.Error())
		}
	}
	return k.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		return first(
			func() error { return tx.DeleteRestedPaces(ctx, time.Now().Add(-time.Hour).UnixMicro()) },
			func() error { return budget.CloseAccounts(ctx, tx) },
		)
	})
}
