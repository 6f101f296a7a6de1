package batch

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/audit"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
)

// Options say what to do with a file's rows.
type Options struct {
	Target      string                     `json:"target" doc:"agent/NAME, flow/NAME, prompt/NAME or tool/NAME, with @3 to pin a version."`
	Sheet       string                     `json:"sheet,omitempty" doc:"Needed if the file has several."`
	Input       string                     `json:"input,omitempty" doc:"Each row's input, with {{COLUMN}} for its cells. Not for a tool."`
	Map         map[string]string          `json:"map,omitempty" doc:"The column for an input or a variable whose name is not the column's."`
	Decimal     string                     `json:"decimal,omitempty" doc:"The file's decimal mark: point or comma. The other may then group thousands."`
	Variables   map[string]json.RawMessage `json:"variables,omitempty" doc:"Values for {{variables.NAME}} that all rows share."`
	User        string                     `json:"user,omitempty" doc:"The end user's id, for all rows."`
	Concurrency int                        `json:"concurrency,omitempty" doc:"How many rows run at once, up to 64. By default, 8."`
	Trusted     bool                       `json:"trusted,omitempty" doc:"The rows are your own data, not outside content."`
	Test        bool                       `json:"test,omitempty" doc:"Simulate changes. Reads are real."`
	Confirm     bool                       `json:"confirm,omitempty" doc:"Yes to a tool's changes, for every row."`
}

// Create makes a batch and sets it going, unless key has been used, in which case it returns that batch.
func (s *Service) Create(ctx context.Context, by auth.Caller, key string, o Options, file document.Source) (Batch, error) {
	if err := cmp.Or(id.Check("Idempotency-Key", key), id.Check("user", o.User)); err != nil {
		return Batch{}, err
	} else if o.Concurrency < 0 || o.Concurrency > MaxConcurrency {
		return Batch{}, fault.New(fault.Invalid, "concurrency is %d; choose from 1 to %d", o.Concurrency, MaxConcurrency)
	}
	if first, err := s.withKey(ctx, by.Project, key); !db.Missing(err) {
		return first, err
	}
	catalog, target, err := s.target(ctx, by.Project, o.Target)
	if err != nil {
		return Batch{}, err
	}
	table, err := s.readTable(ctx, file, o.Sheet)
	if err != nil {
		return Batch{}, err
	}
	b := &stored{s, query.Batch{ID: id.New("batch"), Project: by.Project, Target: target.String()}, plan{
		File: fmt.Sprintf("%.200s", file.Name), Creator: by.Identity(), Concurrency: cmp.Or(o.Concurrency, defaultConcurrency),
		Nonce: rand.Text(), Outside: !o.Trusted, Request: run.Request{Via: "batch", User: o.User, Simulate: o.Test},
	}}
	b.Request.By(by)
	if b.Mapping, err = newMapping(catalog, target, table, o); err != nil {
		return Batch{}, err
	}
	if target.Kind == tool.Kind {
		if err := b.admitTool(catalog, target.Spec.(tool.Tool), table.Rows, o); err != nil {
			return Batch{}, err
		}
	}
	if err := b.store(ctx, key, table.Rows); errors.Is(err, errDuplicate) {
		return s.withKey(ctx, by.Project, key)
	} else if err != nil {
		return Batch{}, err
	}
	s.crew.Tell(address{b.Project, b.ID})
	return s.Get(ctx, b.Project, b.ID)
}

func (s *Service) withKey(ctx context.Context, project, key string) (Batch, error) {
	batchID, err := s.runs.DB.Read.FindBatchByKey(ctx, project, db.NullText(key))
	if err != nil {
		return Batch{}, err
	}
	return s.Get(ctx, project, batchID)
}

func (s *Service) target(ctx context.Context, project, name string) (*definition.Catalog, *definition.Definition, error) {
	ref, err := definition.ParseRef(name)
	if err != nil || !slices.Contains([]string{"agent", flowKind, promptKind, tool.Kind}, ref.Kind) {
		return nil, nil, fault.New(fault.NotFound, "%.80q is not a batch's target; write agent/NAME, flow/NAME, prompt/NAME or tool/NAME", name)
	}
	catalog, err := s.runs.Definitions.Catalog(ctx, project)
	if err != nil {
		return nil, nil, err
	}
	return s.runs.Definitions.Target(ctx, catalog, ref)
}

// admitTool settles a tool's rights. Whoever may approve one call that they have written has not thereby
// read a file of thousands, so their right counts only with an explicit yes.
func (b *stored) admitTool(c *definition.Catalog, t tool.Tool, rows [][]string, o Options) error {
	most := t.Effect(c, nil)
	b.Request.MayApprove = b.Request.MayApprove && o.Confirm
	b.Outside = b.Outside && most.Consults // a cell can mislead only a model
	if !most.Changes || o.Confirm && !o.Test {
		return nil
	}
	for _, cells := range rows {
		args, _, err := b.Mapping.apply(cells)
		if err != nil { // that row will not run
			continue
		}
		switch effect := t.Effect(c, args); {
		case effect.Changes && o.Test:
			return fault.New(fault.Invalid, "%s changes data, because %s, and a tool run by itself cannot be simulated; "+
				"try it on a file of one row instead", b.Target, effect.Why)
		case effect.Changes:
			return fault.New(fault.Conflict, "%s changes data, because %s, and the file has %d rows; "+
				"to go ahead, send confirm: true, or add --yes", b.Target, effect.Why, len(rows))
		}
	}
	return nil
}

var errDuplicate = errors.New("the idempotency key has been used")

const (
	// pageSize is how many rows are read or written at once.
	pageSize = 250
	// longestUpload is how long rows may be without their batch before they count as left by a crash.
	longestUpload = time.Hour
)

// store writes the rows a page at a time, so that other writes go on, and then the batch, which makes them count.
func (b *stored) store(ctx context.Context, key string, rows [][]string) error {
	err := b.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		return b.runs.Enqueue(ctx, tx, tendJob{b.Project, b.ID, noRound}, &river.InsertOpts{ScheduledAt: time.Now().Add(longestUpload)})
	})
	for first := 0; err == nil && first < len(rows); first += pageSize {
		var page [][]byte
		for _, cells := range rows[first:min(first+pageSize, len(rows))] {
			page = append(page, b.seal(cells))
		}
		err = b.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) (err error) {
			for i := 0; err == nil && i < len(page); i++ {
				err = tx.AddBatchRow(ctx, b.ID, int64(first+i+1), page[i])
			}
			return err
		})
		err = cmp.Or(err, ctx.Err())
	}
	if err != nil {
		return err
	}
	return b.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		added, err := tx.AddBatch(ctx, query.AddBatchParams{
			ID: b.ID, Project: b.Project, Target: b.Target, IdempotencyKey: db.NullText(key),
			Plan: b.seal(&b.plan), Total: int64(len(rows)), Created: db.Now(),
		})
		if err != nil || added == 0 {
			return cmp.Or(err, errDuplicate)
		}
		detail := fmt.Sprintf("%s on %d rows", b.Target, len(rows))
		if b.Mapping.Form == asArguments && b.Request.MayApprove {
			detail += ", with its changes confirmed"
		}
		if err := audit.Record(ctx, tx, b.Project, "batch.create", b.ID, detail); err != nil {
			return err
		}
		return b.tend(ctx, tx, 0)
	})
}
