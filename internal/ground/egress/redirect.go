package egress

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const maxRedirects = 5

// redirect returns the request that follows resp, or nil when resp is the answer. http.Client's own
// following adds a Referer, forwards custom headers to other hosts, and quotes addresses in its errors.
func redirect(req *http.Request, resp *http.Response) *http.Request {
	switch resp.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther:
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		if req.Body != nil && req.Body != http.NoBody {
			return nil // these ask for the body again, and it is meant for the first address only
		}
	default:
		return nil
	}
	to, err := resp.Location()
	if err != nil || !onlyReads(req) {
		return nil
	}
	next := &http.Request{Method: req.Method, URL: to}
	if to.Scheme == req.URL.Scheme && strings.EqualFold(hostPort(to), hostPort(req.URL)) {
		next.Header, next.Host = req.Header, req.Host
	}
	return next.WithContext(req.Context())
}

type ruleKey struct{}

// RedirectOnlyTo returns a context in which a redirect to any host but these fails with [*Strayed].
func RedirectOnlyTo(ctx context.Context, hosts ...string) context.Context {
	return RedirectIf(ctx, func(to *url.URL) bool {
		return slices.ContainsFunc(hosts, func(allowed string) bool { return strings.EqualFold(allowed, to.Hostname()) })
	})
}

// RedirectIf returns a context in which a redirect that is not allowed fails with [*Strayed].
func RedirectIf(ctx context.Context, allowed func(*url.URL) bool) context.Context {
	return context.WithValue(ctx, ruleKey{}, allowed)
}

// Strayed is a redirect that [RedirectIf] did not allow.
type Strayed struct{ Host string }

func (s *Strayed) Error() string { return "the server redirects to another site, " + s.Host }

func checkRedirect(next *http.Request) error {
	if allowed, limited := next.Context().Value(ruleKey{}).(func(*url.URL) bool); limited && !allowed(next.URL) {
		return &Strayed{next.URL.Hostname()}
	}
	return nil
}
