package history

import (
	"cmp"
	"context"
	"database/sql"
	"strings"
	"time"

	"beadle/internal/ground/db/query"
	"beadle/internal/ground/excerpt"
	"beadle/internal/ground/template"
)

// Thread is a conversation. All but its title is as of its last run.
type Thread struct {
	ID      string    `json:"id"`
	Target  string    `json:"target" doc:"What its last run ran, with its version."`
	User    string    `json:"user"`
	Title   string    `json:"title" doc:"The start of its first message. Empty if hide_content withholds that."`
	Test    bool      `json:"test"`
	Updated time.Time `json:"updated" doc:"When its last run started."`
}

const (
	titleBytes = 120
	// searchedRuns is how many of a thread's latest runs a search reads.
	searchedRuns = 200
	// queryCost is a query's time, as a number of runs that could be read in it.
	queryCost = 5
)

// Threads returns up to most of the threads whose last run f chooses, latest first.
func (r Reader) Threads(ctx context.Context, f Filter, most int) (page Page[Thread], err error) {
	if err := f.check(); err != nil {
		return page, err
	}
	f.last = true
	search := strings.ToLower(strings.TrimSpace(f.Search))
	err = r.read(ctx, func(tx *sql.Tx) (err error) {
		s := scan{Reader: r, tx: tx}
		page.Next, err = s.walk(ctx, f, most+1, func(last stored) (bool, error) {
			if len(page.Items) == most {
				return false, nil
			}
			thread, found, err := s.thread(ctx, last, search)
			if found {
				page.Items = append(page.Items, thread)
			}
			return true, err
		})
		return err
	})
	return page, err
}

// thread describes the thread that a run is the last of, and reports whether it has the text.
func (s *scan) thread(ctx context.Context, last stored, search string) (t Thread, found bool, err error) {
	record, err := last.told(ctx, query.New(s.tx))
	if err != nil {
		return t, false, err
	}
	t = Thread{ID: last.Thread, Target: last.Target, User: last.EndUser, Test: last.Test, Updated: record.Created}
	first := stored{start: last.start}
	if first.ID = last.ID; last.Later {
		row, err := query.New(s.tx).GetFirstRequest(ctx, s.Project, last.Thread)
		if err != nil {
			return t, false, err
		}
		first.ID, first.start = row.Run, row.Content
		s.opened, s.bytes = s.opened+queryCost, s.bytes+len(row.Content)
	}
	opening, err := first.told(ctx, query.New(s.tx))
	if err != nil {
		return t, false, err
	}
	if t.Title = template.Plain(opening.Input); opening.Files != nil {
		t.Title = cmp.Or(t.Title, opening.Files[0].Name)
	}
	t.Title = excerpt.Of(strings.Join(strings.Fields(excerpt.Of(t.Title, listedText)), " "), titleBytes)
	found = record.holds(search) || opening.holds(search) || strings.Contains(strings.ToLower(t.ID), search)
	if !found && first.ID != last.ID {
		found, err = s.searchThread(ctx, Filter{Thread: t.ID, Before: last.ID}, search)
	}
	return t, found, err
}

// searchThread has an allowance of its own, so that the end of the scan's does not make it miss a thread.
func (s *scan) searchThread(ctx context.Context, f Filter, search string) (found bool, err error) {
	inner := scan{Reader: s.Reader, tx: s.tx}
	_, err = inner.walk(ctx, f, searchedRuns, func(row stored) (bool, error) {
		record, err := row.told(ctx, query.New(s.tx))
		found = record.holds(search)
		return !found && inner.opened < searchedRuns, err
	})
	s.opened, s.bytes = s.opened+inner.opened+4*queryCost, s.bytes+inner.bytes
	return found, err
}
