package conversation

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"beadle/internal/contracts/channel"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
)

// The authors of messages. A notice is Beadle's own.
const (
	Customer = "customer"
	Agent    = "agent"
	Staff    = "staff"
	Notice   = "notice"
)

// The statuses of a message.
const (
	queued = "queued"
	done   = "done"
	kept   = "kept" // not answered, or not sent, because staff had the conversation or it came too late
	failed = "failed"
)

// content is what is sealed of a message.
type content struct {
	Text  string         `json:"text,omitempty"`
	Files []channel.File `json:"files,omitempty"`
	// By is the member who wrote it.
	By string `json:"by,omitempty"`
	// Error says why it has not gone through.
	Error string `json:"error,omitempty"`

	// From a customer:
	Groups    []string                   `json:"groups,omitempty"`
	Variables map[string]json.RawMessage `json:"variables,omitempty"`
	Outside   bool                       `json:"outside,omitzero"`
	Overheard bool                       `json:"overheard,omitzero"`
	// Excess says that its files were dropped as it came.
	Excess bool `json:"excess,omitzero"`

	// To an address:
	Subject string `json:"subject,omitempty"`
	// Approval is the request that it is to show.
	Approval string `json:"approval,omitempty"`
}

// place is where a conversation's messages go.
type place struct {
	channel.Place
	// Type was its channel's. On another service, the same address is someone else's.
	Type string `json:"type"`
}

// thread is that of the messages which a channel sends there unasked.
func (p place) thread(on string) string { return threadOf(on, "to/"+digest(p)) }

// message is a row with its content.
type message struct {
	query.Message
	content
}

func (m *message) key() key { return key{m.Project, m.Thread} }

// id is unique on the server, and safe in a path or a header.
func (m *message) id() string { return "msg_" + digest(m.Project, m.Thread, m.Seq, m.Created) }

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return hex.EncodeToString(sum[:16])
}

func (k key) label() string { return "conversation/" + k.project + "/" + k.thread }

func (s *Service) opened(rows []query.Message, err error) ([]*message, error) {
	messages := make([]*message, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		m := &message{Message: rows[i]}
		messages[i], err = m, s.runs.Secrets.UnsealJSON(m.key().label(), m.Sealed, &m.content)
	}
	return messages, err
}

// errRepeat is a conflict, by which the engine knows that the run was not stored, and drops its files.
var errRepeat = fault.New(fault.Conflict, "the message has come before")

// store adds a message for which its conversation has made room. It takes the engine, since runs may settle before the service opens.
func (s *Service) store(ctx context.Context, tx db.Tx, e *run.Engine, m *message) error {
	k := m.key()
	added, err := tx.AddMessage(ctx, query.AddMessageParams{
		Project: m.Project, Thread: m.Thread, Seq: m.Seq, Event: m.Event, Author: m.Author, Run: m.Run, Step: m.Step,
		Status: m.Status, Unheard: m.Unheard, Due: m.Due, Sealed: e.Secrets.SealJSON(k.label(), &m.content), Created: m.Created,
	})
	if err == nil && added == 0 {
		err = errRepeat
	} else if err == nil && m.Unheard {
		err = tx.FallBehind(ctx, m.Seq, m.Project, m.Thread)
	}
	work := m.Status == queued
	tx.After(func() { s.changed(k, work) })
	return err
}

// open adds a message to a conversation that may be new, once admit has seen how that stands.
func (s *Service) open(ctx context.Context, tx db.Tx, e *run.Engine, c query.OpenConversationParams, m *message, admit func(query.OpenConversationRow) error) error {
	c.Project, c.Thread, c.Updated = m.Project, m.Thread, db.Now()
	state, err := tx.OpenConversation(ctx, c)
	if m.Seq = state.Seq; err == nil && admit != nil {
		err = admit(state)
	}
	if err != nil {
		return err
	}
	return s.store(ctx, tx, e, m)
}

// reply adds a message for the customer. While staff have the conversation, only theirs are sent.
func (s *Service) reply(ctx context.Context, tx db.Tx, e *run.Engine, to channel.Channel, m message) error {
	room := query.ExtendConversationParams{Project: m.Project, Thread: m.Thread, Updated: db.Now()}
	m.Status, m.Created = done, room.Updated
	if _, sends := to.(channel.Sender); sends {
		m.Status, room.Worker = queued, db.NullText(e.Node())
	}
	state, err := tx.ExtendConversation(ctx, room)
	if db.Missing(err) { // it has been erased
		return nil
	} else if err != nil {
		return err
	}
	if m.Seq = state.Seq; state.HeldBy != "" && m.Author != Staff {
		m.Status = kept
	}
	return s.store(ctx, tx, e, &m)
}

// update stores what has become of a queued message.
func (s *Service) update(ctx context.Context, tx db.Tx, m *message) error {
	k := m.key()
	updated, err := tx.UpdateMessage(ctx, query.UpdateMessageParams{
		Project: m.Project, Thread: m.Thread, Seq: m.Seq,
		Status: m.Status, Run: m.Run, Attempts: m.Attempts, Parts: m.Parts, Sealed: s.runs.Secrets.SealJSON(k.label(), &m.content),
	})
	if err == nil && updated == 0 {
		return errRepeat // another node took this one for dead, and has dealt with it
	}
	return err
}
