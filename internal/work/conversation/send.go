package conversation

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"beadle/internal/contracts/channel"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/definition"
)

// A tool sends a message by having its step stored with one: step.With(change). So it is queued exactly once, whatever
// crashes, and then delivered as any reply is. A failure to deliver it goes to the error log. These functions
// decide nothing: the tool's call must have been approved, and must not be a simulated one.

// Post is a message from a tool.
type Post struct {
	// Text is Markdown. Subject is for an email that is not a reply.
	Subject, Text string
	// Files have their Stored set.
	Files []channel.File
}

// Reply returns the change that sends a post to the customer of the run's thread.
func (s *Service) Reply(scope run.Scope, p Post) (db.Change, error) {
	req := scope.Request()
	to := channelOf(scope)
	if to == nil {
		return nil, errors.New("this run did not come from a channel, so it has no customer to write to")
	}
	m := message{content: content{Text: p.Text, Files: p.Files}}
	m.Project, m.Thread, m.Author, m.Run = req.Project, req.Thread, Agent, scope.RunID()
	return func(ctx context.Context, tx db.Tx) error { return s.reply(ctx, tx, scope.Engine(), to, m) }, p.check()
}

// Send returns the change that sends a post to an address on a channel, such as #orders or a mailbox.
// The channel must be a [channel.Sender], whose Address method can check a destination ahead of time.
func (s *Service) Send(scope run.Scope, on definition.Ref, to string, p Post) (db.Change, error) {
	def, sender, err := definition.Resolve[channel.Sender](scope.Catalog(), on)
	if err != nil {
		return nil, err
	}
	address, err := sender.Address(to)
	if err != nil {
		return nil, err
	}
	return s.post(scope, def, address, message{content: content{Subject: p.Subject, Text: p.Text, Files: p.Files}}), p.check()
}

func (s *Service) post(scope run.Scope, on *definition.Definition, address channel.Place, m message) db.Change {
	e, name, to := scope.Engine(), on.Name, place{address, on.Type()}
	m.Project, m.Thread = scope.Request().Project, to.thread(name)
	m.Author, m.Run, m.Status = Agent, scope.RunID(), queued
	return func(ctx context.Context, tx db.Tx) error {
		m.Created = db.Now()
		return s.open(ctx, tx, e, query.OpenConversationParams{Channel: name, Place: e.Secrets.SealJSON(m.key().label(), to)}, &m, nil)
	}
}

// MaxText bounds the text of a message from a customer, a tool or staff, in bytes.
const MaxText = 256 << 10

func (p Post) check() error {
	size := 0
	for _, f := range p.Files {
		size += f.Size
	}
	switch {
	case strings.TrimSpace(p.Text) == "" && p.Files == nil:
		return errors.New("the message is empty")
	case len(p.Text) > MaxText:
		return fmt.Errorf("the message has %d bytes, and the limit is %d; shorten it", len(p.Text), MaxText)
	case size > channel.MaxFiles:
		return channel.ErrTooLarge
	}
	return nil
}

// channelOf returns the channel that a run came from, or nil.
func channelOf(scope run.Scope) channel.Channel {
	if def := scope.Catalog().Lookup(ref(scope.Request().Channel)); def != nil {
		return def.Spec.(channel.Channel)
	}
	return nil
}
