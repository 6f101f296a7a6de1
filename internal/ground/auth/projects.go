package auth

import (
	"cmp"
	"context"
	"regexp"

	"beadle/internal/ground/audit"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
)

// Project is a project as one caller sees it.
type Project struct {
	ID   string `json:"id"`
	Role Role   `json:"role,omitempty" doc:"The role of the user who is signed in."`
	Key  string `json:"key,omitempty" doc:"A first owner's key, shown only when the operator makes the project."`
}

var slug = regexp.MustCompile(`^[a-z][a-z0-9-]{0,39}$`)

func checkProject(project string) error {
	if !slug.MatchString(project) {
		return fault.New(fault.Invalid,
			"%.60q cannot name a project; use up to 40 lower-case letters, digits and hyphens, a letter first", project)
	}
	return nil
}

// mayCreateProjects admits the operator, and a signed-in owner of the default project, to whom another
// project gives no reach that they lack in that one. A stored key never leaves its own project.
func mayCreateProjects(ctx context.Context, q *query.Queries, by Caller) (bool, error) {
	if by.session == nil {
		return by.operator, nil
	}
	role, err := q.GetRole(ctx, DefaultProject, by.email)
	if db.Missing(err) {
		return false, nil
	}
	return Role(role) == owner, err
}

// CreateProject makes a project. A user becomes its owner, and the operator gets a first key that owns it.
func (p *People) CreateProject(ctx context.Context, by Caller, project string) (Project, error) {
	if may, err := mayCreateProjects(ctx, p.db.Read, by); !may {
		return Project{}, cmp.Or(err, fault.New(fault.Forbidden,
			"only the server's operator, or a signed-in owner of the project default, may make a project; ask one of them"))
	}
	if err := checkProject(project); err != nil {
		return Project{}, err
	}
	made := Project{ID: project}
	err := p.db.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		n, err := tx.AddProject(ctx, project, db.Now())
		if err != nil || n == 0 {
			return cmp.Or(err, fault.New(fault.Conflict, "the project %s exists already; choose another id", project))
		}
		if err := audit.Record(ctx, tx, project, "project.create", project, ""); err != nil {
			return err
		}
		if !by.operator {
			made.Role = owner
			return join(ctx, tx, project, by.email, owner)
		}
		key, err := addKey(ctx, tx, project, Key{Name: "first-owner", Scopes: allScopes})
		made.Key = key.Secret
		return err
	})
	return made, err
}

// Projects lists a user's projects, a key's one, or all of them for the operator.
func (p *People) Projects(ctx context.Context, by Caller) ([]Project, error) {
	switch {
	case by.operator:
		ids, err := p.db.Read.ListProjectIDs(ctx)
		return each(ids, func(id string) Project { return Project{ID: id} }), err
	case by.session == nil:
		return []Project{{ID: by.Project}}, nil
	}
	rows, err := p.db.Read.ListMemberships(ctx, by.email)
	return each(rows, func(m query.ListMembershipsRow) Project { return Project{ID: m.Project, Role: Role(m.Role)} }), err
}
