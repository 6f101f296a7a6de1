// Package widget is the door for the visitors of a web site. It has no route to a trace or an approval, and takes no
// thread's id: a thread is worked out from who the visitor has proved to be.
package widget

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"beadle/internal/contracts/channel"
	"beadle/internal/contracts/run"
	"beadle/internal/doors/console"
	"beadle/internal/doors/respond"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/work/conversation"
)

const prefix = "/channels/{project}/{channel}/"

// Server serves the widgets of all projects.
type Server struct {
	Conversations *conversation.Service
	Runs          *run.Engine
	Log           *slog.Logger
}

// visit is a request that has come from an allowed page.
type visit struct {
	conversation.Line
	channel.Visitor
	site channel.Site
	// conversation is the visitor's, within the channel.
	conversation string

	w http.ResponseWriter
	r *http.Request
}

func (v *visit) thread() string { return v.Thread(v.conversation) }

// Register adds the door to mux.
func (s *Server) Register(mux *http.ServeMux) {
	script := console.Widget()
	mux.HandleFunc("GET "+prefix+"widget.js", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
		script.ServeHTTP(w, r)
	})
	s.handle(mux, "OPTIONS", "{any...}", preflight)
	s.handle(mux, "GET", "settings", settings)
	s.handle(mux, "GET", "messages", known(s.read))
	s.handle(mux, "POST", "messages", known(s.write))
	s.handle(mux, "PUT", "feedback/{run}", known(s.rate))
	s.handle(mux, "GET", "heard/{run}", known(s.heard))
	s.handle(mux, "POST", "speech/{run}", known(s.speak))
}

func (s *Server) handle(mux *http.ServeMux, method, path string, serve func(*visit) error) {
	mux.HandleFunc(method+" "+prefix+path, func(w http.ResponseWriter, r *http.Request) {
		// No cookie is read, so any page may see an answer. Another site's is refused, and can say why.
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "no-store")
		v, err := s.admit(w, r)
		if err == nil {
			err = serve(v)
		}
		if err != nil {
			respond.Problem(r.Context(), s.Log, err).Write(w)
		}
	})
}

func (s *Server) admit(w http.ResponseWriter, r *http.Request) (*visit, error) {
	line, err := s.Conversations.Line(r.Context(), r.PathValue("project"), r.PathValue("channel"))
	if err != nil {
		return nil, err
	}
	site, ok := line.Channel.(channel.Site)
	if !ok {
		return nil, fault.New(fault.NotFound, "this channel is not a widget")
	}
	// The server's own origin is the console's, which shows a widget to try.
	if origin := r.Header.Get("Origin"); !site.Allows(origin) && r.Header.Get("Sec-Fetch-Site") != "same-origin" {
		return nil, fault.New(fault.Forbidden, "this chat is not for the site %.200q; add that to the channel's origins", origin)
	}
	return &visit{Line: line, site: site, w: w, r: r}, nil
}

func preflight(v *visit) error {
	h := v.w.Header()
	h.Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
	h.Set("Access-Control-Allow-Methods", "GET, POST, PUT")
	h.Set("Access-Control-Max-Age", "7200")
	v.w.WriteHeader(http.StatusNoContent)
	return nil
}

// known has a visitor prove who they are first. They may have many conversations, which they name themselves.
func known(serve func(*visit) error) func(*visit) error {
	return func(v *visit) (err error) {
		if v.Visitor, err = v.site.Visitor(v.r.Context(), v.Access, v.r.Header.Get("Authorization")); err != nil {
			return err
		}
		name := strings.Join([]string{v.User, v.r.URL.Query().Get("conversation")}, "\n") // no id has a line break
		v.conversation = fmt.Sprintf("%.16x", sha256.Sum256([]byte(name)))
		return serve(v)
	}
}

func (v *visit) decode(limit int64, body any, example string) error {
	raw, err := respond.ReadJSON(v.w, v.r, limit)
	if err == nil && schema.Unmarshal(raw, body) != nil {
		return fault.New(fault.Invalid, "the body must be JSON, as in %s", example)
	}
	return err
}

func (v *visit) answer(body any) error { return respond.JSON(v.w, http.StatusOK, body) }
