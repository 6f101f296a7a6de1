package apptest

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"
)

// Event is one server-sent event.
type Event struct {
	ID                string `json:"-"`
	Type, Text, Error string
	Step              Step
	Run               Run
}

// Stream reads server-sent events as they come.
type Stream struct {
	t     testing.TB
	body  io.Closer
	lines *bufio.Reader
	seen  Events
}

func (c *Client) stream(call string, body any) *Stream {
	c.t.Helper()
	resp, err := c.open(call, body) //nolint:bodyclose // at the end event, or else with the test
	check(c.t, err)
	if !strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream") {
		text, _ := io.ReadAll(resp.Body)
		c.t.Fatalf("%s answered %d, and not with events: %s", call, resp.StatusCode, text)
	}
	return &Stream{t: c.t, body: resp.Body, lines: bufio.NewReader(resp.Body)}
}

// Close hangs up.
func (s *Stream) Close() { _ = s.body.Close() }

// next returns the next event, or else reports a comment.
func (s *Stream) next() (e Event, comment bool) {
	s.t.Helper()
	for {
		line, err := s.lines.ReadString('\n')
		if err != nil {
			s.t.Fatalf("the stream stopped (%v) after %v, of which the last is %+v", err, s.seen.Types(), s.seen[max(0, len(s.seen)-1):])
		}
		switch field, value, _ := strings.Cut(line, ":"); field {
		case "":
			return Event{}, true
		case "id":
			e.ID = strings.TrimSpace(value)
		case "data":
			check(s.t, json.Unmarshal([]byte(value), &e))
			s.seen = append(s.seen, e)
			return e, false
		}
	}
}

// Until reads up to the first event that matches, and returns it.
func (s *Stream) Until(matches func(Event) bool) Event {
	s.t.Helper()
	for {
		if e, comment := s.next(); !comment && matches(e) {
			return e
		}
	}
}

// Next reads up to the next event of a type, and returns it.
func (s *Stream) Next(eventType string) Event {
	s.t.Helper()
	return s.Until(func(e Event) bool { return e.Type == eventType })
}

// AwaitStep reads until the step at a path has been announced, and so is on disk.
func (s *Stream) AwaitStep(path string) {
	s.t.Helper()
	s.Until(func(e Event) bool { return e.Step.Path == path })
}

// AwaitKeepAlive reads up to the next comment.
func (s *Stream) AwaitKeepAlive() {
	s.t.Helper()
	for comment := false; !comment; {
		_, comment = s.next()
	}
}

// Rest reads up to the end event, and returns all events of the stream, from its first.
func (s *Stream) Rest() Events {
	s.t.Helper()
	defer s.Close()
	s.Next("end")
	_, _ = io.Copy(io.Discard, s.lines) // keeps the connection for the next call
	return s.seen
}

// Events is a stream that has been read.
type Events []Event

// Run returns the run in the last event.
func (es Events) Run() Run { return es[len(es)-1].Run }

// Types lists the type of each event.
func (es Events) Types() (types []string) {
	for _, e := range es {
		types = append(types, e.Type)
	}
	return types
}

// Steps lists the steps between the start and the end.
func (es Events) Steps() (steps []Step) {
	for _, e := range es {
		if e.Type == "step" {
			steps = append(steps, e.Step)
		}
	}
	return steps
}

// Text returns what a client would show: all text, less what a reset withdrew.
func (es Events) Text() string {
	var text []byte
	stored := 0
	for _, e := range es {
		if text = append(text, e.Text...); e.Type == "reset" {
			text = text[:stored]
		} else if e.ID != "" {
			stored = len(text)
		}
	}
	return string(text)
}
