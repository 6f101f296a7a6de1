package knowledge

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/ground/schema"
)

// Limits on what describes a document.
const (
	maxLabels   = 1000
	maxMetadata = 64 << 10
)

// Labels say who may find a document, and by which filters.
type Labels struct {
	Tags     []string        `json:"tags,omitempty" doc:"Words to filter by."`
	ACL      []string        `json:"acl,omitempty" doc:"The users and groups who may read it. By default, everyone."`
	Metadata json.RawMessage `json:"metadata,omitempty" doc:"An object, to filter by."`
}

func (l Labels) check() error {
	switch {
	case len(l.Tags) > maxLabels || len(l.ACL) > maxLabels:
		return fault.New(fault.Invalid, "it has more than %d tags or readers", maxLabels)
	case len(l.Metadata) > maxMetadata:
		return fault.New(fault.Invalid, "its metadata is larger than %d KiB", maxMetadata>>10)
	case l.Metadata != nil && (l.Metadata[0] != '{' || !json.Valid(l.Metadata) || schema.TooDeep(l.Metadata)):
		return fault.New(fault.Invalid, "its metadata must be a JSON object")
	}
	for _, label := range slices.Concat(l.Tags, l.ACL) {
		if label == "" {
			return fault.New(fault.Invalid, "one of its tags or readers is empty")
		} else if err := id.Check("a tag or reader", label); err != nil {
			return err
		}
	}
	return nil
}

// labelsOf returns the labels that a document has, or will have once its upload is in. An unknown one has none.
func (b Base) labelsOf(ctx context.Context, name string) (labels Labels, err error) {
	if CheckName(name) != nil {
		return labels, nil
	} else if b.external != nil {
		if labels.ACL, err = b.readersOutside(ctx, name); fault.KindOf(err) == fault.NotFound {
			return labels, nil
		}
		return labels, upstream(err)
	}
	upload, err := b.library.runs.DB.Read.GetUpload(ctx, b.Project, b.Name, name)
	if !db.Missing(err) {
		return labels, cmp.Or(err, schema.Unmarshal(upload.Labels, &labels))
	}
	c, err := b.content(ctx, name)
	if fault.KindOf(err) == fault.NotFound {
		err = nil
	}
	return c.Labels, err
}

// Inherit gives each upload the readers of the document it replaces, unless it sets its own, so that a newer file is
// not opened to everyone by omission. With all, the same goes for its other labels.
func (b Base) Inherit(ctx context.Context, uploads []Upload, all bool) error {
	if err := b.Own(); err != nil && all {
		return err
	}
	for i := range uploads {
		own := &uploads[i].Labels
		if own.ACL != nil && !all {
			continue
		}
		old, err := b.labelsOf(ctx, uploads[i].Name)
		if err != nil {
			return err
		}
		if own.ACL == nil {
			own.ACL = old.ACL
		}
		if own.Tags == nil && all {
			own.Tags = old.Tags
		}
		if own.Metadata == nil && all {
			own.Metadata = old.Metadata
		}
	}
	return nil
}

// Relabel queues a searchable document to be indexed again, from its kept text, under other labels.
func (b Base) Relabel(ctx context.Context, name string, labels Labels) (state Document, err error) {
	if err := labels.check(); err != nil {
		return state, fault.New(fault.Invalid, "the document %.100q: %w", name, err)
	} else if _, err := b.document(ctx, name); err != nil {
		return state, err
	}
	queued, _ := schema.Marshal(Upload{Labels: labels, Kept: true}) // which have been checked
	err = b.library.schedule(ctx, b.Base, func(ctx context.Context, tx db.Tx) error {
		row, err := tx.GetDocument(ctx, b.Project, b.Name, name)
		switch {
		case db.Missing(err):
			return b.lacks(name)
		case err != nil:
			return err
		case row.Source != "":
			return fault.New(fault.Conflict, "%s takes its labels from its source; set them there", name)
		case row.Status == pending:
			return fault.New(fault.Conflict, "%s is still being indexed; try again when it is ready", name)
		case row.Recipe == "":
			return fault.New(fault.Conflict, "%s could not be read; upload it again, with its labels", name)
		}
		// With no digest, the next upload of the same file is not skipped.
		row, err = tx.QueueDocument(ctx, query.QueueDocumentParams{
			Project: b.Project, Base: b.Name, Name: name, Edit: db.Now(), Digest: []byte{}, Size: row.Size, EndUser: row.EndUser,
		})
		if state = describe(row); err != nil {
			return err
		}
		return tx.SetUpload(ctx, query.SetUploadParams{Project: b.Project, Base: b.Name, Name: name, Labels: queued, Sealed: []byte{}})
	})
	return state, err
}
