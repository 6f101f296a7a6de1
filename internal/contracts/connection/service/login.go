package service

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"beadle/internal/contracts/connection"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/template"
)

// Login holds the usual ways to sign in, of which a connection takes one.
type Login struct {
	User     string `json:"user,omitempty" form:"common" doc:"Signs in by name, with password."`
	Password string `json:"password,omitempty" form:"common,credential" doc:"Write it as \"{{secrets.NAME}}\"."`
	Token    string `json:"token,omitempty" form:"common,credential" doc:"Signs in with a bearer token. Write it as \"{{secrets.NAME}}\"."`
	OAuth
}

// OAuth is the client credentials grant.
type OAuth struct {
	ClientID     string   `json:"client_id,omitempty" doc:"Signs in as an OAuth client, with client_secret."`
	ClientSecret string   `json:"client_secret,omitempty" form:"credential" doc:"A secret that is limited to hosts must allow both the token's host and the service's."`
	TokenURL     string   `json:"token_url,omitempty" doc:"Where the OAuth client asks for tokens, if not at the service's usual place."`
	Scopes       []string `json:"scopes,omitempty" doc:"What the OAuth client asks for, if not the service's usual scopes."`
}

// CheckLogin checks that at most one way is given, and reports whether one is.
func (l *Login) CheckLogin(c *definition.Check) bool {
	c.At("user").Template(l.User, "secrets")
	c.At("password").Credential(l.Password)
	c.At("token").Credential(l.Token)
	if l.User == "" && l.Password != "" {
		c.At("user").Errorf("is required with password")
	}
	oauth := l.CheckOAuth(c)
	if l.User != "" && l.Token != "" || oauth && l.User+l.Token != "" {
		c.Errorf("must have only one of user, token and client_id")
	} else if l.ClientID != "" && l.TokenURL == "" {
		c.At("token_url").Errorf("is required with client_id")
	}
	return oauth || l.User+l.Token != ""
}

// CheckOAuth checks the grant, and reports whether it is given.
func (o *OAuth) CheckOAuth(c *definition.Check) bool {
	c.At("client_id").Template(o.ClientID, "secrets")
	c.At("client_secret").Credential(o.ClientSecret)
	given := o.ClientID+o.ClientSecret+o.TokenURL != "" || o.Scopes != nil
	if given && (o.ClientID == "" || o.ClientSecret == "") {
		c.Errorf("needs both client_id and client_secret to sign in with OAuth")
	}
	if _, fixed := template.FixedURL(o.TokenURL); o.TokenURL != "" && !fixed {
		c.At("token_url").Errorf("must be a fixed http or https address")
	}
	return given
}

// SignIn signs in the way that is given, if any. The token's address and the scopes are the service's usual ones.
func (l *Login) SignIn(access *connection.Access, net egress.Sender, tokenURL string, scopes ...string) SignIn {
	return func(r *http.Request, _ []byte, refused string) error {
		given, err := access.FillAll(r.Context(), r.URL.Hostname(), l.User, l.Password, l.Token)
		switch {
		case err != nil:
			return err
		case l.User != "":
			r.SetBasicAuth(given[0], given[1])
			access.Lend(strings.TrimPrefix(r.Header.Get("Authorization"), "Basic "))
		case l.Token != "":
			r.Header.Set("Authorization", "Bearer "+strings.TrimSpace(given[2]))
		case l.ClientID != "":
			token, err := l.Grant(r.Context(), access, net, r.URL.Hostname(), refused, tokenURL, scopes...)
			if err != nil {
				return err
			}
			token.SetAuthHeader(r)
		}
		return nil
	}
}

// Grant returns a token for requests to host. The other arguments are as for [Token] and [Login.SignIn].
func (o *OAuth) Grant(
	ctx context.Context, access *connection.Access, net egress.Sender, host, refused, tokenURL string, scopes ...string,
) (*oauth2.Token, error) {
	config := clientcredentials.Config{TokenURL: cmp.Or(o.TokenURL, tokenURL), Scopes: scopes}
	if o.Scopes != nil {
		config.Scopes = o.Scopes
	}
	issuer, err := connection.ParseURL(config.TokenURL)
	if err != nil {
		return nil, errors.New("the connection needs a token_url to sign in with OAuth")
	}
	// The secret goes to the token's host, and what it buys goes to the service's: both must be allowed.
	for _, to := range []string{host, issuer.Hostname()} {
		given, err := access.FillAll(ctx, to, o.ClientID, o.ClientSecret)
		if err != nil {
			return nil, err
		}
		config.ClientID, config.ClientSecret = given[0], given[1]
	}
	token, err := Token(ctx, []any{access.Project, config.TokenURL, config.ClientID, config.ClientSecret, config.Scopes}, refused, func() (*oauth2.Token, error) {
		return config.Token(context.WithValue(ctx, oauth2.HTTPClient, net.Client()))
	})
	if err == nil {
		access.Lend(token.AccessToken)
	}
	return token, NoToken(issuer.Hostname(), err)
}
