package modeltest

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
)

// Send has req answered with [Hello] by a provider with the given fields, and returns the server that saw it.
func (d Dialect) Send(t testing.TB, fields map[string]any, req model.Request) *Server {
	t.Helper()
	s := &Server{Response: d.Write(Hello, false)}
	Ask(t, d.Define(t, s.Client(), fields), req, false)
	return s
}

// WantSent checks the JSON at a gjson path of the last request. An empty want is for nothing there.
func (s *Server) WantSent(t testing.TB, path, want string) {
	t.Helper()
	if got := gjson.GetBytes(s.Body, path).Raw; got != want && !SameJSON(got, want) {
		t.Errorf("%s of %s\n got %s\nwant %s", path, s.Request.URL.Path, got, want)
	}
}

// RefusingFirst returns a client that gives the first request refusal, and passes the rest to s.
func (s *Server) RefusingFirst(refusal Response) *http.Client {
	var refused bool
	return Transport(func(r *http.Request) (*http.Response, error) {
		if refused {
			return s.Client().Transport.RoundTrip(r)
		}
		refused = true
		_, err := io.Copy(io.Discard, r.Body)
		return refusal.with(strings.NewReader(refusal.Body)), err
	}).Client()
}

// WantProblems checks that each definition has a problem that mentions its key.
func (d Dialect) WantProblems(t testing.TB, definitions map[string]map[string]any) {
	t.Helper()
	for words, fields := range definitions {
		if _, problems := d.Parse(nil, fields); !strings.Contains(fmt.Sprint(problems), words) {
			t.Errorf("%v has the problems %v, want one with %q", fields, problems, words)
		}
	}
}

// Objected returns the settings that a model objects to in req, with a ? after each harmless one.
func (d Dialect) Objected(t testing.TB, fields map[string]any, req model.Request) string {
	t.Helper()
	var names []string
	for _, o := range d.Define(t, nil, fields).Objections(req) {
		names = append(names, string(o.Setting)+map[bool]string{true: "?"}[o.Harmless])
	}
	return strings.Join(names, " ")
}
