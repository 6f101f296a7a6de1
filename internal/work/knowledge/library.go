package knowledge

import (
	"context"
	"sync"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/crew"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/file"
	"beadle/internal/ground/id"
	"beadle/internal/ground/index"
)

// Config is what a [Library] works with.
type Config struct {
	Reader *document.Reader
	// These are for the bases and searches that name no model.
	Embedder model.Embedder
	Reranker model.Reranker
	Net      *egress.Guard
	Folders  file.Allowed
}

// Library is one node's share of the work on all knowledge bases.
type Library struct {
	Config
	runs  *run.Engine
	index *index.Index
	name  string
	ready chan struct{} // closed by Open
	crew  *crew.Crew[index.Base]

	mu   sync.Mutex
	news chan struct{} // closed when any document's status changes
}

// NewLibrary returns a library that does nothing until it is opened.
func NewLibrary(config Config) *Library {
	l := &Library{Config: config, name: id.New("node"), ready: make(chan struct{}), news: make(chan struct{})}
	l.crew = crew.New(l.work)
	return l
}

// Open takes up any work that was left, and from then on follows the definitions.
func (l *Library) Open(ctx context.Context, runs *run.Engine) error {
	l.runs, l.index = runs, index.New(runs.DB)
	close(l.ready)
	runs.Definitions.OnChange(l.follow)
	projects, err := runs.DB.Read.ListProjectsWithKnowledge(ctx)
	for i := 0; err == nil && i < len(projects); i++ {
		var catalog *definition.Catalog
		if catalog, err = runs.Definitions.Catalog(ctx, projects[i]); err == nil {
			l.follow(catalog)
		}
	}
	return err
}

// Close stops the work under way, which another node or the next start takes up.
func (l *Library) Close() { l.crew.Close() }

// announce wakes whoever waits for documents on this node.
func (l *Library) announce() {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.news)
	l.news = make(chan struct{})
}

// Base is a knowledge base, as the definitions had it at one moment.
type Base struct {
	*Spec
	index.Base
	def     *definition.Definition
	catalog *definition.Catalog
}

// Find returns the base that ref names.
func Find(c *definition.Catalog, ref definition.Ref) (Base, error) {
	ref.Kind = KindName
	def, defined, err := definition.Resolve[Defined](c, ref)
	b := Base{nil, index.Base{Project: c.Project, Name: ref.Name}, def, c}
	if err == nil {
		b.Spec = defined.Common()
		<-b.library.ready // a run may resume a moment before the library opens
	}
	return b, err
}

// current returns the base as it is defined now, which is how its documents are kept.
func (l *Library) current(ctx context.Context, key index.Base) (Base, error) {
	catalog, err := l.runs.Definitions.Catalog(ctx, key.Project)
	if err != nil {
		return Base{}, err
	}
	return Find(catalog, definition.Ref{Name: key.Name})
}
