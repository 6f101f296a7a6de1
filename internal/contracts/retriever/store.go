package retriever

import (
	"context"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/service"
	"beadle/internal/ground/index"
)

// Store is the definition of a collection that another system keeps.
type Store interface {
	// Layout is known once the definition has been checked.
	Layout() Layout
	// Find is [Retriever.Retrieve]. It puts all of the search's rules into its query, or fails.
	Find(context.Context, *Search) ([]Passage, error)
	// Test says what the store is, and changes nothing in it. The search is made afterwards, by the caller.
	Test(context.Context, *Search) (connection.Finding, error)
}

// Writer is a [Store] that documents can be added to.
type Writer interface {
	// HasVectors reports whether chunks need vectors.
	HasVectors() bool
	// Readers returns who may read a document, or [fs.ErrNotExist].
	Readers(ctx context.Context, access *connection.Access, name string) ([]string, error)
	// Put returns once the document is searchable. Doing it again with the same digest leaves one copy, however far
	// the last attempt got. Unless told to replace, it returns [fs.ErrExist] for a name that holds another.
	Put(ctx context.Context, access *connection.Access, doc index.Document, digest string, replace bool) error
	Delete(ctx context.Context, access *connection.Access, name string) error
}

// ErrUnmade is wrapped by a [Writer]'s error for a collection that its first document would create.
var ErrUnmade = errors.New("does not exist")

// Search is one query of a [Store].
type Search struct {
	Query
	Layout Layout
	// Rules are the query's filter, in the store's own fields.
	Rules  []Rule
	Access *connection.Access
	// User is the end user, if there is one.
	User string
}

// In asks a store. A filter that nothing can pass costs no request.
func (s Search) In(ctx context.Context, store Store) (_ []Passage, err error) {
	s.Layout = store.Layout()
	if s.Rules, err = s.Layout.rules(s.Filter); errors.Is(err, errNothing) || strings.TrimSpace(s.Text) == "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return store.Find(ctx, &s)
}

// maxWords keeps a query within the clauses that search engines allow.
const maxWords = 256

// Words is what to look for by keyword.
func (q Query) Words() string {
	words := strings.Fields(q.Text + " " + q.Related)
	return strings.Join(words[:min(len(words), maxWords)], " ")
}

// Paged reads a store's pages until it has most hits. Fetch is given each token, as by [service.Pages].
func Paged(ctx context.Context, most int, fetch func(token string) (page []Hit, next string, err error)) (hits []Hit, err error) {
	err = service.Pages(ctx, func(token string) (string, error) {
		page, next, err := fetch(token)
		if hits = append(hits, page...); len(hits) >= most {
			next = ""
		}
		return next, err
	})
	return hits, err
}

// Unrestricted is a test's warning for a field of access lists that no record has, as when its name is misspelt.
func Unrestricted(acl Field) string {
	return "No record has an access list in " + string(acl) + ", so searches are refused, or everyone could read everything. " +
		"Check its spelling and that the account may see it, or take fields.acl out."
}

// Near gives a passage its cosine, as its score too.
func (p *Passage) Near(cosine float64) { p.Score, p.Similarity = cosine, cosine }

// Hit is a passage as a store gives it.
type Hit struct {
	// Passage has what is known apart from the record. Its score is the store's own, and a higher one is better.
	Passage
	// Record holds the fields that the layout names, and the metadata.
	Record gjson.Result
}
