package knowledge

import (
	"context"
	"errors"
	"strings"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/schema"
	"beadle/internal/work/chunk"
)

const (
	// batchSize is about how many chunks are embedded at once, and stored at once if their documents are small.
	batchSize = 64
	// maxAttempts is how often the process may end while it reads one file.
	maxAttempts = 4
)

// waiting lists the next documents to work on: uploads, or else those indexed by another recipe.
func (b Base) waiting(ctx context.Context, most int64) (e embedder, rows []query.Document, err error) {
	read := b.library.runs.DB.Read
	if e, err = b.embedder(); err == nil {
		rows, err = read.ListPending(ctx, b.Project, b.Name, most)
	}
	if err == nil && len(rows) == 0 {
		rows, err = read.ListStale(ctx, query.ListStaleParams{Project: b.Project, Base: b.Name, Recipe: e.recipe(), Most: most})
	}
	return e, rows, err
}

// intake is one document on its way into the index.
type intake struct {
	query.Document
	content content
	chunks  []chunk.Chunk
	// rows are a table's.
	rows []Row
	// caveat is added to its warnings.
	caveat string
}

// ingest makes some of the documents searchable, and at least one. Its error is not their fault: a
// document that is gets the status failed.
func (b Base) ingest(ctx context.Context, e embedder, waiting []query.Document) error {
	defer b.library.announce()
	ruler, err := e.job.Ruler(ctx)
	if err != nil {
		return err
	}
	var batch []*intake
	for i, chunks := 0, 0; i < len(waiting) && chunks < batchSize; i++ {
		in := &intake{Document: waiting[i]}
		switch err = b.read(ctx, in); {
		case errors.As(err, new(unreadable)) && ctx.Err() == nil:
			err = b.fail(ctx, in, err)
		case err != nil:
		case in.content.Columns != nil:
			err = b.alone(ctx, e, in, func(e embedder) error { return b.storeTable(ctx, e, ruler, in) })
		default:
			in.chunks = chunk.Split(in.content.Document, b.Chunks, ruler)
			batch, chunks = append(batch, in), chunks+len(in.chunks)
		}
		if err != nil && !errors.Is(err, errMoved) {
			return err
		}
	}
	if err := b.store(ctx, e, batch); !errors.Is(err, errMoved) && !e.refused(ctx, err) {
		return err
	}
	for _, in := range batch { // to find which it was
		err := b.alone(ctx, e, in, func(e embedder) error { return b.store(ctx, e, []*intake{in}) })
		if err != nil && !errors.Is(err, errMoved) {
			return err
		}
	}
	return nil
}

// alone stores one document, and deals with the embedder's refusal of it. An upload then fails. One that is
// being indexed again goes in without vectors, so that its new masking holds.
func (b Base) alone(ctx context.Context, e embedder, in *intake, store func(embedder) error) error {
	err := store(e)
	if !e.refused(ctx, err) {
		return err
	} else if in.Status == pending {
		return b.fail(ctx, in, err)
	}
	e.wordsOnly, in.caveat = true, "it is found by its words alone: "+err.Error()
	return store(e)
}

// unreadable is why a file cannot be taken in.
type unreadable struct{ error }

// fail gives up on an upload. Any earlier version stays as it is.
func (b Base) fail(ctx context.Context, in *intake, cause error) error {
	return b.library.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		return b.settle(ctx, tx, in, failed, in.Recipe, in.Chunks, cause.Error())
	})
}

func (b Base) advance(ctx context.Context, in *intake, percent int, attempts int64) error {
	return b.library.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return b.progress(ctx, tx, in, percent, attempts) })
}

func (b Base) progress(ctx context.Context, tx db.Tx, in *intake, percent int, attempts int64) error {
	return fenced(tx.AdvanceDocument(ctx, query.AdvanceDocumentParams{
		Project: b.Project, Base: b.Name, Name: in.Name, Edit: in.Edit, Progress: int64(percent), Attempts: attempts,
	}))
}

// store embeds documents, and puts each in the place of its earlier version, all at once.
func (b Base) store(ctx context.Context, e embedder, batch []*intake) error {
	if len(batch) == 0 {
		return nil
	}
	entries, contents, oldRows := make([]entry, len(batch)), make([][]byte, len(batch)), make([][]string, len(batch))
	var gone []string
	for i, in := range batch {
		entries[i] = entry{in.Name, in.Name, in.content.Title, in.content.Labels, in.chunks}
		contents[i], _ = schema.Marshal(in.content) // text, and labels that were checked
		if in.Recipe != "" || in.Chunks > 0 {       // it may have been a table
			rows, err := b.library.runs.DB.Read.ListRowDigests(ctx, b.Project, b.Name, in.Name)
			if err != nil {
				return err
			}
			oldRows[i] = idsOf(rows)
			gone = append(gone, rowKeys(in.Name, oldRows[i])...)
		}
	}
	// Only the last can be large.
	docs, err := e.embedAll(ctx, entries, func(percent int) error { return b.advance(ctx, batch[len(batch)-1], percent, 0) })
	if err != nil {
		return err
	}
	return b.library.index.Write(ctx, b.Base, docs, gone, func(ctx context.Context, tx db.Tx) (err error) {
		for i := 0; err == nil && i < len(batch); i++ {
			if err = b.finish(ctx, tx, e, batch[i], contents[i], len(batch[i].chunks)); err == nil {
				err = deleteRows(ctx, tx, b.Base, batch[i].Name, oldRows[i])
			}
		}
		return err
	})
}

// finish records that a document is searchable. Indexing it again does not hide that its last upload failed.
func (b Base) finish(ctx context.Context, tx db.Tx, e embedder, in *intake, content []byte, chunks int) error {
	status, message := in.Status, string(in.Message)
	if status != failed {
		status, message = ready, strings.Trim(strings.Join(in.content.Warnings, "; ")+"; "+in.caveat, "; ")
	}
	if err := b.settle(ctx, tx, in, status, e.recipe(), int64(chunks), message); err != nil {
		return err
	}
	return tx.SetContent(ctx, query.SetContentParams{Project: b.Project, Base: b.Name, Name: in.Name, Content: content})
}

func (b Base) settle(ctx context.Context, tx db.Tx, in *intake, status, recipe string, chunks int64, message string) error {
	err := fenced(tx.SettleDocument(ctx, query.SettleDocumentParams{
		Project: b.Project, Base: b.Name, Name: in.Name, Edit: in.Edit, Status: status, Recipe: recipe, Chunks: chunks, Message: []byte(message),
	}))
	if err != nil {
		return err
	} else if recipe == "" { // it has no content to hold its labels, which the next upload may ask to keep
		return tx.EmptyUpload(ctx, query.EmptyUploadParams{Project: b.Project, Base: b.Name, Name: in.Name, Sealed: []byte{}})
	}
	return tx.DeleteUpload(ctx, b.Project, b.Name, in.Name)
}
