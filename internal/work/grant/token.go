package grant

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/pace"
)

// poll is how often those who wait for another's refresh look for its result.
const poll = 25 * time.Millisecond

// Token returns an access token, or "" if there is none to be had. It refreshes one that has expired,
// or that the resource has refused.
//
// A refresh token may serve only once, and an issuer that sees it twice may end the grant. So whoever
// refreshes first takes a lease on the row, and all others wait, on every node.
func (a *Access) Token(ctx context.Context, refused string) (string, error) {
	for {
		s, err := a.read(ctx)
		switch {
		case err != nil:
			return "", err
		case s.Token.Valid() && s.Token.AccessToken != refused:
			return s.Token.AccessToken, nil
		case a.Unattended && s.Token == nil && s.challenge == nil: // the resource has yet to say who issues its tokens
			return "", nil
		case !a.Unattended && (s.Token == nil || s.Token.RefreshToken == ""):
			return "", nil
		}
		var leased int64
		err = a.DB.Write(ctx, func(ctx context.Context, tx db.Tx) (err error) {
			leased, err = tx.LeaseGrant(ctx, query.LeaseGrantParams{
				Project: a.Project, Resource: a.Resource, EndUser: a.User, Edit: s.edit,
				Now: db.Now(), Until: time.Now().Add(patience + patience/2).UnixMicro(),
			})
			return err
		})
		if err != nil {
			return "", err
		} else if leased > 0 {
			return a.refresh(ctx, s)
		}
		if err := pace.Sleep(ctx, poll); err != nil {
			return "", err
		}
	}
}

// refresh goes on whatever becomes of ctx, or the new refresh token would be lost with the old one spent.
func (a *Access) refresh(ctx context.Context, s state) (token string, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	next, err := a.renewed(ctx, s)
	refused, _ := errors.AsType[*Refusal](err)
	over := !a.Unattended && refused != nil && (refused.Status == http.StatusBadRequest || refused.Status == http.StatusUnauthorized ||
		refused.Code == "invalid_refresh_token") // as Slack says it, with a status of success
	switch {
	case over && refused.Code == "invalid_client" && a.ClientID != "": // mending client_secret will do
		next, over = s.tokens, false
	case over:
		next, err = tokens{Scopes: s.Scopes, Client: s.Client}, nil
	case err != nil:
		next = s.tokens
	default:
		token = next.Token.AccessToken
	}
	return token, errors.Join(err, a.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		if over && refused.Code == "invalid_client" {
			if _, err := tx.DeleteGrantNote(ctx, s.Client.note(a.Project)); err != nil {
				return err
			}
		}
		return tx.RenewGrant(ctx, query.RenewGrantParams{
			Project: a.Project, Resource: a.Resource, EndUser: a.User, Edit: s.edit, Tokens: a.Secrets.SealJSON(a.label(), next),
		})
	}))
}

func (a *Access) renewed(ctx context.Context, s state) (next tokens, err error) {
	next = s.tokens
	if !a.Unattended {
		if next.Client.Secret, err = a.secretFor(ctx, s.Client); err == nil {
			next.Token, err = a.ask(ctx, next.Client, a.Endpoints.exchange(), url.Values{"grant_type": {"refresh_token"}, "refresh_token": {s.Token.RefreshToken}})
		}
		return next, err
	}
	t, err := a.discover(ctx, s)
	if err != nil {
		return next, err
	}
	params := url.Values{}
	if next.Scopes = t.scopes; len(t.scopes) > 0 {
		params.Set("scope", strings.Join(t.scopes, " "))
	}
	if next.Client, err = a.client(ctx, t, ""); err == nil {
		next.Token, err = a.ask(ctx, next.Client, nil, params)
	}
	return next, err
}
