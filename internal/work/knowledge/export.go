package knowledge

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"time"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/retriever"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/work/chunk"
)

// writeTime bounds the storing of one document in an outside store.
const writeTime = 5 * time.Minute

const readOnly = "%s is a store of type %s, which Beadle only reads; add and remove its documents there"

// RequireWritable adds the check that ref, if it names a base, names one that takes documents.
func RequireWritable(c *definition.Check, ref *definition.Ref) {
	c.Across(func(c *definition.Check, all *definition.Catalog) {
		if def := all.Lookup(*ref); def != nil {
			_, outside := def.Spec.(retriever.Store)
			if _, writes := def.Spec.(retriever.Writer); outside && !writes {
				c.Errorf(readOnly, ref.Name, def.Type())
			}
		}
	})
}

func (b Base) writer() (retriever.Writer, error) {
	if w, writes := b.external.(retriever.Writer); writes {
		return w, nil
	}
	return nil, fault.New(fault.Invalid, readOnly, b.Name, b.def.Type())
}

// write is [Base.reach] for a store that takes documents.
func (b Base) write(ctx context.Context, work func(context.Context, retriever.Writer, *connection.Access) error) error {
	w, err := b.writer()
	if err != nil {
		return err
	}
	return b.reach(ctx, writeTime, func(ctx context.Context, access *connection.Access) error { return work(ctx, w, access) })
}

// readersOutside returns who may read a document in an outside store.
func (b Base) readersOutside(ctx context.Context, name string) (readers []string, err error) {
	err = b.write(ctx, func(ctx context.Context, w retriever.Writer, access *connection.Access) (err error) {
		if readers, err = w.Readers(ctx, access, name); errors.Is(err, fs.ErrNotExist) {
			return fault.New(fault.NotFound, "there is no document %.200q", name)
		}
		return err
	})
	return readers, err
}

// putAll stores uploads in an outside store. Nothing is queued: Beadle keeps no copy to try again from.
func (b Base) putAll(ctx context.Context, uploads []Upload) (states []Document, err error) {
	for i := 0; err == nil && i < len(uploads); i++ {
		state := Document{Name: uploads[i].Name, Status: ready, Progress: 100, Size: int64(len(uploads[i].Data)), Updated: time.Now().UTC()}
		state.Chunks, err = b.put(ctx, uploads[i])
		if cause, ok := errors.AsType[unreadable](err); ok {
			state.Status, state.Progress, state.Error, err = failed, 0, cause.Error(), nil
		}
		states = append(states, state)
	}
	return states, upstream(err)
}

// put reads, chunks and embeds one upload, and returns once an outside store can find it.
func (b Base) put(ctx context.Context, u Upload) (chunks int64, err error) {
	w, err := b.writer()
	if err != nil {
		return 0, err
	} else if err := u.valid(); err != nil {
		return 0, err
	}
	e, err := b.embedder()
	if err != nil {
		return 0, err
	}
	// With no vectors, no model need be loaded to count tokens.
	ruler := model.Ruler{Max: math.MaxInt32, Count: func(text string) int { return (len(text) + 3) / 4 }}
	if e.wordsOnly = !w.HasVectors(); !e.wordsOnly {
		if ruler, err = e.job.Ruler(ctx); err != nil {
			return 0, err
		}
	}
	c, _, err := b.extract(ctx, u)
	parts := chunk.Split(c.Document, b.Chunks, ruler)
	if err == nil && len(parts) == 0 {
		err = unreadable{errors.New("it holds no text")}
	}
	if err != nil {
		return 0, fmt.Errorf("%s cannot be indexed: %w", u.Name, err)
	}
	docs, err := e.embedAll(ctx, []entry{{u.Name, u.Name, c.Title, c.Labels, parts}}, func(int) error { return nil })
	if err != nil {
		return 0, err
	}
	return int64(len(parts)), b.write(ctx, func(ctx context.Context, w retriever.Writer, access *connection.Access) error {
		return w.Put(ctx, access, docs[0], shortDigest(sha256.Sum256(u.Data), u), !u.fresh)
	})
}
