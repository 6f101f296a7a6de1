package grant

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"beadle/internal/ground/audit"
	"beadle/internal/ground/db"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/fault"
)

// LinkLife is how long a person has to finish connecting.
const LinkLife = 15 * time.Minute

// patience bounds all that is asked of an issuer at one go.
const patience = 20 * time.Second

// attempt is an authorization that a person has yet to finish.
type attempt struct {
	Holder
	Client   client
	Scopes   []string
	Verifier string
	// NamesItself says that the issuer has promised to name itself in its answer (RFC 9207).
	NamesItself bool
	By          string
	// Exchanged says that the holder's own [Exchange] must redeem the code.
	Exchanged bool
}

func attemptNote(state string) string { return fmt.Sprintf("attempt/%x", sha256.Sum256([]byte(state))) }

// Begin returns the address at which a person gives access. It serves once, and leads back to callback.
func (a *Access) Begin(ctx context.Context, callback string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	s, err := a.read(ctx)
	if err != nil {
		return "", err
	}
	t, err := a.discover(ctx, s)
	if err != nil {
		return "", err
	}
	if to, err := url.Parse(t.AuthorizationEndpoint); err != nil || !egress.IsWeb(to) {
		return "", fmt.Errorf("%.200s has no web page at which to give access", t.Issuer)
	}
	c, err := a.client(ctx, t, callback)
	if err != nil {
		return "", err
	}
	state := rand.Text()
	at := attempt{a.Holder, c, t.scopes, "", t.AuthorizationResponseIssParameterSupported, audit.Actor(ctx), a.Endpoints.exchange() != nil}
	config := oauth2.Config{ClientID: c.ID, RedirectURL: callback, Scopes: t.scopes, Endpoint: oauth2.Endpoint{AuthURL: t.AuthorizationEndpoint}}
	var options []oauth2.AuthCodeOption
	for name := range t.params {
		options = append(options, oauth2.SetAuthURLParam(name, t.params.Get(name)))
	}
	if c.Resource != "" {
		options = append(options, oauth2.SetAuthURLParam("resource", c.Resource))
	}
	if a.Endpoints == nil || !a.Endpoints.NoPKCE {
		at.Verifier = oauth2.GenerateVerifier()
		options = append(options, oauth2.S256ChallengeOption(at.Verifier))
	}
	// The state is among the options too, so that no parameter of a definition's replaces it.
	options = append(options, oauth2.SetAuthURLParam("state", state))
	return config.AuthCodeURL(state, options...), a.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		if err := tx.SweepGrantNotes(ctx, db.Now()); err != nil {
			return err
		}
		return tx.SetGrantNote(ctx, attemptNote(state), a.Secrets.SealJSON(attemptNote(state), at), time.Now().Add(LinkLife).UnixMicro())
	})
}

// Return is what an issuer sends a person back with.
type Return struct {
	State  string `query:"state"`
	Code   string `query:"code"`
	Issuer string `query:"iss"`
	Error  string `query:"error"`
}

// Finish stores the access that a person has given, and says whose it is. Reopen finds an access that has an
// [Exchange] again, as it is now defined.
func (s *Store) Finish(ctx context.Context, r Return, reopen func(context.Context, Holder) (*Access, error)) (Holder, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	at, err := s.take(ctx, r.State)
	switch c := at.Client; {
	case err != nil:
		return Holder{}, err
	case !c.issuedBy(r.Issuer) && (r.Issuer != "" || at.NamesItself):
		return Holder{}, fault.New(fault.Forbidden, "this answer is not from %.200s, which was asked", c.Issuer)
	case r.Error != "" || r.Code == "":
		return Holder{}, fault.New(fault.Forbidden, "%.200s gave no access (%.40q)", c.Issuer, r.Error)
	}
	note := at.Client.note(at.Project)
	params := url.Values{"grant_type": {"authorization_code"}, "code": {r.Code}, "redirect_uri": {at.Client.Callback}}
	if at.Verifier != "" {
		params.Set("code_verifier", at.Verifier)
	}
	var own Exchange
	if at.Exchanged {
		now, err := reopen(ctx, at.Holder)
		if err != nil {
			return Holder{}, err
		} else if own = now.Endpoints.exchange(); now.Holder != at.Holder {
			return Holder{}, fault.New(fault.Conflict, "%s has changed since this link was made", at.Name)
		}
	}
	token, failure := s.ask(ctx, at.Client, own, params)
	err = s.DB.Write(audit.As(ctx, at.By), func(ctx context.Context, tx db.Tx) error {
		if refused, ok := errors.AsType[*Refusal](failure); ok && refused.Code == "invalid_client" {
			_, err := tx.DeleteGrantNote(ctx, note)
			return err
		} else if failure != nil {
			return nil
		}
		if ends := at.Client.Registered; !ends.IsZero() { // only now is it known to work
			if err := tx.SetGrantNote(ctx, note, s.Secrets.SealJSON(note, at.Client), ends.UnixMicro()); err != nil {
				return err
			}
		}
		return at.set(ctx, tx, "account.connect", s.Secrets.SealJSON(at.label(), tokens{rand.Text(), token, at.Scopes, at.Client}))
	})
	if failure != nil {
		return Holder{}, fault.New(fault.Upstream, "%w", failure)
	}
	return at.Holder, err
}

// issuedBy reports whether an issuer is the client's. Of one that was not discovered, only the origin is known.
func (c client) issuedBy(issuer string) bool {
	return issuer == c.Issuer || c.Resource == "" && strings.HasPrefix(issuer, c.Issuer+"/")
}

// take returns an attempt, once.
func (s *Store) take(ctx context.Context, state string) (at attempt, err error) {
	spent := fault.New(fault.NotFound, "this link has been used, or is more than %.0f minutes old", LinkLife.Minutes())
	sealed, err := s.DB.Read.GetGrantNote(ctx, attemptNote(state), db.Now())
	if db.Missing(err) {
		return at, spent
	} else if err != nil {
		return at, err
	}
	err = s.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		n, err := tx.DeleteGrantNote(ctx, attemptNote(state))
		if err == nil && n == 0 {
			return spent
		}
		return err
	})
	if err == nil {
		err = s.Secrets.UnsealJSON(attemptNote(state), sealed, &at)
	}
	return at, err
}
