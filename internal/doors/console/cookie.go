package console

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"

	"beadle/internal/ground/fault"
)

// Header marks a call from the console. A page of another origin cannot send it: the browser would
// first ask for leave by CORS, which is never given.
const Header = "Beadle-Console"

// Calls reports whether r says that it comes from the console.
func Calls(r *http.Request) bool { return r.Header.Get(Header) != "" }

// Cookie keeps a browser's session where no script can read it.
type Cookie struct {
	name    string
	at      Address
	origins *http.CrossOriginProtection
}

// NewCookie names the cookie after the server, since browsers share cookies between a host's ports.
// The nodes of a cluster have one serverID.
func NewCookie(at Address, serverID string) (*Cookie, error) {
	sum := sha256.Sum256([]byte(serverID + at.Origin + at.Path))
	c := &Cookie{fmt.Sprintf("beadle-%x", sum[:6]), at, http.NewCrossOriginProtection()}
	if at.Secure() && at.Path == "" {
		c.name = "__Host-" + c.name // so that a neighbouring host cannot plant its own
	} else if at.Secure() {
		c.name = "__Secure-" + c.name // the stricter prefix allows no path
	}
	if at.Origin == "" {
		return c, nil
	}
	return c, c.origins.AddTrustedOrigin(at.Origin) // a proxy may have changed the Host header
}

// Token returns the session's token in a call from the console, if it has one. It refuses a call
// that another site made.
func (c *Cookie) Token(r *http.Request) (string, error) {
	if c.origins.Check(r) != nil {
		return "", fault.New(fault.Forbidden,
			"this call came from another site's page; if that is this server behind a proxy, start it with --public-url")
	}
	if cookie, err := r.Cookie(c.name); err == nil {
		return cookie.Value, nil
	}
	return "", nil
}

// Set gives the browser a session. With no token, it takes that away.
func (c *Cookie) Set(w http.ResponseWriter, r *http.Request, token string, expires time.Time) {
	cookie := http.Cookie{
		Name: c.name, Value: token, Path: c.at.Path + "/", MaxAge: -1, HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: c.at.Secure() || strings.HasPrefix(Origin(r), "https:"),
	}
	if token != "" {
		cookie.MaxAge = int(time.Until(expires).Seconds())
	}
	http.SetCookie(w, &cookie)
}

// Origin is where the caller of r believes the server to be. It is only ever told back to that caller.
func Origin(r *http.Request) string {
	if origin := r.Header.Get("Origin"); Calls(r) && strings.HasPrefix(origin, "http") {
		return origin
	} else if r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}
