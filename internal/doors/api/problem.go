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
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
)

// Failure is an RFC 9457 problem document.
type Failure struct {
	Type   string              `json:"type"`
	Title  string              `json:"title"`
	Status int                 `json:"status"`
	Detail string              `json:"detail" doc:"The cause, and what to try next."`
	Errors definition.Problems `json:"errors,omitempty" doc:"For definitions, each problem and where it is."`
}

func failure(status int, detail string) *Failure {
	return &Failure{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: detail}
}

func (f *Failure) Error() string { return f.Detail }

// GetStatus implements [huma.StatusError].
func (f *Failure) GetStatus() int { return f.Status }

// ContentType implements [huma.ContentTypeFilter].
func (*Failure) ContentType(string) string { return "application/problem+json" }

func (f *Failure) write(w http.ResponseWriter) {
	doc, _ := schema.Marshal(f) // text and numbers
	w.Header().Set("Content-Type", f.ContentType(""))
	if f.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(f.Status)
	_, _ = w.Write(append(doc, '\n'))
}

func (s *Server) problem(ctx context.Context, err error) *Failure {
	if problems, ok := errors.AsType[definition.Problems](err); ok {
		f := failure(http.StatusUnprocessableEntity, problems.Error())
		if fault.KindOf(err) == fault.Forbidden {
			f = failure(http.StatusForbidden, problems.Error())
		}
		f.Errors = problems[:min(len(problems), 1000)]
		return f
	}
	return failure(respond.Explain(ctx, s.Log, err))
}

// useOwnProblems rewords huma's own errors. They would keep the cause out of the detail, and quote
// the request, secrets and all.
var useOwnProblems = sync.OnceFunc(func() {
	huma.ValidateStrictCasing = true // as decoding is, or a field in the wrong case would pass and be dropped
	huma.NewError = func(status int, message string, errs ...error) huma.StatusError {
		var causes []string
		for _, err := range errs[:min(len(errs), 10)] {
			if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
				causes = append(causes, fmt.Sprintf("%.100s: %.300s", strings.TrimPrefix(detail.Location, "body."), detail.Message))
			}
		}
		switch cause := strings.Join(causes, "; "); {
		case status == http.StatusRequestEntityTooLarge:
			message = respond.TooLarge(respond.MaxBody).Error()
		case status == http.StatusBadRequest && cause != "":
			message = "the body is not valid JSON (" + strings.TrimPrefix(cause, "body: jsontext: ") + "); correct it and send it again"
		case status == http.StatusBadRequest:
			message += "; " + Prefix + "/openapi.json describes this call"
		case cause != "":
			message = cause + "; " + Prefix + "/openapi.json describes this call"
		}
		return failure(status, message)
	}
})

// unknownRoute answers what no other pattern of mux matches.
func unknownRoute(mux *http.ServeMux) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL, Host: r.Host}); pattern != "/" {
				allowed = append(allowed, method)
			}
		}
		if allowed == nil {
			failure(http.StatusNotFound, "nothing is served at this path; "+Prefix+"/openapi.json lists the calls").write(w)
			return
		}
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		failure(http.StatusMethodNotAllowed, "this path takes "+strings.Join(allowed, " or ")).write(w)
	}
}
