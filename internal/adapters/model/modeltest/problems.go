package modeltest

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

// RefusingFirst returns a client that gives the first request refusal, and passes the rest to s.
func (s *Server) RefusingFirst(refusal Response) *http.Client {
	var refused bool
	return Transport(func(r *http.Request) (*http.Response, error) {
		if refused {
			return s.Client().Do(r)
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
