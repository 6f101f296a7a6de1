// Package mcpserver serves a project's agents, flows and tools to MCP clients.
package mcpserver

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"beadle/internal/contracts/run"
	"beadle/internal/doors/respond"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/release"
)

// Server is what the endpoint serves.
type Server struct {
	Keys *auth.Keys
	Runs *run.Engine
	Log  *slog.Logger
}

type catalogKey struct{}

// Register adds the endpoint to mux. It keeps no session, so any node answers any request.
func (s *Server) Register(mux *http.ServeMux) {
	protocol := sync.OnceValue(func() http.Handler {
		return mcp.NewStreamableHTTPHandler(s.serverFor, &mcp.StreamableHTTPOptions{
			Stateless: true, JSONResponse: true, MaxRequestBodyBytes: respond.MaxBody, PropagateRequestCancellation: true,
			DisableLocalhostProtection: true, // which would refuse a proxy on this machine; every request needs a key
		})
	})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		ctx, err := s.admit(r)
		var body []byte
		if err == nil {
			body, err = respond.ReadJSON(w, r, respond.MaxBody)
		}
		if err != nil {
			respond.Problem(r.Context(), s.Log, err).Write(w)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		protocol().ServeHTTP(w, r.WithContext(ctx))
	})
}

func (s *Server) admit(r *http.Request) (context.Context, error) {
	caller, err := s.Keys.Authenticate(r.Context(), r.Header.Get("Authorization"))
	if err == nil {
		err = caller.Need(auth.RunReads)
	}
	if err != nil {
		return nil, err
	}
	catalog, err := s.Runs.Definitions.Catalog(r.Context(), caller.Project)
	return context.WithValue(auth.With(r.Context(), caller), catalogKey{}, catalog), err
}

// serverFor makes one for each revision of a project.
func (s *Server) serverFor(r *http.Request) *mcp.Server {
	catalog := r.Context().Value(catalogKey{}).(*definition.Catalog)
	return definition.Memo(catalog, s, func() *mcp.Server {
		server := mcp.NewServer(&mcp.Implementation{Name: "beadle", Title: "Beadle", Version: release.Version()}, &mcp.ServerOptions{
			Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
			SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
		})
		for _, o := range offers(catalog) {
			server.AddTool(&o.Tool, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return s.call(ctx, o.def, req.Params.Arguments), nil
			})
		}
		return server
	})
}
