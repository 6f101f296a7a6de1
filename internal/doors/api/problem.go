package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"beadle/internal/doors/respond"
)

// Failure is an RFC 9457 problem document.
type Failure = respond.Failure

func (s *Server) problem(ctx context.Context, err error) *Failure {
	return respond.Problem(ctx, s.Log, err)
}

// useOwnProblems rewords huma's own errors. They would keep the cause out of the detail, and quote
// the request, secrets and all.
var useOwnProblems = sync.OnceFunc(func() {
	huma.ValidateStrictCasing = true // as decoding is, or a field in the wrong case would pass and be dropped
	huma.NewError = func(status int, message string, errs ...error) huma.StatusError {
		var causes []string
		for _, err := range errs[:min(len(errs), 10)] {
			if crowded := respond.Crowded(err); crowded != nil {
				return respond.Fail(http.StatusServiceUnavailable, crowded.Error())
			} else if errors.Is(err, respond.ErrTooManyValues) {
				return respond.Fail(http.StatusRequestEntityTooLarge, err.Error())
			}
			if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
				causes = append(causes, fmt.Sprintf("%.100s: %.300s", strings.TrimPrefix(detail.Location, "body."), detail.Message))
			}
		}
		switch cause := strings.Join(causes, "; "); {
		case status == http.StatusRequestEntityTooLarge && strings.Contains(message, fmt.Sprintf("=%d ", strangersBody)):
			message = errStrangersBody.Error()
		case status == http.StatusRequestEntityTooLarge:
			message = respond.TooLarge(respond.MaxBody).Error()
		case status == http.StatusBadRequest && cause != "":
			message = "the body is not valid JSON (" + strings.TrimPrefix(cause, "body: jsontext: ") + "); correct it and send it again"
		case status == http.StatusBadRequest:
			message += "; " + Prefix + "/openapi.json describes this call"
		case cause != "":
			message = cause + "; " + Prefix + "/openapi.json describes this call"
		}
		return respond.Fail(status, message)
	}
})

// unknownRoute answers what no other pattern of mux matches.
type unknownRoute struct{ mux *http.ServeMux }

func (u unknownRoute) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if h, _ := u.mux.Handler(&http.Request{Method: method, URL: r.URL, Host: r.Host}); h != u {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		respond.Fail(http.StatusNotFound, "nothing is served at this path; "+Prefix+"/openapi.json lists the calls").Write(w)
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	respond.Fail(http.StatusMethodNotAllowed, "this path takes "+strings.Join(allowed, " or ")).Write(w)
}
