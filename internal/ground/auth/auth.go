// Package auth says who a caller is, which project they act in, and what they may do there.
package auth

import (
	"context"
	"slices"
	"time"

	"beadle/internal/ground/audit"
	"beadle/internal/ground/fault"
)

// DefaultProject exists on every server.
const DefaultProject = "default"

// Scope is one thing that a caller may be allowed to do.
type Scope string

// The scopes. Run implies RunReads; no other implies any.
const (
	Read     Scope = "read"      // see definitions, runs and their traces
	RunReads Scope = "run-reads" // start runs that change no data
	Run      Scope = "run"       // start and cancel any run
	Approve  Scope = "approve"   // decide approvals
	Build    Scope = "build"     // change definitions
	Admin    Scope = "admin"     // manage models, settings, secrets, keys and members
	Own      Scope = "own"       // manage owners
)

// allScopes is what an owner has.
var allScopes = []Scope{Read, RunReads, Run, Approve, Build, Admin, Own}

// Caller is someone who has proved who they are.
type Caller struct {
	Project string
	// Name identifies the caller in records, as in key/deploy or user/EMAIL.
	Name   string
	Scopes []Scope

	operator bool      // holds the admin key or the local one
	key      string    // the id of the API key, if it is a stored one
	email    string    // of the user who is signed in, or who is behind the key
	session  []byte    // the digest of the session's token; nil for a key
	expires  time.Time // when the key ends, and with it all that it makes
}

// Identity tells callers apart, which Name does not: two keys may share one.
func (c Caller) Identity() string { return c.Name + " " + c.key }

// Has reports whether the caller has a scope.
func (c Caller) Has(scope Scope) bool {
	return slices.Contains(c.Scopes, scope) || scope == RunReads && slices.Contains(c.Scopes, Run)
}

// Need refuses a caller who lacks a scope.
func (c Caller) Need(scope Scope) error {
	switch {
	case c.Has(scope):
		return nil
	case c.session == nil:
		return fault.New(fault.Forbidden, "this needs the %q scope, which %s lacks; ask an admin for a key that has it", scope, c.Name)
	case c.Project == "":
		return fault.New(fault.Forbidden,
			"%s is not a member of this project; name another with --project or the %s header", c.email, ProjectHeader)
	}
	return fault.New(fault.Forbidden, "this needs the %q scope, which %s lacks; ask an admin for a higher role", scope, c.email)
}

// NeedOperator guards what reaches beyond one project. No stored key or role passes.
func (c Caller) NeedOperator() error {
	if !c.operator {
		return fault.New(fault.Forbidden, "only the server's operator may do this; use BEADLE_ADMIN_KEY")
	}
	return nil
}

// needSession guards an account from the keys that its user made, which belong to one project.
func (c Caller) needSession() error {
	if c.session == nil {
		return fault.New(fault.Forbidden, "an API key cannot do this; sign in with `beadle login`")
	}
	return nil
}

// bound keeps what the caller makes from outliving the caller's key. The zero time is never.
func (c Caller) bound(expires time.Time) time.Time {
	if !c.expires.IsZero() && (expires.IsZero() || expires.After(c.expires)) {
		return c.expires
	}
	return expires
}

type callerKey struct{}

// With returns a context that carries a caller.
func With(ctx context.Context, c Caller) context.Context {
	return context.WithValue(audit.As(ctx, c.Name), callerKey{}, c)
}

// From returns the caller in ctx, or one who may do nothing.
func From(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}
