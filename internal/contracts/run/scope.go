package run

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/redact"
	"beadle/internal/ground/secret"
	"beadle/internal/ground/template"
)

// Scope is an executor's place in a run: a path, at which it may do one step, and below which more.
type Scope struct {
	x    *execution
	path string
	// variables, if set, stand in for the request's.
	variables json.RawMessage
}

// At returns the scope one level down. The name must be unique there and the same on every replay.
func (s Scope) At(name string) Scope { return Scope{s.x, s.path + "/" + name, s.variables} }

// Root returns the scope at the top of the run.
func (s Scope) Root() Scope { return Scope{x: s.x} }

// WithVariables returns the scope with other variables, for itself and all below it.
func (s Scope) WithVariables(variables json.RawMessage) Scope { return Scope{s.x, s.path, variables} }

// Variables returns the variables that hold here, which may be nil.
func (s Scope) Variables() json.RawMessage {
	if s.variables != nil {
		return s.variables
	}
	return s.x.request.Variables
}

// Path says where in the run the scope stands.
func (s Scope) Path() string { return s.path }

// RunID identifies the run.
func (s Scope) RunID() string { return s.x.row.ID }

// ID names this place in this run, in so many bytes as hex, of at most 32. It is the same on every replay.
func (s Scope) ID(size int) string {
	digest := sha256.Sum256([]byte(s.RunID() + s.path))
	return hex.EncodeToString(digest[:size])
}

// Engine is the one that the run is on, for the parts of Beadle that keep rows about runs.
func (s Scope) Engine() *Engine { return s.x.Engine }

// Request is what the run was started with. It must not be changed.
func (s Scope) Request() *Request { return &s.x.request }

// Catalog holds the definitions as they were when the run started.
func (s Scope) Catalog() *definition.Catalog { return s.x.catalog }

// Target is the definition that the run was started on.
func (s Scope) Target() *definition.Definition { return s.x.target }

// Usage is what the recorded steps at and below this scope have consumed, in all their attempts.
func (s Scope) Usage() (used Usage) {
	s.x.mu.Lock()
	defer s.x.mu.Unlock()
	if s.path == "" {
		return s.x.usage
	}
	for _, step := range s.x.attempts(s.path) {
		used.add(step.Usage)
	}
	return used
}

// Outside reports whether outside content has entered the run or its thread. A replay may see the
// mark earlier than the first execution did, so what is decided by it belongs in a step.
func (s Scope) Outside() bool {
	s.x.mu.Lock()
	defer s.x.mu.Unlock()
	return s.x.outside
}

// Resumed reports whether an earlier execution left steps below this scope.
func (s Scope) Resumed() bool { return s.x.begun[s.path] }

// Recorded reports whether the journal has the step at this scope.
func (s Scope) Recorded() bool {
	step := s.x.recorded(s.path)
	return step != nil && step.Status != reopened
}

// Replaying reports whether an earlier execution left any steps of the executor's.
func (s Scope) Replaying() bool { return s.x.row.Steps > 1 }

// Steps returns the steps at and below this scope that are done and that match, oldest first.
func (s Scope) Steps(match func(*Step) bool) []*Step {
	s.x.mu.Lock()
	steps := s.x.within(s.path)
	s.x.mu.Unlock()
	return slices.DeleteFunc(steps, func(step *Step) bool { return step.Status != Done || !match(step) })
}

// Values returns a new map of the template roots that every part of a run can use.
func (s Scope) Values() template.Values {
	values := s.x.request.Values()
	values["variables"] = s.Variables()
	values["now"] = db.Time(s.x.row.Created).Format(time.RFC3339)
	return values
}

// Roots names the roots of [Scope.Values], and then any more.
func Roots(more ...string) []string {
	return append([]string{"variables", "metadata", "user", "now"}, more...)
}

// Secrets fetches the named secrets for a request that def makes to host. It returns them as a
// template root, and as a list for masking. Its errors are fatal, since no model can mend them.
func (s Scope) Secrets(def *definition.Definition, names []string, host string) (root template.Values, values []string, err error) {
	root, values = make(template.Values, len(names)), make([]string, len(names))
	for i := 0; err == nil && i < len(names); i++ {
		err = s.Database(func(ctx context.Context, _ *db.DB) (err error) {
			values[i], err = s.x.Secrets.Value(ctx, s.x.row.Project, names[i], secret.Use{Host: host, LimitedOnly: def.Limited})
			return err
		})
		root[names[i]] = values[i]
	}
	return root, values, err
}

// Masker masks the project's secrets.
func (s Scope) Masker() (mask *redact.Masker, err error) {
	err = s.Database(func(ctx context.Context, _ *db.DB) (err error) {
		mask, err = s.x.Secrets.Masker(ctx, s.x.row.Project)
		return err
	})
	return mask, err
}

// Local returns the execution's one value of type T, which create makes on first use. It is lost
// when the run waits or moves.
func Local[T any](s Scope, create func() *T) *T {
	s.x.localMu.Lock()
	defer s.x.localMu.Unlock()
	for _, value := range s.x.locals {
		if found, ok := value.(*T); ok {
			return found
		}
	}
	value := create()
	s.x.locals = append(s.x.locals, value)
	return value
}

// Parallel calls branch for each i below n, at most limit at a time, and waits for all. It returns
// the [First] of their errors.
func (s Scope) Parallel(n, limit int, branch func(i int) error) error {
	if n == 1 {
		return branch(0)
	}
	var (
		wg   sync.WaitGroup
		next atomic.Int64
	)
	errs := make([]error, n+limit)
	for worker := range min(n, limit) {
		wg.Go(func() {
			errs[n+worker] = s.Branch(func() error {
				for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
					errs[i] = s.x.protect(func() error { return branch(i) })
				}
				return nil
			})
		})
	}
	wg.Wait()
	return First(errs)
}

// Branch calls work on behalf of a goroutine that an executor started. It commits work's steps at
// once, since the other branches may be slow, and it turns a panic into an error.
func (s Scope) Branch(work func() error) error {
	err := s.x.protect(work)
	if halted := s.x.commit(); halted != nil {
		return halted
	}
	return err
}
