package knowledge

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/document"
	"beadle/internal/contracts/retriever"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/index"
	"beadle/internal/ground/schema"
	"beadle/internal/work/chunk"
)

// The statuses of a document. While it is pending, or after it has failed, any earlier version is still found.
const (
	pending = "pending"
	ready   = "ready"
	failed  = "failed"
)

// Document is the state of one document.
type Document struct {
	Name      string    `json:"name"`
	Status    string    `json:"status" enum:"pending,ready,failed"`
	Unchanged bool      `json:"unchanged,omitzero" doc:"The upload was the same as the last, and so was skipped."`
	Progress  int64     `json:"progress" doc:"In percent."`
	Chunks    int64     `json:"chunks" doc:"How many are searchable. For a table, its rows."`
	Size      int64     `json:"size"`
	Source    string    `json:"source,omitempty" doc:"The folder or site that it came from."`
	Error     string    `json:"error,omitempty"`
	Warning   string    `json:"warning,omitempty"`
	Updated   time.Time `json:"updated"`
}

func describe(row query.Document) Document {
	d := Document{
		Name: row.Name, Status: row.Status, Progress: row.Progress, Chunks: row.Chunks, Size: row.Size, Source: row.Source, Updated: db.Time(row.Edit),
	}
	switch d.Status {
	case failed:
		d.Error = string(row.Message)
	case ready:
		d.Progress, d.Warning = 100, string(row.Message)
	}
	return d
}

// content is what is kept of a searchable document. Stored data: add fields, and rename none.
type content struct {
	Labels
	document.Document
	// Columns are a table's. Its text is in its rows.
	Columns []string `json:"columns,omitempty"`
}

func (b Base) content(ctx context.Context, name string) (c content, err error) {
	doc, err := b.library.runs.DB.Read.GetContent(ctx, b.Project, b.Name, name)
	if db.Missing(err) {
		return c, b.lacks(name)
	} else if err == nil {
		err = schema.Unmarshal(doc, &c)
	}
	return c, err
}

func (b Base) lacks(name string) error {
	return fault.New(fault.NotFound, "%s has no document %.200q; list its documents to find the name", b.Name, name)
}

// Get returns a document's state.
func (b Base) Get(ctx context.Context, name string) (Document, error) {
	if b.external != nil {
		_, err := b.readersOutside(ctx, name)
		return Document{Name: name, Status: ready}, err
	}
	row, err := b.document(ctx, name)
	return describe(row), err
}

// Text returns what is searchable of a document, if anything is. A table has rows in place of text.
func (b Base) Text(ctx context.Context, name string) (Labels, string, error) {
	c, err := b.content(ctx, name)
	if fault.KindOf(err) == fault.NotFound {
		return Labels{}, "", nil
	}
	return c.Labels, c.Markdown(), err
}

// Stored returns up to most of the chunks that a document is searched by, after skipping some. A table has rows instead.
func (b Base) Stored(ctx context.Context, name string, skip, most int) ([]chunk.Chunk, error) {
	if _, err := b.document(ctx, name); err != nil {
		return nil, err
	}
	stored, err := b.library.index.Chunks(ctx, b.Base, name, skip, most)
	chunks := make([]chunk.Chunk, len(stored))
	for i, c := range stored {
		chunks[i] = chunk.Chunk{Page: c.Page, Heading: c.Heading, Text: c.Text}
	}
	return chunks, err
}

func (b Base) document(ctx context.Context, name string) (row query.Document, err error) {
	if CheckName(name) != nil {
		return row, b.lacks(name)
	}
	if row, err = b.library.runs.DB.Read.GetDocument(ctx, b.Project, b.Name, name); db.Missing(err) {
		err = b.lacks(name)
	}
	return row, err
}

// List returns up to most documents that come after a name, of one status or of any, whose names hold part.
func (b Base) List(ctx context.Context, status, part, after string, most int) ([]Document, error) {
	if after != "" && CheckName(after) != nil {
		return nil, fault.New(fault.Invalid, "the cursor is not one that a list gave")
	}
	rows, err := b.library.runs.DB.Read.ListDocuments(ctx, query.ListDocumentsParams{
		Project: b.Project, Base: b.Name, Status: status, Part: clean(part), After: after, Most: int64(most),
	})
	all := make([]Document, len(rows))
	for i, row := range rows {
		all[i] = describe(row)
	}
	return all, err
}

