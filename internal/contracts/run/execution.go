package run

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/definition"
)

// Limits on one run. Time spent waiting does not count.
const (
	MaxTime  = time.Hour
	MaxSteps = 100_000
	MaxBytes = 512 << 20 // of the content of all its steps
)

var errTooLong = Fatal(
	fmt.Errorf("the run worked for %s without a break, which is the limit; split the work into smaller runs", MaxTime),
)

// execution is one node's turn at a run, from taking it until it ends, waits or moves.
type execution struct {
	*Engine
	row      query.Run // as it was taken
	request  Request
	catalog  *definition.Catalog
	target   *definition.Definition
	veil     Veil
	hasTurns bool
	begun    map[string]bool // the paths above the steps that it was resumed with

	ctx      context.Context
	halt     context.CancelCauseFunc
	feed     feed
	relay    *relay      // under the engine's lock
	share    string      // of the node, which it is counted against
	paused   atomic.Bool // as of the last commit
	extended atomic.Bool // an Extension may have rows about the run
	sealed   atomic.Bool // some of its steps have an encrypted original

	localMu sync.Mutex
	locals  []any

	mu      sync.Mutex
	journal map[string]*Step // the last attempt at each path
	stored  []*Step
	pending []pendingStep
	writing chan struct{} // closed when the commit under way ends
	seq     int64
	bytes   int
	usage   Usage
	outside bool
	made    []Made
	hiding

	below   map[string][]*Step // for each path, the steps at and below it
	indexed int                // how many steps that holds

	underWay map[string]*Step // by path, if anyone observes
}

// pendingStep is recorded but not yet on disk.
type pendingStep struct {
	*Step
	content []byte
	changes []db.Change
}

// aim sets what the execution runs.
func (x *execution) aim(catalog *definition.Catalog, target *definition.Definition) {
	x.catalog, x.target, x.veil = catalog, target, x.veilOf(catalog, target)
	x.feed.setVeil(x.veil)
}

// replay gives the execution the steps that are already on disk.
func (x *execution) replay(steps ...*Step) {
	x.stored, x.remask = steps, false
	for _, step := range steps {
		x.note(step)
		x.feed.add(entry{step: step, stored: true})
	}
}

func (x *execution) note(step *Step) {
	x.journal[step.Path], x.seq = step, step.Seq
	x.bytes += len(step.Input) + len(step.Output) + len(step.Text)
	x.usage.add(step.Usage)
	x.outside = x.outside || step.Outside
	x.noteMade(step)
	if step.Kind == retryKind && step.Status == Done {
		x.reopen(step)
	}
}

// noteBegun readies [Scope.Resumed], before the executor is called again.
func (x *execution) noteBegun() {
	x.begun = map[string]bool{}
	for at := range x.journal {
		for above := path.Dir(at); len(above) > 1 && !x.begun[above]; above = path.Dir(above) {
			x.begun[above] = true
		}
	}
}

// within returns the latest attempts at and below a path, oldest first.
func (x *execution) within(top string) []*Step {
	return slices.DeleteFunc(slices.Clone(x.attempts(top)), func(step *Step) bool { return x.journal[step.Path] != step })
}

// attempts returns all those at and below a path, oldest first. Few runs ask, so the index is made then.
func (x *execution) attempts(top string) []*Step {
	if x.below == nil {
		x.below = map[string][]*Step{}
	}
	for ; x.indexed < len(x.stored)+len(x.pending); x.indexed++ {
		var step *Step
		if i := x.indexed - len(x.stored); i < 0 {
			step = x.stored[x.indexed]
		} else {
			step = x.pending[i].Step
		}
		for above := step.Path; strings.HasPrefix(above, "/"); above = above[:strings.LastIndexByte(above, '/')] {
			x.below[above] = append(x.below[above], step)
		}
		x.below[""] = append(x.below[""], step)
	}
	return x.below[top]
}

func (x *execution) recorded(path string) *Step {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.journal[path]
}

