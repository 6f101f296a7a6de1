package knowledge

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"beadle/internal/contracts/document"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
)

// maxName bounds a document's name.
const maxName = 1000

// Upload is a file for a base.
type Upload struct {
	Name string `json:"-"`
	Data []byte `json:"-"`
	// Type is what the sender says it is.
	Type string `json:"type,omitempty"`
	// Text says that Data is the document's text, whatever its name says.
	Text bool `json:"text,omitempty"`
	// Kept says that there is no file: the text that was kept of the document gets these labels.
	Kept bool `json:"kept,omitempty"`
	Labels
	source string
	user   string // whose run stores it
	fresh  bool   // it must not replace another
}

// CheckName refuses a name that a document cannot have.
func CheckName(name string) error {
	if strings.Trim(name, "./") == "" || len(name) > maxName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.New(fault.Invalid, "a document's name is 1 to %d bytes of UTF-8, with no control characters, and more than dots and slashes", maxName)
	}
	return nil
}

func (u Upload) valid() error {
	if err := cmp.Or(CheckName(u.Name), u.check()); err != nil {
		return fault.New(fault.Invalid, "the document %.100q: %w", u.Name, err)
	}
	return nil
}

// Add queues uploads, each in place of any document of its name, and returns their states once they are on
// disk. One that is as it was is left alone. If any is badly named or labelled, none is queued.
func (b Base) Add(ctx context.Context, uploads []Upload) (states []Document, err error) {
	seen := make(map[string]bool, len(uploads))
	for _, u := range uploads {
		if err := u.valid(); err != nil {
			return nil, err
		} else if seen[u.Name] {
			return nil, fault.New(fault.Invalid, "two documents are named %q; rename one", u.Name)
		}
		seen[u.Name] = true
	}
	if b.external != nil {
		return b.putAll(ctx, uploads)
	}
	// What is being deleted must not be taken for an earlier version.
	if row, _ := b.library.runs.DB.Read.GetBase(ctx, b.Project, b.Name); row.Doomed {
		err = b.library.schedule(ctx, b.Base, func(context.Context, db.Tx) error { return nil })
	}
	for len(uploads) > 0 && err == nil {
		// Other writes wait for a transaction, so each is kept short.
		n := 1
		for size := len(uploads[0].Data); n < min(len(uploads), 200) && size < 2<<20; n++ {
			size += len(uploads[n].Data)
		}
		var more []Document
		more, err = b.queue(ctx, uploads[:n])
		states, uploads = append(states, more...), uploads[n:]
	}
	return states, err
}

func (b Base) queue(ctx context.Context, uploads []Upload) ([]Document, error) {
	states, changes := make([]Document, len(uploads)), []db.Change(nil)
	for i, u := range uploads {
		sum := digest(sha256.Sum256(u.Data), u, b.Options, b.Rows)
		old, err := b.library.runs.DB.Read.GetDocument(ctx, b.Project, b.Name, u.Name)
		switch {
		case db.Missing(err):
		case err != nil:
			return nil, err
		case u.source != "" && old.Source == "":
			return nil, fmt.Errorf("%s was left out, because a document of that name was uploaded", u.Name)
		case old.Status != failed && slices.Equal(old.Digest, sum) && old.Source == u.source:
			states[i] = describe(old)
			states[i].Unchanged = true
			continue
		}
		labels, _ := schema.Marshal(u) // which have been checked
		// One that is too large still gets a status, from the reader.
		sealed := b.library.runs.Secrets.Seal(b.label(u.Name), u.Data[:min(len(u.Data), document.MaxBytes+1)])
		changes = append(changes, func(ctx context.Context, tx db.Tx) error {
			if u.fresh { // the base is locked by now
				if other, err := tx.GetDocument(ctx, b.Project, b.Name, u.Name); !db.Missing(err) && !slices.Equal(other.Digest, sum) {
					return cmp.Or(err, fs.ErrExist)
				}
			}
			row, err := tx.QueueDocument(ctx, query.QueueDocumentParams{
				Project: b.Project, Base: b.Name, Name: u.Name, Source: u.source, Edit: db.Now(), Digest: sum, Size: int64(len(u.Data)), EndUser: u.user,
			})
			if states[i] = describe(row); err != nil {
				return err
			}
			return tx.SetUpload(ctx, query.SetUploadParams{Project: b.Project, Base: b.Name, Name: u.Name, Labels: labels, Sealed: sealed})
		})
	}
	if changes == nil {
		return states, nil
	}
	return states, b.library.schedule(ctx, b.Base, changes...)
}

func (b Base) label(name string) string { return "upload/" + b.Project + "/" + b.Name + "/" + name }

// Await waits until the documents that Add returned are searchable or have failed, and updates their states.
// It gives up when the work cannot go on, though that is tried again later.
func (b Base) Await(ctx context.Context, states []Document) error {
	l := b.library
	for i := 0; i < len(states); {
		l.mu.Lock()
		news := l.news
		l.mu.Unlock()
		if states[i].Status == pending {
			row, err := l.runs.DB.Read.GetDocument(ctx, b.Project, b.Name, states[i].Name)
			if db.Missing(err) {
				row, err = query.Document{Name: states[i].Name, Status: failed, Message: []byte("it was deleted meanwhile")}, nil
			}
			if states[i] = describe(row); err != nil {
				return err
			}
		}
		if states[i].Status != pending {
			i++
			continue
		}
		if base, err := l.runs.DB.Read.GetBase(ctx, b.Project, b.Name); err == nil && len(base.Trouble) > 0 {
			return fault.New(fault.Unavailable, "the documents are stored, but cannot be indexed yet: %s", base.Trouble)
		}
		select {
		case <-news:
		case <-time.After(250 * time.Millisecond): // another node may be at work
		case <-ctx.Done():
			return ctx.Err()
		case <-l.crew.Context().Done():
			return fault.New(fault.Unavailable, "the server is stopping; the documents are stored, and are indexed when one is back")
		}
	}
	return nil
}
