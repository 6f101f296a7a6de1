package grant

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"beadle/internal/ground/db"
	"beadle/internal/ground/egress"
)

// client is who Beadle is to one issuer, for one resource.
type client struct {
	Issuer, TokenURL, Resource, Callback string

	ID, Secret string
	// Basic sends those in the Authorization header, in place of the body.
	Basic bool
	// Registered is until when a client that Beadle registered by itself is used for new grants.
	Registered time.Time
}

// registeredFor bounds how long a client that its issuer has forgotten can stand in the way.
const registeredFor = 30 * 24 * time.Hour

// note names the row in which a registered client is kept.
func (c client) note(project string) string {
	return fmt.Sprintf("client/%x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{project, c.Issuer, c.Callback})))
}

// Metadata describes Beadle to an issuer.
func Metadata(callback string) *oauthex.ClientRegistrationMetadata {
	m := &oauthex.ClientRegistrationMetadata{
		ClientName: "Beadle", RedirectURIs: []string{callback}, TokenEndpointAuthMethod: "none", ApplicationType: "web",
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
	}
	if u, err := url.Parse(callback); err == nil {
		if addr, _ := netip.ParseAddr(u.Hostname()); addr.IsLoopback() || u.Hostname() == "localhost" {
			m.ApplicationType = "native"
		}
	}
	return m
}

// client returns the one that the definition names, or else Beadle's public document, or else one that is registered.
func (a *Access) client(ctx context.Context, t terms, callback string) (c client, err error) {
	c = client{Issuer: t.Issuer, TokenURL: t.TokenEndpoint, Resource: t.resource, Callback: callback}
	methods := t.TokenEndpointAuthMethodsSupported
	switch {
	case a.ClientID != "":
		c.ID = a.ClientID
		c.Secret, err = a.secretFor(ctx, c)
		c.Basic = c.Secret != "" && (methods == nil || slices.Contains(methods, "client_secret_basic"))
		return c, err
	case a.Document != "" && t.ClientIDMetadataDocumentSupported:
		c.ID = a.Document
		return c, nil
	case t.RegistrationEndpoint == "":
		return c, fmt.Errorf("%.200s lets no client register by itself; register Beadle there with the redirect address %s, "+
			"and set oauth.client_id", t.Issuer, callback)
	}

	var known client
	sealed, err := a.DB.Read.GetGrantNote(ctx, c.note(a.Project), db.Now())
	if err == nil {
		err = a.Secrets.UnsealJSON(c.note(a.Project), sealed, &known)
	}
	if !db.Missing(err) {
		c.ID, c.Secret, c.Basic = known.ID, known.Secret, known.Basic
		return c, err
	}
	metadata := Metadata(callback)
	if len(methods) > 0 && !slices.Contains(methods, "none") {
		metadata.TokenEndpointAuthMethod = "client_secret_post"
		if slices.Contains(methods, "client_secret_basic") {
			metadata.TokenEndpointAuthMethod = "client_secret_basic"
		}
	}
	made, err := oauthex.RegisterClient(ctx, t.RegistrationEndpoint, metadata, egress.Sender(a.Net.Do).Client())
	if err != nil {
		return c, fmt.Errorf("cannot register with %.200s (%.300s); register Beadle there yourself, and set oauth.client_id", t.Issuer, err.Error())
	}
	c.ID, c.Secret, c.Registered = made.ClientID, made.ClientSecret, time.Now().Add(registeredFor)
	c.Basic = c.Secret != "" && cmp.Or(made.TokenEndpointAuthMethod, metadata.TokenEndpointAuthMethod) == "client_secret_basic"
	if ends := made.ClientSecretExpiresAt; ends.Unix() > 0 && ends.Before(c.Registered) {
		c.Registered = ends
	}
	return c, nil
}

// secretFor returns a client's secret as it is now.
func (a *Access) secretFor(ctx context.Context, c client) (string, error) {
	if c.ID != a.ClientID || a.ClientSecret == nil {
		return c.Secret, nil
	}
	to, err := url.Parse(c.TokenURL)
	if err != nil {
		return "", err
	}
	return a.ClientSecret(ctx, to.Hostname())
}

// Refusal is an issuer's answer that it gives no token.
type Refusal struct {
	Issuer, Code string
	Status       int
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("%.200s gave no token (HTTP %d %.60s)", r.Issuer, r.Status, r.Code)
}

// ask asks for a token. Of x/oauth2's ways to, only this one can name the resource in every grant type.
func (s *Store) ask(ctx context.Context, c client, own Exchange, params url.Values) (*oauth2.Token, error) {
	if own != nil {
		return own(ctx, params)
	}
	if c.Resource != "" {
		params.Set("resource", c.Resource)
	}
	config := clientcredentials.Config{
		ClientID: c.ID, ClientSecret: c.Secret, TokenURL: c.TokenURL, EndpointParams: params, AuthStyle: oauth2.AuthStyleInParams,
	}
	if c.Basic {
		config.AuthStyle = oauth2.AuthStyleInHeader
	}
	token, err := config.Token(s.Net.Lend(ctx, oauth2.HTTPClient))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // whose text may echo what was sent
		return nil, &Refusal{c.Issuer, refused.ErrorCode, refused.Response.StatusCode}
	} else if err != nil {
		return nil, fmt.Errorf("cannot get a token from %.200s: %w", c.Issuer, err)
	}
	return token, nil
}