// record appends a step to the journal. It reaches the disk with the next commit, so steps with no
// action between them share one.
func (x *execution) record(step *Step) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	content, err := x.encode(step)
	if err != nil {
		return fmt.Errorf("recording %s: %w", step.Path, err)
	}
	if step.Seq = x.seq + 1; step.changes != nil {
		x.extended.Store(true)
	}
	x.note(step)
	x.pending, step.changes = append(x.pending, pendingStep{step, content, step.changes}), nil
	return nil
}

// mayGoOn reports why no new step may begin, if so.
func (x *execution) mayGoOn() error {
	if halted := context.Cause(x.ctx); halted != nil {
		return halted
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	switch {
	case x.seq >= MaxSteps:
		return Fatal(fmt.Errorf("the run has made %d steps, which is the limit; split the work into smaller runs", MaxSteps))
	case x.bytes > MaxBytes:
		return Fatal(fmt.Errorf("the run's steps hold more than %d MiB, which is the limit; fetch less in one run", MaxBytes>>20))
	}
	return nil
}

// run executes the run and settles it.
func (x *execution) run() {
	defer x.retire()
	growStack(0)
	ctx, cancel := context.WithTimeoutCause(x.ctx, MaxTime, errTooLong)
	defer cancel()
	for again := true; again; {
		var result Result
		err := x.protect(func() (err error) {
			result, err = x.Executors[x.target.Kind].Execute(ctx, Scope{x: x}, x.target)
			return err
		})
		if again = errors.Is(x.finish(result, err), errSignalled); again {
			x.noteBegun()
		}
	}
}

// growStack gives a run the stack that a turn needs while there is little to copy. Doubling it on the way down took 2% of a turn.
//
//go:noinline
func growStack(i int) byte {
	var frame [16 << 10]byte
	return frame[i]
}

func (x *execution) finish(result Result, err error) error {
	end := &Step{Path: endStep, Attempt: 1, Kind: endStep, Source: x.row.Target, Status: Done, Started: now()}
	if end.Ended = end.Started; result.Then != nil {
		end.With(result.Then)
	}
	if earlier := x.recorded(endStep); earlier != nil { // the run has been retried
		end.Attempt += earlier.Attempt
	}
	switch halted := context.Cause(x.ctx); {
	case err == nil:
		end.Output, end.Truncated, end.Blocked, end.Citations = result.Output, result.Truncated, result.Blocked, result.Citations
		if end.Blocked == "" {
			end.Files = slices.Clone(x.made)
		}
	case halted == nil && errors.Is(err, ErrWaiting):
		_, err := x.settle(&Step{Status: Waiting}, result.Turn)
		return err
	case errors.Is(halted, errCancelled) && errors.Is(err, ErrWaiting):
		return errSignalled // for a turn that does not speak of waiting
	case errors.Is(halted, errCancelled), errors.Is(err, errCancelled):
		end.Status = Cancelled
	case halted != nil:
		x.handOver()
		return halted
	default:
		end.Status, end.Error, end.Causes = Failed, err.Error(), causes(err)
	}
	if err := x.record(end); err != nil {
		return x.finish(Result{}, err)
	}
	run, err := x.settle(end, result.Turn)
	level := slog.LevelDebug
	if run.Status == Failed {
		level = slog.LevelWarn
	}
	if err == nil && x.Log.Enabled(x.ctx, level) {
		x.Log.Log(x.ctx, level, "run ended", "project", x.row.Project, "run", run.ID, "target", run.Target,
			"status", run.Status, "ms", run.Ended.Sub(run.Created).Milliseconds(), "error", run.Error)
	}
	return err
}

// protect keeps a bug in one run from ending every other.
func (x *execution) protect(work func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			x.Log.Error("run panicked", "run", x.row.ID, "panic", p, "stack", string(debug.Stack()))
			err = Fatal(errors.New("this is a bug in Beadle; the server's log has the details"))
		}
	}()
	return work()
}
