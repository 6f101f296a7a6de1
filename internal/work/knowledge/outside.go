package knowledge

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync/atomic"
	"time"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/database"
	"beadle/internal/contracts/retriever"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/work/grant"
)

// Outside is embedded in the definition of a base that another system keeps, whose Check calls [Outside.Define].
type Outside struct {
	Description string   `json:"description,omitempty" form:"common,text" doc:"What it holds. An agent's model is told this."`
	Trusted     bool     `json:"trusted,omitempty" form:"common" doc:"Its passages are your own data, not outside content."`
	Search      Settings `json:"search,omitzero" doc:"The defaults for each search."`

	common Spec
	layout retriever.Layout
}

// Embeds is embedded beside it, if Beadle may have to embed the question.
type Embeds struct {
	Embedding *definition.Ref `json:"embedding,omitempty" kinds:"model" form:"common" doc:"The model that made the store's vectors. By default, the project's, or else the built-in one."`
}

// Common implements [Defined].
func (o *Outside) Common() *Spec { return &o.common }

// Layout implements [retriever.Store].
func (o *Outside) Layout() retriever.Layout { return o.layout }

// Define checks what all stores share. More holds the settings that this one has in common with Beadle's own.
func (o *Outside) Define(c *definition.Check, store retriever.Store, layout retriever.Layout, more Spec) {
	more.Description, more.Trusted, more.Search, more.library, more.external = o.Description, o.Trusted, o.Search, o.common.library, store
	more.listsSeen = new(atomic.Int64)
	o.common, o.layout = more, layout
	o.common.Check(c)
	if o.Search.Tags != nil && layout.Tags == "" {
		c.At("search", "tags").Errorf("needs fields.tags, to say where the store keeps them")
	}
	if o.Search.Documents != nil && layout.Document == "" {
		c.At("search", "documents").Errorf("needs fields.document, to say where the store keeps their names")
	}
}

// Own refuses a base whose documents are not in Beadle.
func (b Base) Own() error {
	if b.external == nil {
		return nil
	}
	return fault.New(fault.Invalid, "the documents of %s are in an outside store, of type %s; search it here, and manage them there", b.Name, b.def.Type())
}

// searchTime bounds one query of an outside store, with its retries.
const searchTime = time.Minute

// reach calls work with the base's secrets, of which its error holds none.
func (b Base) reach(ctx context.Context, limit time.Duration, work func(context.Context, *connection.Access) error) error {
	access := b.access()
	err := database.Within(ctx, limit, func(ctx context.Context) error { return work(ctx, access) })
	switch {
	case err == nil, errors.Is(err, fs.ErrExist), errors.Is(err, run.ErrPaused), errors.Is(err, grant.ErrNeeded), errors.Is(err, retriever.ErrUnmade):
		return err
	case fault.KindOf(err) != fault.Internal:
		return fault.New(fault.KindOf(err), "%s: %w", b.Name, access.Report(err))
	}
	return fault.New(fault.Upstream, "%s: %w", b.Name, access.Report(err))
}

func (b Base) access() *connection.Access {
	return connection.NewAccess(b.library.runs.Secrets, b.catalog, b.def)
}

// reached is the retriever of a base in an outside store.
type reached struct {
	Base
	user string
}

// Retrieve implements [retriever.Retriever].
func (b reached) Retrieve(ctx context.Context, q retriever.Query) (found []retriever.Passage, err error) {
	err = b.reach(ctx, searchTime, func(ctx context.Context, access *connection.Access) error {
		search := retriever.Search{Query: q, Layout: b.external.Layout(), Access: access, User: b.user}
		if found, err = search.In(ctx, b.external); err != nil || len(found) == 0 {
			return err
		}
		return b.checkLists(ctx, &search)
	})
	switch {
	case err == nil:
		return found, nil
	case !errors.Is(err, retriever.ErrUnmade):
		return nil, err
	case FedByFlows(b.catalog, b.def.Ref):
		return nil, nil // which may search it before its sink has stored anything
	}
	return nil, fault.New(fault.Upstream, "%s: %w", b.Name, err)
}

// listsTime is how long a store is believed to still show its access lists.
const listsTime = time.Minute

// checkLists refuses a store in which no record has the field of access lists, since all would pass for open.
func (b reached) checkLists(ctx context.Context, s *retriever.Search) error {
	if !s.Layout.Lax || s.Layout.ACL == "" || time.Since(time.Unix(b.listsSeen.Load(), 0)) < listsTime {
		return nil
	}
	finding, err := b.external.Test(ctx, s)
	if err != nil {
		return err
	} else if warning := retriever.Unrestricted(s.Layout.ACL); slices.Contains(finding.Warnings, warning) {
		return errors.New(warning)
	}
	b.listsSeen.Store(time.Now().Unix())
	return nil
}

// Test reaches an outside store, and tries a search as a user.
func (b Base) Test(ctx context.Context, user string) (finding connection.Finding, err error) {
	if b.external == nil {
		return finding, fault.New(fault.Invalid, "%s is kept by Beadle itself, so there is nothing to reach", b.Name)
	}
	x := b.newSearch("test", Settings{}, &run.Request{}, nil)
	q, err := x.query(nil, nil)
	if err != nil {
		return finding, err
	}
	q.Text, q.Embed, q.TopK, q.Filter, q.MinSimilarity = x.question, x.embed, 1, retriever.Filter{}, nil
	err = b.reach(ctx, searchTime, func(ctx context.Context, access *connection.Access) (err error) {
		probe := retriever.Search{Query: q, Layout: b.external.Layout(), Access: access, User: user}
		if finding, err = b.external.Test(ctx, &probe); err == nil {
			_, err = probe.In(ctx, b.external)
		}
		return err
	})
	if errors.Is(err, retriever.ErrUnmade) || errors.Is(err, grant.ErrNeeded) {
		finding.Warnings, err = append(finding.Warnings, fmt.Sprintf("No search was tried: %v.", err)), nil
	}
	return finding, err
}

// Personal is a store to which each end user signs in, and which shows each only what they may read.
type Personal interface {
	// Account returns a user's grant, whose resource starts with [GrantName].
	Account(ctx context.Context, access *connection.Access, user string) (*grant.Access, error)
}

// GrantName is what a base's grants go by.
func GrantName(base string) string { return KindName + ":" + base }

// Account returns a user's grant for a [Personal] store.
func (b Base) Account(ctx context.Context, user string) (account *grant.Access, err error) {
	store, personal := b.external.(Personal)
	if !personal {
		return nil, fault.New(fault.Invalid, "nobody signs in to %s", b.Name)
	}
	err = b.reach(ctx, searchTime, func(ctx context.Context, access *connection.Access) error {
		account, err = store.Account(ctx, access, user)
		return err
	})
	return account, err
}
