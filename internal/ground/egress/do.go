package egress

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"golang.org/x/net/http/httpguts"
)

// Do sends req if the rules allow it, and closes its body. There is no overall timeout: use the
// request's context. Errors never hold the URL's path or query, which may be secret.
//
// A GET or HEAD follows up to five redirects, each judged again, and carries none of its headers to
// another origin. Any other request is sent at most once, and a redirect is returned as it came.
func (g *Guard) Do(req *http.Request) (*http.Response, error) {
	var connected atomic.Bool
	for redirects := 0; ; redirects++ {
		resp, err := g.send(req, &connected)
		if err != nil {
			return nil, &failure{err: err, target: req.URL.RequestURI(), unsent: !connected.Load()}
		}
		next := redirect(req, resp)
		if next == nil {
			return resp, nil
		}
		_ = resp.Body.Close()
		if redirects == maxRedirects {
			return nil, fmt.Errorf("stopped after %d redirects, at %s; use the final address",
				maxRedirects, req.URL.Host)
		}
		if err := checkRedirect(next); err != nil {
			return nil, err
		}
		req = next
	}
}

// Lend returns ctx with the guard stored under key as an *http.Client, which is how x/oauth2 takes one.
func (g *Guard) Lend(ctx context.Context, key any) context.Context {
	return context.WithValue(ctx, key, Sender(g.Do).Client())
}

// Unsent reports whether err, from [Guard.Do], proves that the request never left: it was refused or
// malformed, or no connection was had. After any other error the server may have acted on it.
func Unsent(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.unsent
}

type failure struct {
	err    error
	target string // the path and query
	unsent bool
}

func (f *failure) Unwrap() error { return f.err }

func (f *failure) Error() string {
	if f.target == "/" {
		return f.err.Error()
	}
	// net/http quotes an answer that it cannot parse, and that answer may echo the request.
	return strings.ReplaceAll(f.err.Error(), f.target, "/…")
}

// send makes one exchange, and sets connected before any of the request can leave.
func (g *Guard) send(req *http.Request, connected *atomic.Bool) (*http.Response, error) {
	if err := check(req); err != nil {
		closeBody(req)
		return nil, err
	}
	req = req.Clone(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}))
	if req.Header == nil {
		req.Header = http.Header{}
	}
	if req.URL.User != nil && req.Header.Get("Authorization") == "" {
		req.Header.Set("Authorization", basic(req.URL.User))
	}
	transport := g.transports[req.URL.Scheme]
	if onlyReads(req) {
		return transport.RoundTrip(req)
	}

	// A Transport resends when a reused connection drops, and after some HTTP/2 errors on a new one.
	// A connection of the request's own does neither.
	conn, err := transport.NewClientConn(req.Context(), req.URL.Scheme, hostPort(req.URL))
	if err != nil {
		closeBody(req)
		return nil, err
	}
	connected.Store(true)
	req.Close = true
	resp, err := conn.RoundTrip(req)
	if err != nil {
		_ = conn.Close()
		closeBody(req)
		return nil, err
	}
	resp.Body = lastBody{resp.Body, conn}
	return resp, nil
}

// check finds what net/http would object to only once connected, when it could not count as unsent.
func check(req *http.Request) error {
	if !IsWeb(req.URL) {
		return errors.New("the address must start with http:// or https:// and a host")
	}
	for name, values := range req.Header {
		if !httpguts.ValidHeaderFieldName(name) {
			return fmt.Errorf("%q is not a valid name for a header", name)
		}
		for _, value := range values {
			if !httpguts.ValidHeaderFieldValue(value) {
				return fmt.Errorf("the header %s holds a line break or control character; remove it", name)
			}
		}
	}
	return nil
}

// A lastBody closes its connection with itself.
type lastBody struct {
	io.ReadCloser
	conn io.Closer
}

func (b lastBody) Close() error {
	err := b.ReadCloser.Close()
	_ = b.conn.Close() // usually closed already, by the end of the response
	return err
}

func closeBody(req *http.Request) {
	if req.Body != nil {
		_ = req.Body.Close()
	}
}

func onlyReads(req *http.Request) bool {
	return req.Method == "" || req.Method == http.MethodGet || req.Method == http.MethodHead
}

// IsWeb reports whether u is an HTTP or HTTPS address with a host.
func IsWeb(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

func hostPort(u *url.URL) string {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	return net.JoinHostPort(toASCII(u.Hostname()), cmp.Or(u.Port(), port))
}

func basic(user *url.Userinfo) string {
	password, _ := user.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
}
