package wire

import (
	"net/http"
	"net/url"
	"strings"

	"beadle/internal/contracts/model"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/template"
)

// CheckBaseURL checks a field that holds an address like example. added is the path that the
// adapter puts after it, if that is always the same.
func CheckBaseURL(at *definition.Check, address, example, added string) {
	switch base, fixed := template.FixedURL(address); {
	case !fixed:
		at.Errorf("must be a fixed http or https address, such as %s", example)
	case added != "" && strings.HasSuffix(strings.TrimSuffix(base.Path, "/"), added):
		at.Errorf("must end before %s, which is added to it", added)
	}
}

// Endpoint puts path after base, and keeps the query. Whatever start of path base already ends
// with is not repeated, so /v1/messages may follow an address with or without /v1.
func Endpoint(base, path string) (*url.URL, error) {
	u, err := url.Parse(base)
	if err != nil || !egress.IsWeb(u) {
		// The URL is not quoted: there is no telling which part of it is a secret.
		return nil, Failure(model.Rejected, "the base URL is not a valid http or https address")
	}
	u.Path = strings.TrimRight(u.Path, "/")
	shared := len(path)
	for shared > 0 && !strings.HasSuffix(u.Path, path[:shared]) {
		shared = max(strings.LastIndexByte(path[:shared], '/'), 0)
	}
	u.Path += path[shared:]
	return u, nil
}

// Keyed returns a request to path below base, with the secrets filled into key.
func Keyed(client *http.Client, base, path, key string, creds model.Credentials) (Post, error) {
	endpoint, err := Endpoint(base, path)
	if err != nil {
		return Post{}, err
	}
	key, err = creds.Fill(key, endpoint.Hostname())
	return Post{HTTP: client, URL: endpoint, Key: key}, err
}

// Hostname returns the host of a checked address, which is where credentials will be sent.
func Hostname(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

// Origin identifies the named model at an endpoint, for [model.Native].
func Origin(endpoint *url.URL, name string) string { return endpoint.Host + "/" + name }

// secretsIn returns the parts of u that may be credentials.
func secretsIn(u *url.URL) []string {
	password, hasPassword := u.User.Password()
	if !hasPassword {
		password = u.User.Username() // a token on its own
	}
	secrets := []string{u.User.String(), password}
	for name, values := range u.Query() {
		if name != "api-version" {
			secrets = append(secrets, values...)
		}
	}
	if !strings.Contains(u.RawQuery, "=") {
		secrets = append(secrets, u.RawQuery)
	}
	return secrets
}
