package conversation

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"beadle/internal/contracts/channel"
	"beadle/internal/ground/audit"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/ground/secret"
	"beadle/internal/ground/template"
	"beadle/internal/work/answer"
	"beadle/internal/work/history"
)

// Conversation is a conversation as staff see it.
type Conversation struct {
	Thread   string    `json:"thread"`
	Channel  string    `json:"channel"`
	User     string    `json:"user" doc:"The end user's id."`
	Name     string    `json:"name,omitempty" doc:"What the customer calls themselves. Nobody has checked it."`
	HeldBy   string    `json:"held_by,omitempty" doc:"Who has taken it over from the agent."`
	Messages int64     `json:"messages"`
	Updated  time.Time `json:"updated"`

	// withheld says that its content is shown only to those who take it over, which is audited.
	withheld bool
}

// Cursor is where a list goes on after the conversation.
func (c Conversation) Cursor() string {
	return strconv.FormatInt(c.Updated.UnixMicro(), 10) + "-" + c.Thread
}

func (s *Service) describe(row query.Conversation) (Conversation, error) {
	c := Conversation{
		Thread: row.Thread, Channel: row.Channel, User: row.EndUser, HeldBy: row.HeldBy, Messages: row.Seq, Updated: db.Time(row.Updated),
		withheld: row.Veiled && row.HeldBy == "",
	}
	var place channel.Place
	err := s.runs.Secrets.UnsealJSON(key{row.Project, row.Thread}.label(), row.Place, &place)
	if !c.withheld {
		c.Name = place.Name
	}
	return c, err
}

// Filter chooses conversations. Its zero fields choose all.
type Filter struct {
	Channel string
	Held    bool
	Cursor  string
}

// List returns up to most of a project's conversations, latest activity first.
func (s *Service) List(ctx context.Context, project string, f Filter, most int) ([]Conversation, error) {
	page := query.ListConversationsParams{Project: project, Channel: f.Channel, Held: f.Held, Updated: math.MaxInt64, Most: int64(most)}
	updated, thread, _ := strings.Cut(f.Cursor, "-")
	err := errors.Join(id.Check("channel", f.Channel), id.Check("cursor", thread))
	if err != nil {
		return nil, err
	} else if page.Thread = thread; f.Cursor != "" {
		if page.Updated, err = strconv.ParseInt(updated, 10, 64); err != nil {
			return nil, fault.New(fault.Invalid, "cursor must be the next of the page before")
		}
	}
	rows, err := s.runs.DB.Read.ListConversations(ctx, page)
	all := make([]Conversation, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		all[i], err = s.describe(rows[i])
	}
	return all, err
}

// Get returns a thread's conversation.
func (s *Service) Get(ctx context.Context, project, thread string) (Conversation, error) {
	if err := id.Check("thread", thread); err != nil {
		return Conversation{}, err
	}
	row, err := s.runs.DB.Read.GetConversation(ctx, project, thread)
	if db.Missing(err) || err == nil && row.EndUser == "" {
		err = fault.New(fault.NotFound, "thread %q is not a conversation on a channel; list the conversations to find it", thread)
	}
	if err != nil {
		return Conversation{}, err
	}
	return s.describe(row)
}

// Messages returns the last so many of a conversation's messages before a place, oldest first.
func (s *Service) Messages(ctx context.Context, project, thread string, before int64, most int) ([]Message, error) {
	c, err := s.Get(ctx, project, thread)
	if err != nil {
		return nil, err
	}
	messages, err := s.messages(ctx, key{project, thread}, 0, before, most)
	for i := range messages {
		if m := &messages[i]; c.withheld {
			m.Text, m.Files, m.Error, m.Withheld = "", nil, "", true
		} else if m.spoken && m.Run != "" {
			// As its trace has it. There is none before it has been heard, or under hide_content.
			said, _ := s.runs.OutputAt(ctx, project, m.Run, history.HeardPath, "")
			m.Text = answer.Paragraphs(m.Text, template.Plain(said))
		}
	}
	return messages, err
}

// Hold has the actor in ctx take a conversation over from its agent, or hand it back.
func (s *Service) Hold(ctx context.Context, project, thread string, held bool) (Conversation, error) {
	_, err := s.Get(ctx, project, thread)
	if err == nil {
		err = s.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return hold(ctx, tx, key{project, thread}, held) })
	}
	if err != nil {
		return Conversation{}, err
	}
	return s.Get(ctx, project, thread)
}

func hold(ctx context.Context, tx db.Tx, k key, held bool) error {
	by, action := "", "conversation.hand_back"
	if held {
		by, action = audit.Actor(ctx), "conversation.take_over"
	}
	if changed, err := tx.HoldConversation(ctx, by, k.project, k.thread); err != nil || changed == 0 {
		return err
	}
	return audit.Record(ctx, tx, k.project, action, k.thread, "")
}

// Write sends a message from the actor in ctx, who takes the conversation over by it.
func (s *Service) Write(ctx context.Context, project, thread, text string) (Conversation, error) {
	c, err := s.Get(ctx, project, thread)
	if err != nil {
		return c, err
	} else if err := (Post{Text: text}).check(); err != nil {
		return c, fault.New(fault.Invalid, "%w", err)
	}
	l, err := s.Line(ctx, project, c.Channel)
	if err != nil {
		return c, err
	}
	m := message{content: content{Text: text, By: audit.Actor(ctx)}}
	m.Project, m.Thread, m.Author, m.Unheard = project, thread, Staff, true
	err = s.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		if err := hold(ctx, tx, m.key(), true); err != nil {
			return err
		}
		return s.reply(ctx, tx, s.runs, l.Channel, m)
	})
	if err != nil {
		return c, err
	}
	return s.Get(ctx, project, thread)
}

// Test reaches the channel's service, and checks that its secrets are set.
func (l Line) Test(ctx context.Context) (found string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	for _, name := range l.def.Secrets {
		if _, err := l.Secrets.Value(ctx, l.Project, name, secret.Use{Unsent: true}); err != nil {
			return "", fault.New(fault.Upstream, "%w", err)
		}
	}
	sender, ok := l.Channel.(channel.Sender)
	if !ok {
		return "it needs no service", nil
	} else if found, err = sender.Test(ctx, l.Access); err != nil {
		return "", fault.New(fault.Upstream, "%s", l.masked(ctx, err))
	}
	return found, nil
}
