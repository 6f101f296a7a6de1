package gemini

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

const scope = "https://www.googleapis.com/auth/cloud-platform"

// A grant is an access token, and what its credentials say about projects.
type grant struct {
	*oauth2.Token
	project, quotaProject string
}

// bill names the project that pays, without which a person's own credentials are refused.
func (g *grant) bill(r *http.Request, _ []byte) *model.Error {
	if g.quotaProject != "" {
		r.Header.Set("X-Goog-User-Project", g.quotaProject)
	}
	return nil
}

// A login is a way to get a token for the model at host.
type login struct {
	http     *http.Client
	patience time.Duration
	ambient  bool
	account  string // a service account's JSON
	host     string
}

func (l login) fetch(ctx context.Context) (*grant, error) {
	client := *l.http
	client.Timeout = l.patience // the library makes its request without the context
	found, err := l.credentials(context.WithValue(ctx, oauth2.HTTPClient, &client))
	if err != nil {
		return nil, wire.Failure(model.Unauthorized, "%s", wire.Presentable(err.Error(), l.account))
	}
	token, err := found.TokenSource.Token()
	switch {
	case err != nil && strings.Contains(err.Error(), "private key"): // the library's errors have no types
		return nil, wire.Failure(model.Unauthorized, "the private_key in the credentials is not a valid RSA key")
	case err != nil:
		return nil, wire.NoToken(err)
	case token.AccessToken == "":
		return nil, wire.Failure(model.Garbled, "the token service answered without a token")
	}
	quota := gjson.GetBytes(found.JSON, "quota_project_id").Str
	return &grant{Token: token, project: cmp.Or(found.ProjectID, quota), quotaProject: quota}, nil
}

func (l login) credentials(ctx context.Context) (*google.Credentials, error) {
	if l.ambient {
		return google.FindDefaultCredentials(ctx, scope)
	}
	// The other types can name files to read and programs to run.
	account, err := google.JWTConfigFromJSON([]byte(l.account), scope)
	if err != nil { // not passed on, since it may quote the secret
		return nil, errors.New(`credentials must be a service account's JSON key, whose type is "service_account"`)
	}
	// Whoever sets a secret must not thereby choose a private address for the server to call.
	if host := wire.Hostname(account.TokenURL); host != l.host && !googleHost.MatchString(host) {
		return nil, errors.New("the token_uri in credentials must be Google's, or on the host of base_url")
	}
	return &google.Credentials{ProjectID: gjson.Get(l.account, "project_id").Str, TokenSource: account.TokenSource(ctx)}, nil
}
