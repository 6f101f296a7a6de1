// Package openai serves agents through OpenAI's chat API, so that any of its clients can use them.
package openai

import (
	"log/slog"
	"net/http"
	"slices"

	"beadle/internal/work/flow"

	"beadle/internal/contracts/run"
	"beadle/internal/doors/respond"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/work/agent"
)

// Server is what the endpoint serves.
type Server struct {
	Keys        *auth.Keys
	Definitions *definition.Store
	Runs        *run.Engine
	Log         *slog.Logger
}

// Register adds the endpoint to mux.
func (s *Server) Register(mux *http.ServeMux) {
	mux.Handle("POST /v1/chat/completions", s.handler(s.complete))
	mux.Handle("GET /v1/models", s.handler(s.listModels))
	mux.Handle("GET /v1/models/{name}", s.handler(s.getModel))
}

func (s *Server) handler(serve func(http.ResponseWriter, *http.Request, auth.Caller) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		caller, err := s.Keys.Authenticate(r.Context(), r.Header.Get("Authorization"))
		if err == nil {
			err = caller.Need(auth.RunReads)
		}
		if err == nil {
			err = serve(w, r, caller)
		}
		if err != nil {
			status, body := s.failure(r, err)
			respond.RetryAfter(w.Header(), status)
			_ = respond.JSON(w, status, body)
		}
	}
}

type errorBody struct {
	Error struct {
		Message string  `json:"message"`
		Type    string  `json:"type"`
		Param   *string `json:"param"`
		Code    string  `json:"code"`
	} `json:"error"`
}

// runFailure is a run that did not give an answer.
type runFailure struct{ message string }

func (f runFailure) Error() string { return f.message }

func (s *Server) failure(r *http.Request, err error) (status int, body errorBody) {
	e := &body.Error
	if failed, ok := err.(runFailure); ok { //nolint:errorlint // never wrapped
		status, e.Message = http.StatusBadGateway, failed.message
	} else {
		problem := respond.Problem(r.Context(), s.Log, err)
		status, e.Message = problem.Status, problem.Detail
	}
	e.Type, e.Code = "invalid_request_error", "invalid_request"
	switch {
	case status == http.StatusUnprocessableEntity:
		status = http.StatusBadRequest
	case status == http.StatusUnauthorized:
		e.Code = "invalid_api_key"
	case status == http.StatusNotFound:
		e.Code = "model_not_found"
	case status == http.StatusTooManyRequests:
		e.Type, e.Code = "rate_limit_error", "rate_limit_exceeded"
	case status >= http.StatusInternalServerError:
		e.Type, e.Code = "server_error", "run_failed"
	}
	return status, body
}

type modelEntry struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int64  `json:"created"`
	OwnedBy string `json:"owned_by"`
}

// chats lists the agents and the chat flows. Each goes by its name, with its kind in front where two share one.
func chats(c *definition.Catalog) (entries []modelEntry) {
	for _, def := range slices.Concat(c.OfKind(agent.Kind.Name), c.OfKind(flow.Kind.Name)) {
		switch {
		case !chatting(def):
		case len(named(c, def.Name)) > 1:
			entries = append(entries, modelEntry{ID: def.Latest().String(), Object: "model", OwnedBy: c.Project})
		default:
			entries = append(entries, modelEntry{ID: def.Name, Object: "model", OwnedBy: c.Project})
		}
	}
	return entries
}

func chatting(def *definition.Definition) bool {
	return def != nil && (def.Kind == agent.Kind.Name || flow.Chats(def))
}

// named lists the kinds that have an agent or a chat flow of a name.
func named(c *definition.Catalog, name string) []string {
	return slices.DeleteFunc([]string{agent.Kind.Name, flow.Kind.Name}, func(kind string) bool {
		return !chatting(c.Lookup(definition.Ref{Kind: kind, Name: name}))
	})
}

// target returns what a request's model names. A name that two share is the agent's.
func target(c *definition.Catalog, model string) (string, error) {
	ref, err := definition.ParseRef(model)
	kinds := named(c, ref.Name)
	if err == nil && ref.Kind == "" {
		ref.Kind = append(kinds, agent.Kind.Name)[0]
	}
	if ref.Kind != agent.Kind.Name && !slices.Contains(kinds, ref.Kind) { // of a missing agent, the engine says more
		return "", noModel(model)
	}
	return ref.String(), nil
}

func noModel(name string) error {
	return fault.New(fault.NotFound, "there is no agent or chat flow named %.80q; /v1/models lists them", name)
}

func (s *Server) listModels(w http.ResponseWriter, r *http.Request, by auth.Caller) error {
	catalog, err := s.Definitions.Catalog(r.Context(), by.Project)
	if err != nil {
		return err
	}
	return respond.JSON(w, http.StatusOK, schema.Map[any]{{Key: "object", Value: "list"}, {Key: "data", Value: chats(catalog)}})
}

func (s *Server) getModel(w http.ResponseWriter, r *http.Request, by auth.Caller) error {
	catalog, err := s.Definitions.Catalog(r.Context(), by.Project)
	if err != nil {
		return err
	}
	for _, entry := range chats(catalog) {
		if entry.ID == r.PathValue("name") {
			return respond.JSON(w, http.StatusOK, entry)
		}
	}
	return noModel(r.PathValue("name"))
}
