package auth

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"beadle/internal/ground/audit"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
)

// Keys issues API keys and recognises callers. Only digests are kept.
type Keys struct {
	db        *db.DB
	operators map[[sha256.Size]byte]Caller
}

// OpenKeys returns the keys in a database. Beside those it accepts the operator's, by name, which own
// the default project and make users and projects. They are never stored, and an empty one is ignored.
func OpenKeys(ctx context.Context, database *db.DB, operators map[string]string) (*Keys, error) {
	k := &Keys{database, map[[sha256.Size]byte]Caller{}}
	for name, key := range operators {
		if key != "" {
			k.operators[sha256.Sum256([]byte(key))] = Caller{Project: DefaultProject, Name: name, Scopes: allScopes, operator: true}
		}
	}
	_, err := database.Read.GetRevision(ctx, DefaultProject)
	if db.Missing(err) {
		err = database.Write(ctx, func(ctx context.Context, tx db.Tx) error {
			_, err := tx.AddProject(ctx, DefaultProject, db.Now())
			return err
		})
	}
	return k, err
}

// Key describes an API key.
type Key struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Scopes  []Scope   `json:"scopes"`
	Maker   string    `json:"maker,omitempty" doc:"The user whose present role bounds the key."`
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires,omitzero" required:"false"`
	Secret  string    `json:"key,omitempty" doc:"Shown only when the key is made."`
}

func describe(row query.ApiKey) Key {
	return Key{
		ID: row.ID, Name: row.Name, Scopes: parseScopes(row.Scopes), Maker: row.Maker,
		Created: db.Time(row.Created), Expires: db.OptionalTime(row.Expires),
	}
}

func parseScopes(words string) (scopes []Scope) {
	for word := range strings.FieldsSeq(words) {
		scopes = append(scopes, Scope(word))
	}
	return scopes
}

// Create makes a key in the caller's project. It has no scope that the caller lacks, and ends no later
// than the caller's own key.
func (k *Keys) Create(ctx context.Context, by Caller, name string, scopes []Scope, expires time.Time) (key Key, err error) {
	if err := id.Check("name", name); err != nil {
		return Key{}, err
	}
	if !expires.IsZero() && expires.Before(time.Now()) {
		return Key{}, fault.New(fault.Invalid, "expires is in the past; give a later time, or none")
	}
	for _, scope := range scopes {
		if err := by.Need(scope); err != nil {
			return Key{}, err
		}
	}
	err = k.db.Write(ctx, func(ctx context.Context, tx db.Tx) (err error) {
		key, err = addKey(ctx, tx, by.Project, Key{Name: name, Scopes: scopes, Maker: by.email, Expires: by.bound(expires)})
		return err
	})
	return key, err
}

// addKey stores a key like the one described, and returns it with its secret.
func addKey(ctx context.Context, tx db.Tx, project string, key Key) (Key, error) {
	var words []string
	for _, scope := range key.Scopes {
		words = append(words, string(scope))
	}
	secret := NewSecret()
	row := query.AddKeyParams{
		ID: id.New("key"), Project: project, Name: key.Name, Digest: digest(secret), Maker: key.Maker,
		Scopes: strings.Join(words, " "), Created: db.Now(), Expires: db.NullTime(key.Expires),
	}
	if err := tx.AddKey(ctx, row); err != nil {
		return Key{}, err
	}
	key = describe(query.ApiKey(row))
	key.Secret = secret
	return key, audit.Record(ctx, tx, project, "key.create", key.Name, key.ID+": "+row.Scopes)
}

// List describes a project's keys.
func (k *Keys) List(ctx context.Context, project string) ([]Key, error) {
	rows, err := k.db.Read.ListKeys(ctx, project)
	return each(rows, describe), err
}

// Revoke deletes a key. One that has the scope Own is an owner's to revoke.
func (k *Keys) Revoke(ctx context.Context, by Caller, keyID string) error {
	if err := id.Check("the key's id", keyID); err != nil {
		return err
	}
	return k.db.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		row, err := tx.DeleteKey(ctx, by.Project, keyID)
		if db.Missing(err) {
			return fault.New(fault.NotFound, "there is no key with the id %q; list the keys to find it", keyID)
		}
		if slices.Contains(parseScopes(row.Scopes), Own) {
			err = by.Need(Own)
		}
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, by.Project, "key.revoke", row.Name, row.ID)
	})
}

func each[R, T any](rows []R, convert func(R) T) []T {
	items := make([]T, len(rows))
	for i, row := range rows {
		items[i] = convert(row)
	}
	return items
}
