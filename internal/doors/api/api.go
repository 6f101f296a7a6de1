// Package api is Beadle's own HTTP API, under /api/v1.
package api

import (
	"io"
	"log/slog"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/contracts/run"
	"beadle/internal/doors/console"
	"beadle/internal/doors/respond"
	"beadle/internal/ground/audit"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/secret"
	"beadle/internal/work/batch"
	"beadle/internal/work/conversation"
	"beadle/internal/work/eval"
	"beadle/internal/work/grant"
	"beadle/internal/work/memory"
	"beadle/internal/work/retention"
)

// Prefix begins the path of every call.
const Prefix = "/api/v1"

// Server is what the API serves.
type Server struct {
	Keys          *auth.Keys
	People        *auth.People
	OIDC          *auth.OIDC // nil if there is no identity provider
	Setup         *auth.Setup
	Address       console.Address
	Cookie        *console.Cookie
	Audit         audit.Log
	Definitions   *definition.Store
	Secrets       *secret.Vault
	Memory        memory.Store
	Batches       *batch.Service
	Retention     *retention.Keeper
	Evals         *eval.Service
	Grants        *grant.Store
	Conversations *conversation.Service
	Runs          *run.Engine
	Log           *slog.Logger

	api huma.API
}

// Register adds the API to mux, with the health check and the answer to unknown paths.
func (s *Server) Register(mux *http.ServeMux) {
	useOwnProblems()
	s.api = humago.New(mux, config())
	s.definitionRoutes()
	s.draftRoutes()
	s.importRoutes()
	s.secretRoutes()
	s.keyRoutes()
	s.operatorRoutes()
	s.memberRoutes()
	s.accountRoutes()
	s.setupRoutes()
	s.oidcRoutes()
	s.auditRoutes()
	s.runRoutes()
	s.historyRoutes()
	s.flowRoutes()
	s.triggerRoutes()
	s.followUpRoutes()
	s.speechRoutes()
	s.modelRoutes()
	s.knowledgeRoutes()
	s.documentRoutes(mux)
	s.batchRoutes()
	s.evalRoutes()
	s.feedbackRoutes()
	s.approvalRoutes()
	s.endUserRoutes()
	s.retentionRoutes()
	s.mcpRoutes()
	s.oauthRoutes()
	s.connectionRoutes()
	s.channelRoutes()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.Handle("/", unknownRoute{mux})
}

func config() huma.Config {
	c := huma.DefaultConfig("Beadle", "1")
	c.OpenAPIPath, c.DocsPath, c.SchemasPath, c.CreateHooks = Prefix+"/openapi", "", "", nil
	c.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {
		Type: "http", Scheme: "bearer",
		Description: "An API key, or a session's token. A session names its project by the " + auth.ProjectHeader + " header.",
	}}
	c.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[run.Money](), reflect.TypeFor[float64]())
	format := huma.Format{
		Marshal: func(w io.Writer, v any) error {
			doc, err := schema.Marshal(v)
			if err == nil {
				_, err = w.Write(append(doc, '\n'))
			}
			return err
		},
		// Half a surrogate pair, left by a client that cut a text, should not cost the whole request.
		Unmarshal: func(doc []byte, v any) error { return jsonv2.Unmarshal(doc, v, jsontext.AllowInvalidUTF8(true)) },
	}
	c.Transformers = append(c.Transformers, func(ctx huma.Context, _ string, body any) (any, error) {
		if f, failed := body.(*Failure); failed {
			_, w := humago.Unwrap(ctx)
			respond.RetryAfter(w.Header(), f.Status)
		}
		return body, nil
	})
	c.Formats = map[string]huma.Format{"application/json": format, "json": format}
	return c
}
