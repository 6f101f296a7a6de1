// Package grant gets and keeps the access that people give Beadle by OAuth, to a resource that says by itself
// who issues its tokens (RFC 9728) or whose issuer is known. Everything is rows, so any node can finish what another began.
package grant

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"golang.org/x/oauth2"

	"beadle/internal/ground/audit"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/secret"
)

// Store holds all projects' grants.
type Store struct {
	DB      *db.DB
	Secrets *secret.Vault
	Net     *egress.Guard
	// Document is the public address of Beadle's client metadata, if it has one.
	Document string
}

// Holder says whose a grant is.
type Holder struct {
	Project string
	// Resource begins with Name and a slash. It must differ for each address, so that no token is sent to another.
	Resource string
	// User is empty for a grant that the project shares.
	User string
	// Name is what people call the resource.
	Name string
}

func (h Holder) label() string {
	return fmt.Sprintf("grant/%q", []string{h.Project, h.Resource, h.User})
}

// Access is one holder's way into a resource.
type Access struct {
	*Store
	Holder
	// URL is the resource, which says who its issuer is, unless Endpoints do.
	URL       *url.URL
	Endpoints *Endpoints
	// Scopes replace those that the resource asks for at first.
	Scopes []string
	// Issuer, if set, is the only one that is dealt with.
	Issuer string
	// ClientID names a client that was registered beforehand. ClientSecret gives its secret, if host may have it.
	ClientID     string
	ClientSecret func(ctx context.Context, host string) (string, error)
	// Unattended has that client act for itself, with no person to connect.
	Unattended bool
}

// ErrNeeded is wrapped by the errors that a person can mend by connecting.
var ErrNeeded = errors.New("needs an account to be connected")

// tokens is what a grant holds. They stay with the issuer that gave them.
type tokens struct {
	// ID stays the same through refreshes.
	ID     string
	Token  *oauth2.Token
	Scopes []string
	Client client
}

// state is a grant's row, unsealed.
type state struct {
	tokens
	challenge []string
	edit      int64
}

func (a *Access) read(ctx context.Context) (s state, err error) {
	row, err := a.DB.Read.GetGrant(ctx, a.Project, a.Resource, a.User)
	if db.Missing(err) {
		return s, nil
	}
	s.edit = row.Edit
	return s, errors.Join(err, a.Secrets.UnsealJSON(a.label(), row.Tokens, &s.tokens), a.Secrets.UnsealJSON(a.label(), row.Challenge, &s.challenge))
}

// Connection names the account's present connection, and is empty if it has none.
func (a *Access) Connection(ctx context.Context) (string, error) {
	s, err := a.read(ctx)
	return s.ID, err
}

// Refused notes the WWW-Authenticate headers with which the resource turned a request away, for [Access.Begin].
func (a *Access) Refused(ctx context.Context, challenge []string) error {
	s, err := a.read(ctx)
	if err != nil || slices.Equal(s.challenge, challenge) {
		return err
	}
	return a.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		return tx.SetChallenge(ctx, query.SetChallengeParams{
			Project: a.Project, Resource: a.Resource, EndUser: a.User, Challenge: a.Secrets.SealJSON(a.label(), challenge),
		})
	})
}

// Forget deletes the tokens. For a shared grant it forgets the client too, in case its issuer has.
func (a *Access) Forget(ctx context.Context) error {
	s, err := a.read(ctx)
	if err != nil {
		return err
	}
	return a.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		if a.User == "" {
			if _, err := tx.DeleteGrantNote(ctx, s.Client.note(a.Project)); err != nil {
				return err
			}
		}
		return a.set(ctx, tx, "account.disconnect", nil)
	})
}

// ForgetAll deletes everyone's tokens for a name, so that whatever has that name next does not inherit them.
func (s *Store) ForgetAll(ctx context.Context, project, name string) error {
	return s.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return tx.DeleteGrantsOf(ctx, project, name+"/") })
}

func (h Holder) set(ctx context.Context, tx db.Tx, action string, sealed []byte) error {
	if err := audit.Record(ctx, tx, h.Project, action, h.Name, h.User); err != nil {
		return err
	}
	return tx.SetGrant(ctx, query.SetGrantParams{Project: h.Project, Resource: h.Resource, EndUser: h.User, Tokens: sealed})
}
