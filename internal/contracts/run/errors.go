package run

import (
	"errors"
	"slices"
	"time"

	"beadle/internal/ground/fault"
)

var (
	// ErrWaiting is returned by work that cannot go on until [Engine.Signal] is called. Nothing is
	// recorded for it. When every path of a run has ended or is waiting, the run is left as rows.
	ErrWaiting = errors.New("the run is waiting")

	// ErrPaused refuses new runs, and fails the next step of the ones under way.
	ErrPaused = fault.New(fault.Unavailable, "the project is paused; an admin can restart it with `beadle unpause`")
)

// The reasons for which an execution is halted.
var (
	errCancelled = errors.New("the run was cancelled")
	errStopping  = errors.New("the server is stopping")
	errLost      = errors.New("the run has moved to another node")
)

// failure is an error as the journal keeps it. Executors see the same on a replay as at first.
type failure struct {
	message string
	fatal   bool
	unknown bool
	final   bool
	path    string // of the step, if it is one's
}

func (f *failure) Error() string { return f.message }

// Recoverable reports whether err is a step's failure that the run may carry on after, as an agent
// does by telling its model. Any other error must be returned as it is.
func Recoverable(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && !f.fatal
}

// Failure makes an error [Recoverable], as if it had come from a step.
func Failure(err error) error { return &failure{message: err.Error()} }

// Fatal marks a step's error as one that ends the run.
func Fatal(err error) error { return &failure{message: err.Error(), fatal: true} }

// Uncertain marks a step's error as leaving it unknown whether the step's action took effect.
func Uncertain(err error) error { return &failure{message: err.Error(), unknown: true} }

// IsUncertain reports whether err was marked by [Uncertain].
func IsUncertain(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.unknown
}

// Final marks a step's error as one that another attempt would not mend.
func Final(err error) error { return &failure{message: err.Error(), final: true} }

// IsFinal reports whether err was marked by [Final].
func IsFinal(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.final
}

// causes lists the paths of the steps whose failures err holds.
func causes(err error) (paths []string) {
	switch err := err.(type) { //nolint:errorlint // this is the walk of the tree
	case *failure:
		if err.path != "" {
			return []string{err.path}
		}
	case interface{ Unwrap() error }:
		return causes(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			paths = append(paths, causes(inner)...)
		}
	}
	return paths
}

// Retry marks a step's error as one that is worth another attempt after a pause.
func Retry(err error, pause time.Duration) error { return &retry{err, pause} }

type retry struct {
	error
	pause time.Duration
}

// First picks the error that parallel branches end with: the first failure, or else [ErrWaiting].
func First(errs []error) (first error) {
	var failures several
	for _, err := range errs {
		if errors.Is(err, ErrWaiting) {
			first = err
		} else if err != nil {
			failures = append(failures, err)
		}
	}
	if failures == nil {
		return first
	}
	// One that the run cannot go on after must not hide behind one that it can.
	if i := slices.IndexFunc(failures, func(err error) bool { return !Recoverable(err) }); i > 0 {
		failures[0], failures[i] = failures[i], failures[0]
	}
	return failures
}

// several reads as its first error, and keeps the others for a retry.
type several []error

func (s several) Error() string   { return s[0].Error() }
func (s several) Unwrap() []error { return s }
