package app

import (
	"net/http"

	"beadle/internal/doors/api"
	"beadle/internal/doors/console"
	"beadle/internal/doors/download"
	"beadle/internal/doors/hook"
	"beadle/internal/doors/inlet"
	"beadle/internal/doors/mcpserver"
	"beadle/internal/doors/monitor"
	"beadle/internal/doors/openai"
	"beadle/internal/doors/respond"
	"beadle/internal/doors/widget"
	"beadle/internal/ground/auth"
)

// doors returns the handler of every way in.
func (a *App) doors(server *api.Server) (http.Handler, error) {
	mux := http.NewServeMux()
	server.Register(mux)
	a.monitor.Register(mux, a.runs)
	(&openai.Server{Keys: server.Keys, Definitions: server.Definitions, Runs: a.runs, Log: a.log}).Register(mux)
	(&mcpserver.Server{Keys: server.Keys, Runs: a.runs, Log: a.log}).Register(mux)
	(&hook.Server{Runs: a.runs, Log: a.log}).Register(mux)
	(&inlet.Server{Conversations: a.conversations, Log: a.log}).Register(mux)
	(&widget.Server{Conversations: a.conversations, Runs: a.runs, Log: a.log}).Register(mux)
	(&download.Server{Files: a.runs.Files, Links: a.runs.Links, Log: a.log}).Register(mux)
	if err := console.Register(mux, a.address); err != nil {
		return nil, err
	}
	return a.monitor.Count(respond.Bound(a.address.Mount(auth.NameProject(monitor.Route(mux))))), nil
}
