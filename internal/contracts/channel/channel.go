// Package channel is the contract for the services on which agents meet customers. An adapter knows one service's
// wire. Threads, repeats, order, retries and takeovers are dealt with once, in work/conversation.
package channel

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/pace"
)

// Kind is the name of the kind of definition that this package serves.
const Kind = "channel"

// Channel is what every type of channel has.
type Channel interface {
	Settings() *Common
}

// Sender is a channel whose messages are pushed to a service. The customers of any other fetch theirs.
type Sender interface {
	Channel
	// Test reaches the service and says what answered. It sends no message.
	Test(context.Context, *Access) (string, error)
	// Address reads a destination as a definition or a model writes it.
	Address(to string) (Place, error)
	// Split puts a letter of Markdown into the service's own format, as parts that each fit one message.
	// It must give the same parts each time.
	Split(Letter) []Letter
	// Send sends one part. Any error but a [Refusal] is tried again.
	Send(context.Context, *Access, Letter) error
	// Rates are the service's limits on sending: to one place, and in all.
	Rates() (each, all pace.Rate)
}

// Receiver is a channel whose service posts its events.
type Receiver interface {
	Channel
	// MaxEvent bounds the body of an event.
	MaxEvent() int64
	// Receive checks that the service sent a request, and reads it. It calls no service, so that the answer is quick.
	Receive(ctx context.Context, a *Access, r *http.Request, body []byte) (Event, error)
}

// Gated is a [Receiver] that knows its service by the header alone, and so reads no stranger's body.
type Gated interface {
	Admit(context.Context, *Access, *http.Request) error
}

// Poller is a channel that may fetch its messages.
type Poller interface {
	Channel
	Polls() bool
	// Poll passes events to take until ctx ends or something fails. It tells the service that it has one only
	// after take has returned nil.
	Poll(ctx context.Context, a *Access, take func(Event) error) error
}

// Fetcher is a channel whose messages refer to their files.
type Fetcher interface {
	// Fetch returns the file that a [File.Ref] names.
	Fetch(ctx context.Context, a *Access, ref string) ([]byte, error)
}

// Event is what a service has to tell.
type Event struct {
	Messages []Message
	// Troubles are for the project's error log.
	Troubles []string
	Decision *Decision
	// Answer is the body that the service expects in return.
	Answer string
}

// Message is one from a customer.
type Message struct {
	// ID is the same on every repeat, and unique within the channel.
	ID string
	// Conversation names the thread within the channel. Two users never share one.
	Conversation string
	// User is the end user's id.
	User   string
	Groups []string
	// Variables, if any, are the run's in place of the channel's of the same name.
	Variables map[string]json.RawMessage
	From      Place
	Sent      time.Time
	Text      string
	Files     []File
	// Source, if set, stands for the user in limits, since the user could be someone new at will.
	Source string
	// Outside says that the text may be a third party's, as forwarded mail is.
	Outside bool
	// Overheard says that others read along, who must not learn what only the user may.
	Overheard bool
}

// Place is where messages go. The ids of stored threads are made of its fields.
type Place struct {
	To string `json:"to,omitempty"`
	// Name is what the customer calls themselves.
	Name string `json:"name,omitempty"`
	// Thread and Last are the service's ids for the conversation's first and latest messages.
	Thread  string `json:"thread,omitempty"`
	Last    string `json:"last,omitempty"`
	Subject string `json:"subject,omitempty"`
}

// File is an attachment, either way.
type File struct {
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
	Size int    `json:"size,omitzero"`
	// Spoken marks a voice message.
	Spoken bool `json:"spoken,omitzero"`
	// Ref is how a [Fetcher] finds it, and Stored is where Beadle has it.
	Ref    string     `json:"ref,omitempty"`
	Stored run.Stored `json:"stored,omitzero"`
	Data   []byte     `json:"-"`
}

// MaxFiles bounds the files of one message together, in bytes.
const MaxFiles = 25 << 20

// Letter is a message to send.
type Letter struct {
	// ID is the same on every attempt.
	ID string
	To Place
	// Subject is set on a letter that is not a reply.
	Subject string
	Text    string
	Files   []File
	// Heard returns when the customer last wrote, or zero.
	Heard func() (time.Time, error)
}

// Parts is [Sender.Split] for a service that takes the given texts, and then each file, as a message of its own.
func (l Letter) Parts(texts []string) (parts []Letter) {
	part := l
	part.Files = nil
	for _, part.Text = range texts {
		parts = append(parts, part)
	}
	part.Text = ""
	for i := range l.Files {
		part.Files = l.Files[i : i+1]
		parts = append(parts, part)
	}
	return parts
}
