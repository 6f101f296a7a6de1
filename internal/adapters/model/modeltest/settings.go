package modeltest

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
)

// Objects checks the settings to which the provider with the given fields objects in req. A
// harmless objection is written with a question mark after its setting.
func (d Dialect) Objects(t *testing.T, fields map[string]any, req model.Request, want ...string) {
	t.Helper()
	var got []string
	for _, o := range d.Define(t, nil, fields).Objections(req) {
		if o.Harmless {
			o.Setting += "?"
		}
		got = append(got, string(o.Setting))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%v objects to %v, want %v", fields, got, want)
	}
}

// Sends has the provider with the given fields ask for req, and returns the server that answered.
// The request must be one that the dialect accepts.
func (d Dialect) Sends(t *testing.T, fields map[string]any, req model.Request) *Server {
	t.Helper()
	if req.Messages == nil {
		req.Messages = []model.Message{Question}
	}
	s := &Server{Response: d.Write(Hello, false)}
	Ask(t, d.Define(t, s.Client(), fields), req, false)
	d.Read(t, s.Request, s.Body)
	return s
}

// Holds checks the JSON at a path of the last request. An empty want means that there is none.
func (s *Server) Holds(t *testing.T, path, want string) {
	t.Helper()
	if got := gjson.GetBytes(s.Body, path).Raw; got != want && !SameJSON(got, want) {
		t.Errorf("%s\n got %s\nwant %s", path, got, want)
	}
}

// Fails returns the error of a request that is answered with body.
func (d Dialect) Fails(t *testing.T, body string) error {
	t.Helper()
	_, err := trial{T: t, Dialect: d}.attempt(Response{Body: body})
	return err
}
