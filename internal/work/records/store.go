// Package records keeps what agents note for a team, and for later: contacts, tasks and follow-ups.
package records

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/audit"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
)

// Store holds one project's records.
type Store struct {
	Runs    *run.Engine
	Project string
}

// Of returns the store of a run's project.
func Of(s run.Scope) Store { return Store{s.Engine(), s.Request().Project} }

// Head is what every record has.
type Head struct {
	ID      string    `json:"id"`
	User    string    `json:"user" doc:"The end user whose conversation it came from."`
	Thread  string    `json:"thread"`
	Run     string    `json:"run" doc:"The run that made it."`
	Outside bool      `json:"outside" doc:"It was written with outside content in sight."`
	Created time.Time `json:"created"`
}

// NewHead begins a record that a call makes. It differs on a replay, and so belongs in a step.
func NewHead(in tool.Invocation, prefix string) Head {
	req := in.Scope.Request()
	return Head{id.New(prefix), req.User, req.Thread, in.Scope.RunID(), in.Marked(), db.Time(db.Now())}
}

type record interface {
	// row gives the columns that find it.
	row(Store) query.SetRecordParams
	kind() string
}

func (s Store) label(recordID string) string { return "record/" + s.Project + "/" + recordID }

// handle stands for texts that are content, in a column that is not sealed.
func (s Store) handle(texts ...string) string {
	return s.Runs.Secrets.Name(fmt.Sprintf("record/%s/%+q", s.Project, texts))
}

func folded(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func (s Store) put(ctx context.Context, tx db.Tx, r record) error {
	row := r.row(s)
	row.Project, row.Kind, row.Sealed = s.Project, r.kind(), s.Runs.Secrets.SealJSON(s.label(row.ID), r)
	return tx.SetRecord(ctx, row)
}

func open[R record](s Store, recordID string, sealed []byte) (r R, err error) {
	err = s.Runs.Secrets.UnsealJSON(s.label(recordID), sealed, &r)
	return r, err
}

func missing(kind, recordID string) error {
	return fault.New(fault.NotFound, "there is no %s %.60q; list them to find its id", kind, recordID)
}

// get reads a record by one of the queries that do.
func get[R record](ctx context.Context, s Store, read func(_ context.Context, project, kind, id string) ([]byte, error), recordID string) (r R, err error) {
	if id.Check("id", recordID) != nil {
		return r, missing(r.kind(), recordID)
	}
	sealed, err := read(ctx, s.Project, r.kind(), recordID)
	if db.Missing(err) {
		return r, missing(r.kind(), recordID)
	} else if err != nil {
		return r, err
	}
	return open[R](s, recordID, sealed)
}

// edit changes a record while it holds its row.
func edit[R record](ctx context.Context, s Store, tx db.Tx, recordID string, change func(*R) error) (R, error) {
	r, err := get[R](ctx, s, tx.LockRecord, recordID)
	if err == nil {
		err = change(&r)
	}
	if err == nil {
		err = s.put(ctx, tx, r)
	}
	return r, err
}

// Page is part of a list, which has the newest first.
type Page struct {
	// Before is the id of the last on the page before.
	Before string
	Most   int
	// Status, if set, is the only one to list.
	Status string
}

// list narrows by handle, unless that is empty.
func list[R record](ctx context.Context, s Store, from *query.Queries, handle string, p Page) (all []R, err error) {
	if err := errors.Join(id.Check("cursor", p.Before), id.Check("thread", handle)); err != nil {
		return nil, err
	}
	var r R
	add := func(recordID string, sealed []byte) {
		if err == nil {
			r, err = open[R](s, recordID, sealed)
			all = append(all, r)
		}
	}
	before := cmp.Or(p.Before, "z") // which comes after every id
	if handle == "" {
		var rows []query.ListRecordsRow
		rows, err = from.ListRecords(ctx, query.ListRecordsParams{Project: s.Project, Kind: r.kind(), Before: before, Status: p.Status, Most: int64(p.Most)})
		for _, row := range rows {
			add(row.ID, row.Sealed)
		}
		return all, err
	}
	rows, err := from.ListRecordsByHandle(ctx, query.ListRecordsByHandleParams{
		Project: s.Project, Kind: r.kind(), Handle: handle, Before: before, Status: p.Status, Most: int64(p.Most),
	})
	for _, row := range rows {
		add(row.ID, row.Sealed)
	}
	return all, err
}

// audited makes a person's change. The log outlasts an erasure, so it holds only the id.
func (s Store) audited(ctx context.Context, action, recordID string, change db.Change) error {
	return s.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		if err := change(ctx, tx); err != nil {
			return err
		}
		return audit.Record(ctx, tx, s.Project, action, recordID, "")
	})
}

func remove[R record](ctx context.Context, s Store, recordID string) error {
	var r R
	return s.audited(ctx, r.kind()+".delete", recordID, func(ctx context.Context, tx db.Tx) error {
		if _, err := get[R](ctx, s, tx.LockRecord, recordID); err != nil {
			return err
		}
		return tx.DeleteRecord(ctx, s.Project, r.kind(), recordID)
	})
}

// Erase deletes all the records that came from an end user's conversations.
func (s Store) Erase(ctx context.Context, user string) error {
	return s.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return tx.EraseRecords(ctx, s.Project, user) })
}
