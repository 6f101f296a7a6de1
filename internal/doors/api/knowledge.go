package api

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"beadle/internal/contracts/retriever"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/ground/schema"
	"beadle/internal/work/knowledge"
)

// BaseName is the knowledge base in a call's path.
type BaseName struct {
	Name string `path:"name"`
}

// searchRequest asks for passages. The settings are over the base's own.
type searchRequest struct {
	Query     string          `json:"query" doc:"The question."`
	User      string          `json:"user,omitempty" doc:"With no user or groups, only unrestricted documents are found."`
	Groups    []string        `json:"groups,omitempty" max:"1000"`
	Variables json.RawMessage `json:"variables,omitempty" doc:"Values for the templates in the filters."`
	knowledge.Settings
}

// SearchBody is a searchRequest as it was written. It has the schema that definitions give those settings.
type SearchBody struct{ json.RawMessage }

// Schema implements [huma.SchemaProvider].
func (SearchBody) Schema(huma.Registry) *huma.Schema {
	doc, _ := json.Marshal(schema.For[searchRequest]())
	described := &huma.Schema{Type: huma.TypeObject}
	_ = json.Unmarshal(doc, &described.Extensions) // which are shown, and leave the checking to searchCheck
	return described
}

var searchCheck = sync.OnceValue(func() *schema.Validator { return schema.MustCompile(schema.For[searchRequest]()) })

type searchInput struct {
	BaseName
	Body SearchBody
}

// named is an input that names a knowledge base.
type named interface{ base() string }

func (n *BaseName) base() string { return n.Name }

// onBase is [onAnyBase] for a call that needs the documents to be in Beadle.
func onBase[I named, O any](
	s *Server, handler func(context.Context, auth.Caller, knowledge.Base, I) (*O, error),
) func(context.Context, auth.Caller, I) (*O, error) {
	return onAnyBase(s, func(ctx context.Context, by auth.Caller, b knowledge.Base, in I) (*O, error) {
		if err := b.Own(); err != nil {
			return nil, err
		}
		return handler(ctx, by, b, in)
	})
}

// onAnyBase gives a handler the base that its call names.
func onAnyBase[I named, O any](
	s *Server, handler func(context.Context, auth.Caller, knowledge.Base, I) (*O, error),
) func(context.Context, auth.Caller, I) (*O, error) {
	return func(ctx context.Context, by auth.Caller, in I) (*O, error) {
		catalog, err := s.Definitions.Catalog(ctx, by.Project)
		if err != nil {
			return nil, err
		}
		b, err := knowledge.Find(catalog, definition.Ref{Name: in.base()})
		if err != nil {
			return nil, err
		}
		return handler(ctx, by, b, in)
	}
}

func (s *Server) knowledgeRoutes() {
	const base = " /knowledge/{name}"
	handle(s, call{"GET" + base, "getKnowledge", "Count a knowledge base's documents, and show its progress", auth.Read},
		onAnyBase(s, func(ctx context.Context, _ auth.Caller, b knowledge.Base, _ *BaseName) (*reply[knowledge.Status], error) {
			return answer(b.Status(ctx))
		}))

	handle(s, call{"POST" + base + "/search", "search", "Find passages", auth.RunReads}, onAnyBase(s, search))

	handle(s, call{"POST" + base + "/refresh", "refreshKnowledge", "Read a base's sources again, in the background", auth.Build},
		onBase(s, func(ctx context.Context, _ auth.Caller, b knowledge.Base, _ *BaseName) (*nothing, error) {
			return nil, b.RefreshNow(ctx)
		}),
		func(op *huma.Operation) { op.DefaultStatus = http.StatusAccepted })

	s.uploadRoutes()
	s.rowRoutes()
	s.storeRoutes()
}

func search(ctx context.Context, by auth.Caller, b knowledge.Base, in *searchInput) (*reply[List[retriever.Passage]], error) {
	var asked searchRequest
	body, problems := searchCheck().Accept(in.Body.RawMessage)
	if problems != nil {
		return nil, fault.New(fault.Invalid, "%s", schema.Join(problems))
	} else if err := json.Unmarshal(body, &asked); err != nil {
		return nil, fault.New(fault.Invalid, "%w", err)
	}
	req := run.Request{Via: "api", User: asked.User, Groups: asked.Groups, Variables: asked.Variables}
	req.By(by)
	if err := id.Check("user", req.User); err != nil {
		return nil, err
	}
	return whole(b.Ask(ctx, req, asked.Query, body))
}
