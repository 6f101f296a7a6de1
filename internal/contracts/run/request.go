package run

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"beadle/internal/ground/auth"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// Request asks for a run. What a replay needs of it is stored as the run's first step.
type Request struct {
	Project string `json:"-"`
	// Target is KIND/NAME, and may pin a version.
	Target string `json:"-"`
	Thread string `json:"-"`
	// IdempotencyKey, when it has been used before, gives the first run in place of a second.
	IdempotencyKey string `json:"-"`
	// KeySpace, if set, keeps that key apart from those of the API and of every other space.
	KeySpace string `json:"-"`
	// With, if set, is a change to make in the transaction that stores the run. If it fails, there is no run.
	With func(ctx context.Context, tx db.Tx, runID string) error `json:"-"`
	// Unwatched promises that the caller wants only the result, so text need not be streamed.
	Unwatched bool `json:"-"`
	// Internal is set by Beadle's own calls, for a kind that is not a target.
	Internal bool `json:"-"`
	// Outside says that the input and variables are outside content, and marks the run from its start.
	Outside bool `json:"-"`
	// Parent makes this the sequel of a run. It has no thread and, unless it is Internal, succeeds only once.
	Parent string `json:"parent,omitzero"`

	Input     json.RawMessage `json:"input,omitzero"`
	User      string          `json:"user,omitzero"`
	Groups    []string        `json:"groups,omitempty"`
	Variables json.RawMessage `json:"variables,omitzero"`
	Metadata  json.RawMessage `json:"metadata,omitzero"`
	Files     []File          `json:"files,omitempty"`
	// Uploads is what [Executor.Admit] wants saved for the run, by name.
	Uploads map[string][]byte `json:"-"`
	// ShortTerm is text that an agent knows for this turn only.
	ShortTerm string `json:"short_term_memory,omitzero"`
	// History is the conversation so far, from a caller that keeps it in place of a thread.
	History json.RawMessage `json:"history,omitzero"`
	// Instructions are the caller's own, which an agent's model reads after the agent's.
	Instructions string `json:"instructions,omitzero"`
	// Channel names the channel whose conversation the thread is, and so has the answer delivered there.
	Channel string `json:"channel,omitzero"`
	// Overheard says that others than the user read the answer, so it draws on nothing that is only the user's to see.
	Overheard bool `json:"overheard,omitzero"`
	// Via names the door that the request came through, and Caller who sent it.
	Via    string `json:"via"`
	Caller string `json:"caller"`
	// Traceparent names the caller's span, if runs are traced and it gave one.
	Traceparent string `json:"traceparent,omitzero"`
	// MayApprove and ReadOnly are the caller's rights when the run began.
	MayApprove bool `json:"may_approve,omitzero"`
	ReadOnly   bool `json:"read_only,omitzero"`
	// Simulate makes a test run, in which reads are real and changes are only pretended.
	Simulate bool `json:"simulate,omitzero"`
	// Rehearsal is set, with Simulate, on the runs that an eval starts.
	Rehearsal *Rehearsal `json:"rehearsal,omitzero"`
	// Confirmed is an explicit yes to real changes in a test.
	Confirmed bool `json:"confirmed,omitzero"`
	// Debug adds to the trace what each agent was configured with, and what each node of a flow was given.
	Debug bool `json:"debug,omitzero"`
	// Node names the one node of a flow to try, and Sample is the state that it finds.
	Node   string          `json:"node,omitzero"`
	Sample json.RawMessage `json:"sample,omitzero"`
	// Trial, if its Source is set, is run in place of the target, as a test. The engine fills in the rest of it,
	// from whether the caller is an Admin.
	definition.Trial
	Admin bool `json:"-"`
	// Hidden lists the values within the request that the trace must not show.
	Hidden []string `json:"-"`
}

// By says who is asking. A caller who may only read cannot speak for an end user either, and so
// cannot add to a customer's thread.
func (r *Request) By(caller auth.Caller) {
	r.Project, r.Caller = caller.Project, caller.Name
	r.MayApprove, r.ReadOnly, r.Admin = caller.Has(auth.Approve), !caller.Has(auth.Run), caller.Has(auth.Admin)
	if r.ReadOnly {
		r.User, r.Groups = caller.Name, nil
	}
}

// Values returns a new map of the template roots that the request gives.
func (r *Request) Values() template.Values {
	return template.Values{"variables": r.Variables, "metadata": r.Metadata, "user": r.User}
}

// storedKey is the idempotency key within its space. No caller can send the line break between the two.
func (r *Request) storedKey() sql.NullString {
	if r.KeySpace == "" || r.IdempotencyKey == "" {
		return db.NullText(r.IdempotencyKey)
	}
	return db.NullText(r.KeySpace + "\n" + r.IdempotencyKey)
}

// check refuses what the doors' own formats let through but a run cannot use.
func (r *Request) check() error {
	for name, doc := range map[string]json.RawMessage{"variables": r.Variables, "metadata": r.Metadata, "sample": r.Sample} {
		if len(doc) > 0 && doc[0] != '{' && string(doc) != "null" {
			return fault.New(fault.Invalid, "%s must be a JSON object", name)
		}
	}
	if schema.TooDeep(r.Input) || schema.TooDeep(r.Variables) || schema.TooDeep(r.Metadata) || schema.TooDeep(r.Sample) {
		return fault.New(fault.Invalid, "the request is nested more than %d levels deep; flatten it", schema.MaxDepth)
	}
	return errors.Join(id.Check("thread", r.Thread), id.Check("user", r.User), id.Check("Idempotency-Key", r.IdempotencyKey))
}
