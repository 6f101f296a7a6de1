package retention

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
)

// rule goes through a project's runs once, oldest first, and comes back only to those that it had to spare. It keeps
// its place, so it may be cut off at any time.
type rule struct {
	*Keeper
	project, name string
	before        int64
	// outside, if set, first removes what the runs that are due have left beyond the database.
	outside func(context.Context, []query.Run) error
	// remove, if set, returns the runs that must be spared.
	remove func(context.Context, *page, []query.Run) []query.Run
	// done counts the runs that it has dealt with.
	done *int64
}

func (r rule) apply(ctx context.Context) error {
	read := r.Runs.DB.Read
	after, err := read.GetPruned(ctx, r.project, r.name)
	if err != nil && !db.Missing(err) {
		return err
	}
	for {
		rows, err := read.ListRunsAfter(ctx, r.project, after)
		if young := slices.IndexFunc(rows, func(row query.Run) bool { return row.Created >= r.before }); young >= 0 {
			rows = rows[:young]
		}
		if err != nil {
			return err
		} else if len(rows) == 0 {
			return r.revisit(ctx)
		} else if err := r.take(ctx, rows, false); err != nil {
			return err
		}
		after = rows[len(rows)-1].ID
	}
}

func (r rule) revisit(ctx context.Context) error {
	for after := ""; ; {
		rows, err := r.Runs.DB.Read.ListSpared(ctx, query.ListSparedParams{Project: r.project, Rule: r.name, After: after, Before: r.before})
		if err != nil || len(rows) == 0 {
			return err
		} else if err := r.take(ctx, rows, true); err != nil {
			return err
		}
		after = rows[len(rows)-1].ID
	}
}

// take deals with a page of runs in one write.
func (r rule) take(ctx context.Context, rows []query.Run, again bool) error {
	var due, spared []query.Run
	for _, row := range rows {
		if row.Ended.Valid && row.Ended.Int64 < r.before {
			due = append(due, row)
		} else {
			spared = append(spared, row)
		}
	}
	if r.outside != nil {
		if err := r.outside(ctx, due); err != nil {
			return err
		}
	}
	return r.write(ctx, r.project, func(ctx context.Context, p *page) error {
		if r.remove != nil {
			spared = append(spared, r.remove(ctx, p, due)...)
		}
		*r.done += int64(len(rows) - len(spared))
		if again {
			p.among(ctx, each(rows, idOf), "DELETE FROM spared WHERE project = $1 AND rule = $2 AND run IN (:keys)", r.project, r.name)
		}
		p.among(ctx, each(spared, idOf), `INSERT INTO spared (project, rule, run)
			SELECT project, CAST($1 AS TEXT), id FROM runs WHERE id IN (:keys) ON CONFLICT DO NOTHING`, r.name)
		if again {
			return nil
		}
		return p.tx.SetPruned(ctx, r.project, r.name, rows[len(rows)-1].ID)
	})
}

func (k *Keeper) deleteFiles(ctx context.Context, rows []query.Run) error {
	var group errgroup.Group
	group.SetLimit(8) // for a store that is far away
	for _, row := range rows {
		group.Go(func() error { return k.Runs.Files.DeleteRun(ctx, row.Project, row.ID) })
	}
	return group.Wait()
}
