package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"slices"
	"strings"

	"beadle/internal/ground/db"
	"beadle/internal/ground/fault"
)

// ProjectHeader names the project in which a session acts.
const ProjectHeader = "Beadle-Project"

// A token's prefix says what it is.
const (
	keyPrefix        = "bdl_"
	sessionPrefix    = "bds_"
	invitationPrefix = "bdi_"
)

// NewSecret returns a random API key.
func NewSecret() string { return keyPrefix + rand.Text() }

// digest is the stored form of a token. Tokens are random, so a fast hash is enough.
func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

type projectKey struct{}

// NameProject hands each request's [ProjectHeader] to [Keys.Authenticate], whichever door calls that.
func NameProject(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if project := r.Header.Get(ProjectHeader); project != "" {
			r = r.WithContext(context.WithValue(r.Context(), projectKey{}, project))
		}
		next.ServeHTTP(w, r)
	})
}

// IsBearer reports whether an Authorization header is of the scheme that [Keys.Authenticate] reads.
func IsBearer(authorization string) bool {
	scheme, _, _ := strings.Cut(authorization, " ")
	return strings.EqualFold(scheme, "Bearer")
}

// Authenticate finds who holds the key or the session's token in an Authorization header. Nothing is
// cached, so a change of role or a revocation holds at once on every node.
func (k *Keys) Authenticate(ctx context.Context, authorization string) (c Caller, err error) {
	_, token, _ := strings.Cut(authorization, " ")
	if token = strings.TrimSpace(token); token == "" || !IsBearer(authorization) {
		return Caller{}, fault.New(fault.Unauthenticated, "no API key was sent; add the header Authorization: Bearer KEY")
	}
	project, _ := ctx.Value(projectKey{}).(string)
	c, ok := k.operators[sha256.Sum256([]byte(token))]
	if !ok {
		if strings.HasPrefix(token, sessionPrefix) {
			return k.sessionHolder(ctx, digest(token), project)
		}
		if c, err = k.keyHolder(ctx, digest(token)); err != nil {
			return Caller{}, err
		}
	}
	if project != "" && project != c.Project {
		return Caller{}, fault.New(fault.Forbidden,
			"this key belongs to the project %s, not %.60q; use a key of that project, or sign in", c.Project, project)
	}
	return c, nil
}

func (k *Keys) keyHolder(ctx context.Context, key []byte) (Caller, error) {
	row, err := k.db.Read.FindKey(ctx, key)
	switch {
	case db.Missing(err), row.Maker != "" && !row.MakerRole.Valid:
		return Caller{}, fault.New(fault.Unauthenticated, "this API key is wrong or was revoked; check it, or ask an admin for another")
	case err != nil:
		return Caller{}, err
	case row.Expires.Valid && row.Expires.Int64 <= db.Now():
		return Caller{}, fault.New(fault.Unauthenticated, "this API key has expired; ask an admin for another")
	}
	c := Caller{
		Project: row.Project, Name: "key/" + row.Name, Scopes: parseScopes(row.Scopes),
		key: row.ID, email: row.Maker, expires: db.OptionalTime(row.Expires),
	}
	if row.Maker != "" {
		allowed := slices.Clone(roles[Role(row.MakerRole.String)])
		c.Scopes = slices.DeleteFunc(allowed, func(scope Scope) bool { return !c.Has(scope) })
	}
	return c, nil
}

var errSessionEnded = fault.New(fault.Unauthenticated, "this session has ended; sign in again with `beadle login`")

// sessionHolder gives a user no project and no scopes where they are not a member.
func (k *Keys) sessionHolder(ctx context.Context, session []byte, project string) (Caller, error) {
	rows, err := k.db.Read.FindSession(ctx, session, db.Now())
	if err != nil || len(rows) == 0 {
		return Caller{}, cmp.Or(err, errSessionEnded)
	}
	if project == "" && len(rows) == 1 {
		project = rows[0].Project.String
	}
	c := Caller{Name: actor(rows[0].Email), email: rows[0].Email, session: session}
	for _, row := range rows {
		if row.Project.String == cmp.Or(project, DefaultProject) {
			c.Project, c.Scopes = row.Project.String, roles[Role(row.Role.String)]
		}
	}
	return c, nil
}
