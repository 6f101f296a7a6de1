package console

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"beadle/internal/ground/egress"
)

// A link to one of these pages holds its token after a #, which browsers send to no server or proxy.
const (
	SetupPage = "/setup"
	JoinPage  = "/join"
)

// Address is where browsers reach the server. Both parts are empty if the operator has not said.
type Address struct {
	Origin string // as in https://example.com
	Path   string // empty, or as in /beadle
}

var (
	plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)
	// Under one of these, a path that a proxy has stripped could not be told from one that it has not.
	ownPath = regexp.MustCompile(`^/((p|assets|files|hooks|channels|v1|api/v1)(/|$)|(api|mcp|setup|join|healthz|readyz|metrics)$)`)
)

// ParseAddress reads --public-url, which may be empty.
func ParseAddress(public string) (Address, error) {
	if public == "" {
		return Address{}, nil
	}
	u, err := url.Parse(strings.TrimSuffix(public, "/"))
	if err != nil || !egress.IsWeb(u) ||
		u.User != nil || u.RawQuery != "" || u.Fragment != "" || !plainPath.MatchString(u.EscapedPath()) {
		return Address{}, fmt.Errorf("--public-url %.200q is not a plain address; write it as https://example.com or https://example.com/beadle", public)
	}
	if ownPath.MatchString(u.Path) {
		return Address{}, fmt.Errorf("--public-url has the path %s, which Beadle uses itself; choose another, such as /beadle", u.Path)
	}
	// Browsers give an origin in lower case, and without its scheme's own port.
	host := strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	return Address{u.Scheme + "://" + host, u.Path}, nil
}

// Link returns the address of a page. The origin is for a server that was told none.
func (a Address) Link(origin, page string) string { return cmp.Or(a.Origin, origin) + a.Path + page }

// Secure reports whether browsers come by HTTPS.
func (a Address) Secure() bool { return strings.HasPrefix(a.Origin, "https:") }

// Mount serves next both at the root and under the address's path, since a proxy may or may not strip that.
func (a Address) Mount(next http.Handler) http.Handler {
	if a.Path == "" {
		return next
	}
	stripped := http.StripPrefix(a.Path, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch rest, under := strings.CutPrefix(r.URL.Path, a.Path); {
		case under && rest == "":
			http.Redirect(w, r, a.Path+"/", http.StatusTemporaryRedirect)
		case under && rest[0] == '/':
			stripped.ServeHTTP(w, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
