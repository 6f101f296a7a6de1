package apptest

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Service stands in for the service behind a channel. It proves only our reading of that service's API.
type Service struct {
	// Type is the channel's type, and Fields are its lines of YAML that lead here.
	Type, Fields string
	// Limit is the most characters that it takes in a message, and MaxEvent the size of an event that is too large.
	Limit, MaxEvent int
	// Bold is how it has that word in bold.
	Bold string

	t     testing.TB
	event func(Incoming) (http.Header, string)
	user  func(person int) string
	sent  record[Sent]
	files sync.Map // by id
	gate  atomic.Pointer[Gate]
	// answers holds the statuses for the next messages, in place of taking them.
	answers chan int
}

// ServiceKey is every credential of a [Service], as the secret SERVICE_KEY.
const ServiceKey = "stand-in-key-0123456789-abcdefghij"

const serviceKey = `"{{secrets.SERVICE_KEY}}"`

// Incoming is a customer's message.
type Incoming struct {
	ID, Person int
	Text       string
	// File is a text to attach, as note.txt.
	File string
	Age  time.Duration
	// InGroup has it mention the bot where others read along, on Slack or Telegram.
	InGroup bool
	// Forged has it come with the wrong credential.
	Forged bool
}

func (in Incoming) key() string {
	if in.Forged {
		return "another-key"
	}
	return ServiceKey
}

func (in Incoming) time() time.Time { return time.Now().Add(-in.Age) }

// Sent is a message that a service has taken.
type Sent struct {
	To, Text string
	// File is the name of its attachment, and Data what that holds.
	File, Data string
	// Raw is all of it, in the service's format.
	Raw string
	At  time.Time
}

func newService(t testing.TB, kind string) *Service {
	return &Service{Type: kind, t: t, answers: make(chan int, 100)}
}

// Channel defines a channel of the service's type, named after that. Lines that are appended become its fields.
func (s *Service) Channel(target string) string {
	yaml := fmt.Sprintf("kind: channel\nname: %s\ntype: %[1]s\n%s", s.Type, s.Fields)
	if target != "" {
		yaml += "target: " + target + "\n"
	}
	return yaml
}

// Event returns a client that sends the event for a message, as the service would, and its call and body.
func (s *Service) Event(c *Client, in Incoming) (sender *Client, call, body string) {
	header, body := s.event(in)
	sender = c.With("Authorization", "")
	for name := range header {
		sender = sender.With(name, header.Get(name))
	}
	return sender, "POST /channels/default/" + s.Type, body
}

// Post tells a server of a message.
func (s *Service) Post(c *Client, in Incoming) Response {
	s.t.Helper()
	sender, call, body := s.Event(c, in)
	return sender.Do(call, body)
}

// User is the end user that a person becomes.
func (s *Service) User(person int) string { return s.user(person) }

// Sent returns the messages that it has taken.
func (s *Service) Sent() []Sent { return s.sent.all() }

// Await returns the nth message that it takes, from 1.
func (s *Service) Await(n int) Sent {
	s.t.Helper()
	s.sent.await(s.t, fmt.Sprintf("message %d to reach %s", n, s.Type), func(all []Sent) bool { return len(all) >= n })
	return s.Sent()[n-1]
}

// Texts lists the texts that it has taken.
func (s *Service) Texts() (texts []string) {
	for _, m := range s.Sent() {
		texts = append(texts, m.Text)
	}
	return slices.Clip(texts)
}

// Answer has the next messages turned away, in the service's own words for these statuses: 429, 500 or 400. A 200 takes one.
func (s *Service) Answer(statuses ...int) {
	for _, status := range statuses {
		s.answers <- status
	}
}

// Hold puts a new gate in front of the messages to come.
func (s *Service) Hold() *Gate {
	gate := NewGate(s.t)
	s.gate.Store(gate)
	return gate
}

// take returns the status for a message, having recorded it if that is 200.
func (s *Service) take(m Sent) int {
	select {
	case status := <-s.answers:
		if status != http.StatusOK {
			return status
		}
	default:
	}
	if s.Limit > 0 && len([]rune(m.Text)) > s.Limit {
		return http.StatusBadRequest
	}
	m.At = time.Now()
	s.sent.add(m)
	return http.StatusOK
}

// keep stores a file for the server to fetch, and returns its id.
func (s *Service) keep(in Incoming) string {
	id := fmt.Sprint("file", in.ID)
	s.files.Store(id, in.File)
	return id
}

func (s *Service) file(id string) string {
	data, _ := s.files.Load(id)
	text, _ := data.(string)
	return text
}
