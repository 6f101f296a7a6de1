package flow

import (
	"fmt"
	"slices"

	"beadle/internal/contracts/approval"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
)

// A failure abandons whatever waits beside it, at and below the same scope.

// afterDoubts holds a failure back for as long as a person has yet to decide about a change whose outcome is unknown.
func afterDoubts(s run.Scope, err error) error {
	open := func(ask *run.Step) bool { return tool.Doubtful(ask) && approval.Undecided(s, ask) }
	if run.Recoverable(err) && slices.ContainsFunc(approval.Awaited(s), open) {
		return run.ErrWaiting
	}
	return err
}

// abandon returns the error that a step ends with. If that is a failure, nobody is left deciding for the work below it.
func abandon(s run.Scope, step *run.Step, err error) error {
	if err = afterDoubts(s, err); failed(err) {
		approval.Withdraw(step, approval.Awaited(s))
	}
	return err
}

// unfinished adds to the failure of a branch that has changed data, which the model would otherwise take for undone.
func unfinished(s run.Scope, err error) error {
	if run.Recoverable(err) && len(s.Steps(func(step *run.Step) bool { return step.Changed })) > 0 {
		return fmt.Errorf("%w. But data had already been changed, so do not repeat the call", err)
	}
	return err
}
