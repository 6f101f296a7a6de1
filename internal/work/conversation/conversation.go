// Package conversation joins channels to runs. A conversation is a thread as its customer sees it: a list of
// messages, in which those that are queued are its inbox and its outbox.
package conversation

import (
	"context"
	"sync"

	"beadle/internal/contracts/channel"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/crew"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
)

// Service is one node's share of the conversations.
type Service struct {
	// Public is the server's public address, if it was told one.
	Public string
	Net    *egress.Guard

	people *auth.People
	runs   *run.Engine
	posts  *egress.Burst
	// ctx ends when the node stops.
	ctx  context.Context
	busy sync.WaitGroup // the sweeper and the polls
	// heavy holds a token for each message whose files are in memory.
	heavy chan struct{}

	mu        sync.Mutex
	crew      *crew.Crew[key] // nil until Open
	listeners map[key]*listeners
}

// key names a conversation.
type key struct{ project, thread string }

// Extension has runs' answers delivered, and their requests for approval posted.
func (s *Service) Extension() run.Extension { return run.Extension{Settled: s.settled} }

// Open takes up the queued messages and begins to poll. Until then, messages are only stored.
func (s *Service) Open(runs *run.Engine, people *auth.People) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runs, s.people, s.posts, s.heavy = runs, people, s.Net.Burst(), make(chan struct{}, 8)
	s.crew, s.listeners = crew.New(s.tend), map[key]*listeners{}
	s.ctx = s.crew.Context()
	s.busy.Go(s.sweeper)
	s.busy.Go(s.keepPolling)
}

// Close leaves the queued messages for another node or the next start.
func (s *Service) Close() {
	if s.crew == nil {
		return
	}
	s.crew.Close()
	s.busy.Wait()
	s.posts.Close()
}

// Line is a published channel.
type Line struct {
	*channel.Access
	channel.Channel
	Catalog *definition.Catalog

	def *definition.Definition
	s   *Service
}

// Line returns a channel as it is now. Its error is for strangers, and so does not say what else exists.
func (s *Service) Line(ctx context.Context, project, name string) (Line, error) {
	if id.Check("project", project) == nil {
		catalog, err := s.runs.Definitions.Catalog(ctx, project)
		if err != nil && !db.Missing(err) {
			return Line{}, err
		} else if err == nil {
			if def := catalog.Lookup(ref(name)); def != nil {
				return s.line(catalog, def), nil
			}
		}
	}
	return Line{}, fault.New(fault.NotFound, "there is no channel %.80q in project %.80q", name, project)
}

func (s *Service) line(c *definition.Catalog, def *definition.Definition) Line {
	access := &channel.Access{Project: c.Project, Name: def.Name, Net: s.Net, Posts: s.posts, Secrets: s.runs.Secrets, Reader: s.runs.Reader}
	l := Line{access, def.Spec.(channel.Channel), c, def, s}
	if s.Public != "" {
		l.Address = s.Public + l.Path()
	}
	return l
}

// Path is where the channel is served.
func (l Line) Path() string { return "/channels/" + l.Project + "/" + l.Name }

// Thread returns the id of the thread for one of the channel's conversations.
func (l Line) Thread(conversation string) string { return threadOf(l.Name, conversation) }

// Report enters a failure in the project's error log.
func (l Line) Report(ctx context.Context, runID, message string) {
	l.s.runs.Log.WarnContext(ctx, "a channel has trouble", "project", l.Project, "channel", l.Name, "error", message)
	l.s.runs.Report(ctx, l.Project, ref(l.Name).String(), runID, message)
}

func ref(name string) definition.Ref { return definition.Ref{Kind: channel.Kind, Name: name} }

func threadOf(name, conversation string) string {
	return channel.Kind + "/" + name + "/" + conversation
}
