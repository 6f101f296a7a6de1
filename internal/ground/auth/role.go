package auth

import (
	"slices"

	"beadle/internal/ground/fault"
)

// Role is a member's standing in a project.
type Role string

const owner Role = "owner"

var roles = map[Role][]Scope{
	"viewer":  {Read, RunReads},
	"builder": {Read, RunReads, Run, Approve, Build},
	"admin":   {Read, RunReads, Run, Approve, Build, Admin},
	owner:     allScopes,
}

// within reports whether r allows nothing that c may not do.
func (r Role) within(c Caller) bool {
	return !slices.ContainsFunc(roles[r], func(scope Scope) bool { return !c.Has(scope) })
}

// needRole refuses a caller who would give or take away a role above their own.
func (c Caller) needRole(role Role) error {
	if roles[role] == nil {
		return fault.New(fault.Invalid, "there is no role %.40q; use viewer, builder, admin or owner", role)
	}
	if !role.within(c) {
		return fault.New(fault.Forbidden, "the role %s has scopes that %s lacks; ask someone who has that role", role, c.Name)
	}
	return nil
}
