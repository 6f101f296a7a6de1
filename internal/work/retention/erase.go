package retention

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/work/conversation"
	"beadle/internal/work/memory"
	"beadle/internal/work/records"
	"beadle/internal/work/space"
)

// Erase removes an end user's content everywhere, and cancels what is under way for them. If it fails, it may be done again.
func (k *Keeper) Erase(ctx context.Context, project, user string) error {
	if err := memory.CheckUser(user); err != nil {
		return err
	}
	theirRecords := records.Store{Runs: k.Runs, Project: project}
	// What could start a run goes before the runs are cancelled, and what a run could add to goes after.
	unqueue := func() error {
		return first(
			func() error { return k.Batches.Erase(ctx, project, user) },
			func() error { return theirRecords.Erase(ctx, user) },
			func() error { return conversation.Erase(ctx, k.Runs, project, user) },
		)
	}
	return first(
		unqueue,
		func() error { return k.eachPage(ctx, project, user, k.stop) },
		unqueue,
		func() error { return k.Library.Erase(ctx, project, user) },
		func() error { return memory.Store{DB: k.Runs.DB, Secrets: k.Runs.Secrets}.Erase(ctx, project, user) },
		func() error { return k.eachPage(ctx, project, user, k.eraseEvals) },
		func() error { return k.eachPage(ctx, project, user, k.disown) },
		func() error {
			return k.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return tx.DeleteAccountsOf(ctx, project, user) })
		},
		func() error { return k.dropCallbacks(ctx) },
		func() error { return k.Runs.DB.Shrink(ctx) },
	)
}

func (k *Keeper) eachPage(ctx context.Context, project, user string, visit func(context.Context, []query.Run) error) error {
	for after := ""; ; {
		rows, err := k.Runs.DB.Read.ListRunsOfUser(ctx, project, user, after)
		if err != nil || len(rows) == 0 {
			return err
		}
		after = rows[len(rows)-1].ID
		if err := visit(ctx, rows); err != nil {
			return err
		}
	}
}

// stop goes newest first, so that the end of one does not start the next on its thread.
func (k *Keeper) stop(ctx context.Context, rows []query.Run) error {
	for _, row := range slices.Backward(rows) {
		if !row.Ended.Valid {
			if _, err := k.Runs.Cancel(ctx, row.Project, row.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// disown erases runs with their threads, and last of all forgets whose they were.
func (k *Keeper) disown(ctx context.Context, rows []query.Run) error {
	if err := k.deleteFiles(ctx, rows); err != nil {
		return err
	} else if err := space.EraseRemote(ctx, k.Runs, rows, func(query.Run) (bool, error) { return true, nil }); err != nil {
		return err
	}
	return k.write(ctx, rows[0].Project, func(ctx context.Context, p *page) error {
		last := p.last(ctx, rows) // with a later run, a thread stays until that one's turn
		p.emptyThreads(ctx, last)
		p.among(ctx, each(last, threadOf), "DELETE FROM threads WHERE project = $1 AND id IN (:keys)", p.project)
		if p.eraseTraces(ctx, rows) != nil {
			return fault.New(fault.Conflict, "a run of this user's is still under way, so the erasure is not complete; ask for it again")
		}
		p.among(ctx, each(rows, idOf), "UPDATE runs SET end_user = '', thread = '' WHERE id IN (:keys)")
		return nil
	})
}

// eraseEvals erases the results of the evals that started any of some runs, since those quote them.
func (k *Keeper) eraseEvals(ctx context.Context, rows []query.Run) error {
	rows = slices.DeleteFunc(rows, func(r query.Run) bool { return !strings.HasPrefix(r.IdempotencyKey.String, run.EvalKeys+"\n") })
	if len(rows) == 0 {
		return nil
	}
	evals, err := k.Runs.DB.Read.ListEvalRuns(ctx, rows[0].Project)
	if err != nil {
		return err
	}
	for _, eval := range evals {
		if eval.Created > rows[len(rows)-1].Created || eval.Ended.Valid && eval.Ended.Int64 < rows[0].Created {
			continue
		}
		steps, err := k.Runs.DB.Read.ListSteps(ctx, eval.ID, 0, 2*run.MaxSteps)
		quotes := slices.ContainsFunc(steps, func(step query.Step) bool {
			return slices.ContainsFunc(rows, func(r query.Run) bool { return bytes.Contains(step.Content, []byte(r.ID)) })
		})
		if err == nil && quotes {
			err = first(func() error { return k.stop(ctx, []query.Run{eval}) }, func() error { return k.disown(ctx, []query.Run{eval}) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
