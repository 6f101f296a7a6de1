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
	// remove, if set, reports false for a run that must be spared.
	remove func(context.Context, db.Tx, query.Run) (bool, error)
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

func (r rule) due(row query.Run) bool { return row.Ended.Valid && row.Ended.Int64 < r.before }

// take deals with a page of runs in one write.
func (r rule) take(ctx context.Context, rows []query.Run, spared bool) error {
	if r.outside != nil {
		if err := r.outside(ctx, slices.DeleteFunc(slices.Clone(rows), func(row query.Run) bool { return !r.due(row) })); err != nil {
			return err
		}
	}
	return r.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) (err error) {
		for _, row := range rows {
			gone := r.due(row)
			if gone && r.remove != nil {
				gone, err = r.remove(ctx, tx, row)
			}
			switch {
			case err != nil:
			case !gone:
				err = tx.Spare(ctx, r.project, r.name, row.ID)
			case spared:
				err = tx.Unspare(ctx, r.project, r.name, row.ID)
			}
			if err != nil {
				return err
			} else if gone {
				*r.done++
			}
		}
		if spared {
			return nil
		}
		return tx.SetPruned(ctx, r.project, r.name, rows[len(rows)-1].ID)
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