// Status is the state of a whole base.
type Status struct {
	Ready      int64     `json:"ready"`
	Pending    int64     `json:"pending"`
	Failed     int64     `json:"failed"`
	Reindexing int64     `json:"reindexing" doc:"Documents that are found by their words alone until they have been embedded again."`
	Chunks     int64     `json:"chunks"`
	Trouble    string    `json:"trouble,omitempty" doc:"Why the work cannot go on just now."`
	Refreshing bool      `json:"refreshing"`
	Refreshed  time.Time `json:"refreshed,omitzero" required:"false" doc:"When the sources were last read."`
	Problems   []string  `json:"problems,omitempty" doc:"What went wrong then."`
	Store      string    `json:"store,omitempty" doc:"The type of the outside store that keeps its documents, which are then not counted."`
	Hears      bool      `json:"hears,omitzero" doc:"It has a speech model, and so can read recordings."`
}

// Status counts the base's documents.
func (b Base) Status(ctx context.Context) (s Status, err error) {
	if b.external != nil {
		return Status{Store: b.def.Type(), Hears: b.hears()}, nil
	}
	read := b.library.runs.DB.Read
	e, err := b.embedder()
	if err != nil {
		return s, err
	}
	base, err := read.GetBase(ctx, b.Project, b.Name)
	if err != nil && !db.Missing(err) {
		return s, err
	}
	if base.Doomed {
		return s, nil
	}
	s.Trouble, s.Refreshing, s.Hears = string(base.Trouble), b.refreshIn(base) == 0, b.hears()
	if len(base.Problems) > 0 {
		s.Problems = strings.Split(string(base.Problems), "\n")
	}
	if base.Refreshed > 0 {
		s.Refreshed = db.Time(base.Refreshed)
	}
	counts, err := read.CountDocuments(ctx, b.Project, b.Name)
	byStatus := map[string]int64{}
	for _, count := range counts {
		byStatus[count.Status] += count.Documents
		s.Chunks += count.Chunks
		if count.Recipe != "" && count.Recipe != e.recipe() {
			s.Reindexing += count.Documents
		}
	}
	s.Ready, s.Pending, s.Failed = byStatus[ready], byStatus[pending], byStatus[failed]
	return s, err
}

// errMoved says that a document was replaced or deleted while it was being worked on.
var errMoved = errors.New("the document has changed")

func fenced(changed int64, err error) error {
	if err == nil && changed == 0 {
		return errMoved
	}
	return err
}

// Delete removes a document. No search that begins afterwards finds it.
func (b Base) Delete(ctx context.Context, name string) error {
	if _, err := b.Get(ctx, name); err != nil {
		return err
	} else if b.external != nil {
		return b.write(ctx, func(ctx context.Context, w retriever.Writer, access *connection.Access) error {
			return w.Delete(ctx, access, name)
		})
	}
	return b.library.delete(ctx, b.Base, name)
}

func (l *Library) delete(ctx context.Context, b index.Base, name string) error {
	for {
		rows, err := l.runs.DB.Read.ListRowDigests(ctx, b.Project, b.Name, name)
		if err != nil {
			return err
		}
		ids := idsOf(rows)
		err = l.index.Write(ctx, b, nil, append(rowKeys(name, ids), name), func(ctx context.Context, tx db.Tx) error {
			if err := deleteDocument(ctx, tx, b, name); err != nil {
				return err
			}
			if err := deleteRows(ctx, tx, b, name, ids); err != nil {
				return err
			}
			more, err := tx.HasRows(ctx, b.Project, b.Name, name)
			if more { // written since they were listed
				return errMoved
			}
			return err
		})
		if !errors.Is(err, errMoved) {
			l.announce()
			return err
		}
	}
}

func deleteDocument(ctx context.Context, tx db.Tx, b index.Base, name string) error {
	_, err := tx.DeleteDocument(ctx, b.Project, b.Name, name)
	return cmp.Or(err, tx.DeleteUpload(ctx, b.Project, b.Name, name), tx.DeleteContent(ctx, b.Project, b.Name, name))
}

// Erase deletes the documents that an end user's runs have stored.
func (l *Library) Erase(ctx context.Context, project, user string) error {
	rows, err := l.runs.DB.Read.ListDocumentsOfUser(ctx, project, user)
	for i := 0; err == nil && i < len(rows); i++ {
		err = l.delete(ctx, index.Base{Project: project, Name: rows[i].Base}, rows[i].Name)
	}
	return err
}
