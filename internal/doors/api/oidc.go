package api

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"beadle/internal/ground/auth"
	"beadle/internal/ground/fault"
)

// OIDCCallback is the path to which the identity provider sends the browser back.
const OIDCCallback = Prefix + "/oidc/callback"

// signInSeconds is how long someone may spend at the provider.
const signInSeconds = 600

var errNoProvider = fault.New(fault.NotFound, "this server has no identity provider; sign in by password")

var (
	consolePage = regexp.MustCompile(`^/(join|p/[\w-]+(/[^?#\\\x00-\x20\x7f]*)?)?(\?[!-~]*)?$`)
	upward      = regexp.MustCompile(`(?i)^[^?]*/(\.|%2e){2}([/?]|$)`)
)

// inConsole reports whether a sign-in may end at page. That always follows the server's own address, so it leads to no other.
func inConsole(page string) bool { return consolePage.MatchString(page) && !upward.MatchString(page) }

type toProvider struct {
	Exchange
	Return string `query:"return" maxLength:"2000" doc:"A page of the console, such as /p/default. The sign-in then ends there, with a cookie."`
}

type fromProvider struct {
	Exchange
	State string `query:"state"`
	Code  string `query:"code"`
	Error string `query:"error"`
}

type redirect struct {
	Location string `header:"Location"`
}

type sessionOrRedirect struct {
	Status   int
	Location string `header:"Location"`
	Body     *auth.Session
}

func (s *Server) oidcRoutes() {
	handle(s, call{"GET /oidc/start", "startOIDC", "Send a browser to sign in at the identity provider", anyone},
		func(ctx context.Context, _ auth.Caller, in *toProvider) (*redirect, error) {
			if s.OIDC == nil {
				return nil, errNoProvider
			} else if in.Return != "" && !inConsole(in.Return) {
				return nil, fault.New(fault.Invalid, "return is not a page of the console; give a path such as /p/default")
			}
			address, secret, err := s.OIDC.Begin(ctx)
			if err != nil && in.Return != "" {
				return &redirect{s.backWithError(ctx, in.w, in.Return, err)}, nil
			} else if err != nil {
				return nil, err
			}
			http.SetCookie(in.w, s.signInCookie(secret+"."+base64.RawURLEncoding.EncodeToString([]byte(in.Return)), signInSeconds))
			return &redirect{address}, nil
		}, func(op *huma.Operation) { op.DefaultStatus = http.StatusFound })

	handle(s, call{"GET /oidc/callback", "finishOIDC", "Finish signing in at the identity provider", anyone},
		func(ctx context.Context, _ auth.Caller, in *fromProvider) (*sessionOrRedirect, error) {
			if s.OIDC == nil {
				return nil, errNoProvider
			}
			secret, page := s.begun(in.r)
			if secret == "" && page != "" {
				in.Error = "" // anyone could have written it, for the console to show
			}
			session, err := s.finishOIDC(ctx, in, secret)
			switch {
			case page == "":
				return &sessionOrRedirect{Status: http.StatusOK, Body: &session}, err
			case err != nil:
				return &sessionOrRedirect{Status: http.StatusFound, Location: s.backWithError(ctx, in.w, page, err)}, nil
			}
			s.Cookie.Set(in.w, in.r, session.Token, session.Expires)
			return &sessionOrRedirect{Status: http.StatusFound, Location: s.Address.Link("", page)}, nil
		})
}

// begun returns the secret of the sign-in that a browser began, and the console's page if it began on one.
func (s *Server) begun(r *http.Request) (secret, page string) {
	cookie, err := r.Cookie(s.signInCookie("", 0).Name)
	if err != nil {
		if strings.Contains(r.Header.Get("Accept"), "text/html") { // someone took too long, and can try again there
			page = "/"
		}
		return "", page
	}
	secret, encoded, _ := strings.Cut(cookie.Value, ".")
	if decoded, _ := base64.RawURLEncoding.DecodeString(encoded); inConsole(string(decoded)) {
		page = string(decoded)
	}
	return secret, page
}

func (s *Server) finishOIDC(ctx context.Context, in *fromProvider, secret string) (auth.Session, error) {
	if in.Error != "" {
		return auth.Session{}, fault.New(fault.Unauthenticated, "the identity provider answered %.40q; sign in again", in.Error)
	}
	who, err := s.OIDC.Finish(ctx, secret, in.State, in.Code)
	if err != nil {
		return auth.Session{}, err
	}
	http.SetCookie(in.w, s.signInCookie("", -1))
	return s.People.SignInAs(ctx, who)
}

// backWithError leaves the cause of a failure for the console to show, and returns the address of its page.
// The cause goes in a cookie, since anyone could put words of their own in a link.
func (s *Server) backWithError(ctx context.Context, w http.ResponseWriter, page string, err error) string {
	http.SetCookie(w, &http.Cookie{
		Name: "beadle-sign-in-error", Value: url.PathEscape(s.problem(ctx, err).Detail), Path: s.Address.Path + "/",
		MaxAge: 60, Secure: s.Address.Secure(), SameSite: http.SameSiteLaxMode,
	})
	return s.Address.Link("", page)
}

// signInCookie binds a sign-in to the browser that began it. It admits to no other call.
func (s *Server) signInCookie(value string, seconds int) *http.Cookie {
	c := &http.Cookie{
		Name: "beadle-sign-in", Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
	if s.Address.Secure() {
		c.Name, c.Secure = "__Host-"+c.Name, true // so that a neighbouring host cannot plant its own
	}
	return c
}
