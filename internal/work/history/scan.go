package history

import (
	"context"
	"database/sql"
	"fmt"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
)

// One call does at most this much, and then gives a cursor.
const (
	mostPassed = 20_000   // runs that a filter passes over
	mostOpened = 5_000    // runs whose content is read
	mostBytes  = 64 << 20 // of that content
)

// A scan walks runs, newest first.
type scan struct {
	Reader
	tx     *sql.Tx
	opened int
	bytes  int
}

func (s *scan) spent() bool { return s.opened >= mostOpened || s.bytes >= mostBytes }

// stored is a run's row, with the content of its first and last steps.
type stored struct {
	query.Run
	start, end []byte
}

// walk gives visit the runs that f chooses, apart from its search, until it reports false or the scan is spent.
// It returns the cursor of the runs that it did not reach. The first query reads as many as are expected.
func (s *scan) walk(ctx context.Context, f Filter, expected int, visit func(stored) (bool, error)) (next string, err error) {
	lead, rest := f.conditions(s.Project)
	from, before := f.bounds()
	if rest != nil {
		if next, err = s.floor(ctx, lead, from, before); err != nil {
			return "", err
		}
	}
	for most := expected; ; most = min(4*most, 1000) {
		runs, err := s.list(ctx, lead, rest, max(from, next), before, most)
		if err != nil {
			return "", err
		}
		for _, r := range runs {
			if s.spent() {
				return before, nil
			} else if err := s.open(ctx, &r); err != nil {
				return "", err
			}
			if goOn, err := visit(r); err != nil || !goOn {
				return before, err
			}
			before = r.ID
		}
		if len(runs) < most {
			return next, nil
		}
	}
}

func (s *scan) within(a *arguments, lead condition, from, before string) string {
	table := "runs"
	if !s.DB.Postgres() { // SQLite keeps no statistics to choose by
		table += " INDEXED BY " + lead.index
	}
	return fmt.Sprintf("FROM %s WHERE project = %s AND %s AND id >= %s AND id < %s ORDER BY id DESC",
		table, a.add(s.Project), lead.sql(a), a.add(from), a.add(before))
}

// floor returns the lowest id that one call may pass over, or nothing if it can reach them all.
func (s *scan) floor(ctx context.Context, lead condition, from, before string) (id string, err error) {
	var a arguments
	text := fmt.Sprintf("SELECT id %s LIMIT 1 OFFSET %d", s.within(&a, lead, from, before), mostPassed-1)
	if err = s.tx.QueryRowContext(ctx, text, a...).Scan(&id); db.Missing(err) {
		return "", nil
	}
	return id, err
}

// Content above this size is read one run at a time, so that a page of huge runs is never in memory at once.
const (
	listedContent = 8 << 10
	tooLarge      = "large"
)

func (s *scan) list(ctx context.Context, lead condition, rest []condition, from, before string, most int) (runs []stored, err error) {
	var a arguments
	// The innermost LIMIT keeps the planner to the lead's index.
	text := fmt.Sprintf("SELECT * FROM (SELECT * %s LIMIT %d) runs WHERE TRUE", s.within(&a, lead, from, before), mostPassed)
	for _, c := range rest {
		text += " AND " + c.sql(&a)
	}
	content := fmt.Sprintf("SELECT CASE WHEN length(content) > %d THEN %s ELSE content END FROM steps WHERE run = runs.id",
		listedContent, a.add([]byte(tooLarge)))
	text = fmt.Sprintf(`SELECT id, parent, target, thread, end_user, status, test, later, steps, input_tokens, output_tokens, cost, created, ended,
		(%[1]s AND path = 'start'), (%[1]s AND path = 'end' AND seq = runs.steps)
		FROM (%[2]s ORDER BY id DESC LIMIT %[3]d) runs ORDER BY id DESC`, content, text, most)
	rows, err := s.tx.QueryContext(ctx, text, a...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var r stored
		err := rows.Scan(&r.ID, &r.Parent, &r.Target, &r.Thread, &r.EndUser, &r.Status, &r.Test, &r.Later, &r.Steps,
			&r.InputTokens, &r.OutputTokens, &r.Cost, &r.Created, &r.Ended, &r.start, &r.end)
		if err != nil {
			return nil, err
		}
		runs = append(runs, r)
	}
	return runs, rows.Err()
}

// open reads the content that list left out.
func (s *scan) open(ctx context.Context, r *stored) (err error) {
	const text = "SELECT content FROM steps WHERE run = $1 AND path = $2 AND seq = $3"
	if string(r.start) == tooLarge {
		err = s.tx.QueryRowContext(ctx, text, r.ID, "start", 1).Scan(&r.start)
	}
	if err == nil && string(r.end) == tooLarge {
		err = s.tx.QueryRowContext(ctx, text, r.ID, "end", r.Steps).Scan(&r.end)
	}
	s.opened, s.bytes = s.opened+1, s.bytes+len(r.start)+len(r.end)
	return err
}
