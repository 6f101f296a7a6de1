package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"beadle/internal/doors/console"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/fault"
)

// Exchange is the part of a call's input that gives its handler the request and response themselves.
type Exchange struct {
	r *http.Request
	w http.ResponseWriter
}

// Resolve implements [huma.Resolver].
func (b *Exchange) Resolve(ctx huma.Context) []error {
	b.r, b.w = humago.Unwrap(ctx)
	return nil
}

// fromBrowser is the input of a call that has only a body, and whose answer depends on who sent it.
type fromBrowser[T any] struct {
	Exchange
	Body T
}

// credentials returns a call's Authorization header or, for the console, the like of it from the cookie.
func (s *Server) credentials(r *http.Request, needed bool) (string, error) {
	header := r.Header.Get("Authorization")
	if !console.Calls(r) {
		return header, nil
	}
	token, err := s.Cookie.Token(r)
	switch {
	case err != nil:
		return "", err
	case auth.IsBearer(header): // any other scheme is for a proxy in front
		return header, nil
	case token == "" && needed:
		return "", fault.New(fault.Unauthenticated, "you are not signed in; sign in first")
	}
	return "Bearer " + token, nil
}

// signedIn answers with a new session. The console gets its token as a cookie, out of any script's reach.
func (s *Server) signedIn(b Exchange, session auth.Session, err error) (*reply[auth.Session], error) {
	if err == nil && console.Calls(b.r) {
		s.Cookie.Set(b.w, b.r, session.Token, session.Expires)
		session.Token = ""
	}
	return answer(session, err)
}
