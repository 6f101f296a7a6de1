package run

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/ground/schema"
)

var errDuplicate = errors.New("the idempotency key has been used")

// Start makes a run, and returns once it is on disk. It is the one way in, for every door.
// The run goes on whatever becomes of ctx.
func (e *Engine) Start(ctx context.Context, req Request) (*Watcher, error) {
	test := req.Simulate || req.Node != "" || req.Source != "" // before a tool's test is admitted as real
	catalog, target, err := e.admit(ctx, &req)
	if err != nil {
		return e.refuse(ctx, &req, err)
	}
	req.join(ctx)
	start := &Step{Seq: 1, Path: startStep, Attempt: 1, Kind: startStep, Status: Done, Source: target.String(), Started: now()}
	start.Ended, start.Outside = start.Started, req.Outside
	if start.Input, err = schema.Marshal(&req); err != nil {
		return nil, err
	}
	runID := id.New("run")
	if req.Parent != "" && !req.Internal {
		req.IdempotencyKey = "\n" + req.Parent // which no caller can send
	} else if converses := e.Executors[target.Kind].Converses; req.Thread == "" && req.History == nil && converses != nil && converses(target) {
		req.Thread = runID
	}
	uploads := req.Uploads
	req.Uploads = nil
	// The execution is listed before its row exists, so that no sweep takes the row for an orphan.
	x, err := e.enlist(runID)
	if err != nil {
		return nil, err
	}
	x.request = req
	x.aim(catalog, target)
	x.row = query.Run{
		ID: runID, Project: req.Project, Parent: db.NullText(req.Parent), Root: cmp.Or(req.Parent, runID),
		Target: start.Source, Revision: catalog.Revision,
		Thread: req.Thread, EndUser: req.User, IdempotencyKey: req.storedKey(),
		Status: string(Running), Owner: db.NullText(e.node), Steps: 1, Created: start.Started.UnixMicro(), Test: test,
	}
	x.hide(req.Hidden)
	if err = x.takeRoom(req.Project, req.Internal || req.KeySpace == EvalKeys); err != nil {
		x.retire()
		return e.refuse(ctx, &req, err)
	}
	if err = x.storeUploads(ctx, uploads); err == nil {
		err = x.accept(ctx, start)
	}
	w := e.watcher(req.Project, describe(x.row, Content{}))
	w.privy, w.discreet = true, x.veil.Discreet
	if err == nil && x.row.Owner.Valid {
		x.replay(start)
		w.attach(x)
		go x.run()
		return w, nil
	}
	x.retire()
	// After any other error, the run may have been stored all the same.
	kind := fault.KindOf(err)
	if uploads != nil && (errors.Is(err, errDuplicate) || errors.Is(err, ErrPaused) || kind == fault.Conflict || kind == fault.Busy) {
		x.dropUploads(ctx)
	}
	if errors.Is(err, errDuplicate) || kind == fault.Busy {
		return e.refuse(ctx, &req, err)
	}
	return w, err
}

// refuse returns why, unless the request repeats one that was accepted. What that named may have gone since.
func (e *Engine) refuse(ctx context.Context, req *Request, why error) (*Watcher, error) {
	if req.IdempotencyKey == "" || fault.KindOf(why) == fault.Forbidden || req.check() != nil && req.Parent == "" {
		return nil, why
	}
	runID, err := e.DB.Read.FindRunByKey(ctx, req.Project, req.storedKey())
	if db.Missing(err) {
		return nil, why
	} else if err != nil {
		return nil, err
	}
	return e.Watch(ctx, req.Project, runID, 0, !req.ReadOnly)
}

func (e *Engine) admit(ctx context.Context, req *Request) (*definition.Catalog, *definition.Definition, error) {
	ref, err := definition.ParseRef(req.Target)
	if executor, known := e.Executors[ref.Kind]; err != nil || !known || executor.Internal && !req.Internal {
		kinds := slices.DeleteFunc(slices.Sorted(maps.Keys(e.Executors)), func(kind string) bool { return e.Executors[kind].Internal })
		forms := strings.Join(kinds, "/NAME, ") + "/NAME"
		return nil, nil, fault.New(fault.NotFound, "%.80q is not a target; write one of %s", req.Target, forms)
	}
	if err := req.check(); err != nil {
		return nil, nil, err
	}
	catalog, err := e.Definitions.Catalog(ctx, req.Project)
	if err != nil {
		return nil, nil, err
	}
	var target *definition.Definition
	if req.Source == "" {
		catalog, target, err = e.Definitions.Target(ctx, catalog, ref)
	} else {
		catalog, target, err = e.admitTrial(ctx, catalog, ref, req)
	}
	if admit := e.Executors[ref.Kind].Admit; err == nil && admit != nil {
		err = admit(ctx, e, catalog, target, req)
	}
	if err == nil && req.Thread != "" && (req.Simulate || req.Source != "") {
		err = e.checkTestThread(ctx, req)
	}
	return catalog, target, err
}

// accept stores a new run with its first step.
func (x *execution) accept(ctx context.Context, start *Step) error {
	content, err := x.encode(start)
	if err != nil {
		return err
	}
	row := &x.row
	return x.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		if row.Thread != "" {
			if err := x.joinThread(ctx, tx); err != nil {
				return err
			}
		}
		added, err := tx.AddRun(ctx, query.AddRunParams{
			ID: row.ID, Project: row.Project, Parent: row.Parent, Root: row.Root, Target: row.Target, Revision: row.Revision,
			Thread: row.Thread, EndUser: row.EndUser, IdempotencyKey: row.IdempotencyKey,
			Status: row.Status, Owner: row.Owner, Created: row.Created, Test: row.Test, Later: row.Later,
		})
		if err != nil {
			return err
		} else if added == 0 {
			_, err := tx.FindRunByKey(ctx, row.Project, row.IdempotencyKey)
			if db.Missing(err) {
				return ErrPaused
			}
			return cmp.Or(err, errDuplicate)
		}
		if _, err = tx.AddStep(ctx, start.row(row.ID, content)); err != nil || x.request.With == nil {
			return err
		}
		return x.request.With(ctx, tx, row.ID)
	})
}

// Errand makes a run for Beadle's own purposes, waits for it, and decodes its output. One that fails is an error.
func (e *Engine) Errand(ctx context.Context, req Request, output any) (runID string, err error) {
	req.Unwatched = true
	w, err := e.Start(ctx, req)
	if err != nil {
		return "", err
	}
	result, err := w.Wait(ctx)
	if err == nil && result.Status != Done {
		err = fault.New(fault.Upstream, "%s (run %s)", cmp.Or(result.Error, "it was cancelled"), result.ID)
	} else if err == nil {
		err = schema.Unmarshal(result.Output, output)
	}
	return w.Run.ID, err
}
