package retention

import (
	"context"
	"slices"
	"time"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/work/space"
)

const erased = `{"withheld":true,"erased":true}`

// page is a write about some runs of one project. Each statement is for them all, since with a round trip for each run
// a cluster would make runs faster than they are pruned. After its first error it does nothing.
type page struct {
	tx      db.Tx
	project string
	err     error
}

func (k *Keeper) write(ctx context.Context, project string, change func(context.Context, *page) error) error {
	return k.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		p := &page{tx: tx, project: project}
		if err := change(ctx, p); p.err == nil {
			return err
		}
		return p.err
	})
}

func (p *page) among(ctx context.Context, keys []string, text string, args ...any) (found []string) {
	if p.err == nil {
		found, p.err = p.tx.Among(ctx, keys, text, args...)
	}
	return found
}

// choose parts some runs into those whose ids a statement gives, and the rest.
func (p *page) choose(ctx context.Context, runs []query.Run, text string, args ...any) (chosen, rest []query.Run) {
	found := p.among(ctx, each(runs, idOf), text, args...)
	for _, r := range runs {
		if slices.Contains(found, r.ID) {
			chosen = append(chosen, r)
		} else {
			rest = append(rest, r)
		}
	}
	return chosen, rest
}

// each returns the keys of those runs that have one.
func each(runs []query.Run, keyOf func(query.Run) string) (keys []string) {
	for _, r := range runs {
		if key := keyOf(r); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func idOf(r query.Run) string     { return r.ID }
func threadOf(r query.Run) string { return r.Thread }

// eraseTraces leaves each run its first and last steps, empty. It spares those that have been set going again.
func (p *page) eraseTraces(ctx context.Context, runs []query.Run) (spared []query.Run) {
	// The lock keeps them from being retried until the transaction ends.
	ended, spared := p.choose(ctx, runs, "UPDATE runs SET status = status WHERE id IN (:keys) AND ended IS NOT NULL RETURNING id")
	ids := each(ended, idOf)
	// This comes first, since only a delete makes SQLite merge pages.
	p.among(ctx, ids, "UPDATE steps SET content = $1 WHERE run IN (:keys) AND path IN ('start', 'end')", []byte(erased))
	p.among(ctx, ids, "DELETE FROM steps WHERE run IN (:keys) AND path NOT IN ('start', 'end')")
	p.among(ctx, ids, "DELETE FROM failures WHERE run IN (:keys)")
	p.among(ctx, ids, "DELETE FROM events WHERE run IN (:keys)")
	p.among(ctx, ids, "UPDATE approvals SET reason = NULL, arguments = NULL, edited = NULL, note = NULL WHERE run IN (:keys)")
	p.among(ctx, ids, "UPDATE feedback SET comment = NULL WHERE project = $1 AND run IN (:keys)", p.project)
	p.forget(ctx, ids, each(ended, func(r query.Run) string { return space.ID("", r.ID) }))
	return spared
}

// forget deletes what threads, or runs that have none, keep for their tools.
func (p *page) forget(ctx context.Context, conversations, spaces []string) {
	p.among(ctx, spaces, "DELETE FROM space_files WHERE project = $1 AND space IN (:keys)", p.project)
	p.among(ctx, conversations, "DELETE FROM doubts WHERE project = $1 AND conversation IN (:keys)", p.project)
}

// last returns the runs that are the last of a thread, and keeps any other from joining it meanwhile.
func (p *page) last(ctx context.Context, runs []query.Run) []query.Run {
	p.among(ctx, each(runs, threadOf), "UPDATE threads SET position = position WHERE project = $1 AND id IN (:keys)", p.project)
	last, _ := p.choose(ctx, runs, `SELECT id FROM runs r WHERE id IN (:keys) AND thread <> ''
		AND NOT EXISTS (SELECT 1 FROM runs o WHERE o.project = r.project AND o.thread = r.thread AND o.later AND o.id > r.id)`)
	return last
}

// idle returns the runs that are the last of a thread on which nothing has happened since a time, and those that are the
// last of another.
func (p *page) idle(ctx context.Context, runs []query.Run, since time.Time) (idle, busy []query.Run) {
	busy, idle = p.choose(ctx, p.last(ctx, runs), `SELECT id FROM runs r WHERE id IN (:keys) AND (
		EXISTS (SELECT 1 FROM runs o WHERE o.project = r.project AND o.thread = r.thread AND o.later AND COALESCE(o.ended, $1) >= $1)
		OR EXISTS (SELECT 1 FROM threads t JOIN runs o ON o.id = t.first_run WHERE t.project = r.project AND t.id = r.thread AND COALESCE(o.ended, $1) >= $1)
		OR EXISTS (SELECT 1 FROM conversations c WHERE c.project = r.project AND c.thread = r.thread AND c.updated >= $1))`, since.UnixMicro())
	return idle, busy
}

// emptyThreads empties those of some runs. Each still belongs to its user.
func (p *page) emptyThreads(ctx context.Context, runs []query.Run) {
	threads := each(runs, threadOf)
	p.among(ctx, threads, "UPDATE threads SET context = NULL WHERE project = $1 AND id IN (:keys)", p.project)
	p.among(ctx, threads, "DELETE FROM turns WHERE project = $1 AND thread IN (:keys)", p.project)
	p.forget(ctx, threads, each(runs, func(r query.Run) string { return space.ID(r.Thread, "") }))
}
