package api

import (
	"context"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"beadle/internal/doors/respond"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/fault"
)

// call describes one operation.
type call struct {
	route   string // "METHOD /path", below Prefix
	id      string
	summary string
	scope   auth.Scope
}

// These stand for the scope of a call that needs none.
const (
	anyone    auth.Scope = "anyone"     // no key is read
	anyCaller auth.Scope = "any caller" // any key or session, in a project or not
)

// strangersBody bounds what a caller with no key may send.
const strangersBody = 16 << 10

var errStrangersBody = fault.New(fault.TooLarge, "the request's body is too large: this call takes %d KiB", strangersBody>>10)

// handle registers an operation. No handler is reached by a caller who lacks the operation's scope.
func handle[I, O any](
	s *Server,
	c call,
	handler func(context.Context, auth.Caller, *I) (*O, error),
	adjust ...func(*huma.Operation),
) {
	method, path, _ := strings.Cut(c.route, " ")
	op := huma.Operation{
		Method: method, Path: Prefix + path, OperationID: c.id, Summary: c.summary,
		Security:     []map[string][]string{{"key": {string(c.scope)}}},
		MaxBodyBytes: respond.MaxBody, BodyReadTimeout: time.Minute,
		Middlewares: huma.Middlewares{s.admit(c.scope, takesJSON[I]())},
	}
	switch c.scope {
	case anyone:
		op.Security, op.MaxBodyBytes = nil, strangersBody
	case anyCaller:
		op.Security[0]["key"] = []string{}
	}
	for _, f := range adjust {
		f(&op)
	}
	huma.Register(s.api, op, func(ctx context.Context, in *I) (*O, error) {
		out, err := handler(ctx, auth.From(ctx), in)
		if err != nil {
			return nil, s.problem(ctx, err)
		}
		return out, nil
	})
}

func takesJSON[I any]() bool {
	_, ok := reflect.TypeFor[I]().FieldByName("Body")
	return ok
}

var noStore = []string{"no-store"}

// admit checks the caller before any of the body is read.
func (s *Server) admit(scope auth.Scope, wantsJSON bool) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		w.Header()["Cache-Control"] = noStore
		caller, err := s.caller(r, scope)
		if err == nil {
			err = respond.CheckSize(w, r, max(ctx.Operation().MaxBodyBytes, respond.MaxBody))
		}
		if err != nil {
			s.problem(r.Context(), err).Write(w)
			return
		}
		if wantsJSON { // curl -d says that it sends a form
			r.Header.Set("Content-Type", "application/json")
			r.Body = respond.CountValues(r.Body)
		}
		next(huma.WithContext(ctx, auth.With(r.Context(), caller)))
	}
}

func (s *Server) caller(r *http.Request, scope auth.Scope) (caller auth.Caller, err error) {
	credentials, err := s.credentials(r, scope != anyone)
	if err != nil {
		return caller, err
	}
	if scope == anyone {
		if r.ContentLength > strangersBody {
			err = errStrangersBody
		}
		return caller, err
	}
	caller, err = s.Keys.Authenticate(r.Context(), credentials)
	if err == nil && scope != anyCaller {
		err = caller.Need(scope)
	}
	return caller, err
}

// answers documents a body that the handler writes itself.
func (s *Server) answers(contentType string, body reflect.Type) func(*huma.Operation) {
	return func(op *huma.Operation) {
		if op.Responses == nil {
			op.Responses = map[string]*huma.Response{
				"200": {Description: http.StatusText(http.StatusOK), Content: map[string]*huma.MediaType{}},
			}
		}
		shape := s.api.OpenAPI().Components.Schemas.Schema(body, true, "")
		if contentType == "text/event-stream" { // where the schema is of an event's fields, and the body is JSON within one
			shape = &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{
				"id":   {Type: huma.TypeString},
				"data": {Type: huma.TypeString, Extensions: map[string]any{"contentMediaType": "application/json", "contentSchema": shape}},
			}}
		}
		op.Responses["200"].Content[contentType] = &huma.MediaType{Schema: shape}
	}
}
