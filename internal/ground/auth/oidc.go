package auth

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"beadle/internal/ground/egress"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
)

const providerTimeout = 15 * time.Second

// OIDCConfig names an OpenID Connect provider, and this server's registration there.
type OIDCConfig struct {
	Issuer, ClientID, ClientSecret string
	// Callback is the address to which the provider sends the browser back.
	Callback string
	Log      *slog.Logger
}

// OIDC learns who someone is from their provider, by the authorization code flow.
//
// A sign-in has one secret, which only the browser keeps. It is the PKCE verifier, and the state and
// the nonce derive from it, so any node can finish what another began.
type OIDC struct {
	OIDCConfig

	client   http.Client
	provider atomic.Pointer[oidc.Provider]
}

// NewOIDC checks c. The provider is first asked when someone signs in.
func NewOIDC(c OIDCConfig, client *http.Client) (*OIDC, error) {
	for flag, address := range map[string]string{"--oidc-issuer": c.Issuer, "--public-url": c.Callback} {
		if u, err := url.Parse(address); err != nil || !egress.IsWeb(u) {
			return nil, fmt.Errorf("sign-in by OIDC needs %s; set it to an address that begins with https://", flag)
		}
	}
	if c.ClientID == "" {
		return nil, errors.New("sign-in by OIDC needs --oidc-client-id; register Beadle with the provider to get one")
	}
	o := &OIDC{OIDCConfig: c, client: *client}
	o.client.Timeout = providerTimeout // keys are fetched outside any request's context
	return o, nil
}

// discover remembers the provider's first good answer.
func (o *OIDC) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	provider := o.provider.Load()
	if provider == nil {
		var err error
		if provider, err = oidc.NewProvider(oidc.ClientContext(ctx, &o.client), o.Issuer); err != nil {
			return nil, nil, o.failed(ctx, fault.Unavailable, "cannot reach the identity provider", err)
		}
		o.provider.Store(provider)
	}
	return provider, &oauth2.Config{
		ClientID: o.ClientID, ClientSecret: o.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: o.Callback, Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}, nil
}

// failed keeps the provider's own words from a caller who is still a stranger.
func (o *OIDC) failed(ctx context.Context, kind fault.Kind, what string, cause error) error {
	o.Log.WarnContext(ctx, what, "issuer", o.Issuer, "error", cause)
	return fault.New(kind, "%s; sign in again, or ask the operator to read the server's log", what)
}

func bind(purpose, secret string) string { return hex.EncodeToString(digest(purpose + secret)) }

// Begin returns where to send the browser, and the secret that it must bring to [OIDC.Finish].
func (o *OIDC) Begin(ctx context.Context) (address, secret string, err error) {
	_, config, err := o.discover(ctx)
	if err != nil {
		return "", "", err
	}
	secret = oauth2.GenerateVerifier()
	address = config.AuthCodeURL(bind("state", secret), oauth2.S256ChallengeOption(secret), oidc.Nonce(bind("nonce", secret)))
	return address, secret, nil
}

// Finish trades the code that a browser came back with for the identity of its user.
func (o *OIDC) Finish(ctx context.Context, secret, state, code string) (Identity, error) {
	if secret == "" || state != bind("state", secret) {
		return Identity{}, fault.New(fault.Unauthenticated, "this sign-in began in another browser, or too long ago; sign in again")
	}
	provider, config, err := o.discover(ctx)
	if err != nil {
		return Identity{}, err
	}
	tokens, err := config.Exchange(oidc.ClientContext(ctx, &o.client), code, oauth2.VerifierOption(secret))
	if err != nil {
		return Identity{}, o.failed(ctx, fault.Unauthenticated, "the identity provider did not confirm the sign-in", err)
	}
	raw, _ := tokens.Extra("id_token").(string)
	who, err := o.verify(ctx, provider, raw, bind("nonce", secret))
	if err != nil {
		return Identity{}, o.failed(ctx, fault.Unauthenticated, "the identity provider's token is not valid", err)
	}
	return who, nil
}

func (o *OIDC) verify(ctx context.Context, provider *oidc.Provider, raw, nonce string) (Identity, error) {
	token, err := provider.Verifier(&oidc.Config{ClientID: o.ClientID}).Verify(ctx, raw)
	switch {
	case err != nil:
		return Identity{}, err
	case token.Nonce != nonce:
		return Identity{}, errors.New("its nonce is that of another sign-in")
	case token.Subject == "" || id.Check("sub", token.Subject) != nil:
		return Identity{}, errors.New("it has no usable subject")
	}
	var claims struct {
		Email    string `json:"email"`
		Name     string `json:"name"`
		Verified any    `json:"email_verified"` // some providers send it as text
	}
	err = token.Claims(&claims)
	verified := claims.Verified == true || claims.Verified == "true"
	return Identity{o.Issuer, token.Subject, User{claims.Email, claims.Name, verified}}, err
}
