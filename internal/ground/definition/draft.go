package definition

import (
	"context"
	"fmt"
	"time"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
)

// Draft is unpublished YAML for one definition. It may be unfinished, or not even parse.
type Draft struct {
	Source  string    `json:"source"`
	Edit    int64     `json:"edit" doc:"Rises with each save. Send it back as base to avoid overwriting another's."`
	Author  string    `json:"author"`
	Updated time.Time `json:"updated"`
}

// Draft returns a definition's draft.
func (s *Store) Draft(ctx context.Context, project string, ref Ref) (Draft, error) {
	row, err := s.db.Read.GetDraft(ctx, project, ref.Kind, ref.Name)
	if db.Missing(err) {
		err = noDraft(ref)
	}
	return Draft{string(row.Source), row.Edit, row.Author, db.Time(row.Updated)}, err
}

func noDraft(ref Ref) error { return fault.New(fault.NotFound, "%s has no draft; save one first", ref) }

// Drafts lists the definitions that have a draft.
func (s *Store) Drafts(ctx context.Context, project string) ([]Ref, error) {
	rows, err := s.db.Read.ListDrafts(ctx, project)
	refs := make([]Ref, len(rows))
	for i, row := range rows {
		refs[i] = Ref{Kind: row.Kind, Name: row.Name}
	}
	return refs, err
}

// SaveDraft stores source as ref's draft. Unless base is zero, it refuses to replace any edit but that.
func (s *Store) SaveDraft(ctx context.Context, edit Edit, ref Ref, source string, base int64) (Draft, error) {
	if len(source) > maxDocumentSize {
		return Draft{}, fault.New(fault.TooLarge, "a draft may be at most %d MiB; shorten it", maxDocumentSize>>20)
	}
	now := db.Now()
	draft := Draft{Source: source, Author: edit.Author, Updated: db.Time(now)}
	err := s.db.Write(ctx, func(ctx context.Context, tx db.Tx) (err error) {
		draft.Edit, err = tx.SaveDraft(ctx, query.SaveDraftParams{
			Project: edit.Project, Kind: ref.Kind, Name: ref.Name,
			Source: append([]byte{}, source...), Author: edit.Author, Updated: now,
		})
		if err == nil && base != 0 && draft.Edit != base+1 {
			return fault.New(fault.Conflict, "the draft of %s was changed by someone else since you read it; read it again", ref)
		}
		return err
	})
	return draft, err
}

// DiscardDraft deletes a draft.
func (s *Store) DiscardDraft(ctx context.Context, project string, ref Ref) error {
	return s.db.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		n, err := tx.DeleteDraft(ctx, query.DeleteDraftParams{Project: project, Kind: ref.Kind, Name: ref.Name})
		if err == nil && n == 0 {
			return noDraft(ref)
		}
		return err
	})
}

// PublishDraft makes a draft ref's latest version. The error for a bad draft is [Problems].
func (s *Store) PublishDraft(ctx context.Context, edit Edit, ref Ref, draft Draft) (Report, error) {
	defs, problems := s.Parse(File{"draft", []byte(draft.Source)})
	if problems.Err() == nil && (len(defs) != 1 || defs[0].Ref != ref) {
		return Report{}, Problems{{
			File: "draft", Line: 1,
			Message: fmt.Sprintf("must hold one definition, with kind %s and name %s", ref.Kind, ref.Name),
		}}
	}
	edit.Renew = true
	return s.publish(ctx, edit, defs, problems, func(ctx context.Context, tx db.Tx) error {
		// An edit saved since the draft was read stays as the next draft.
		_, err := tx.DeleteDraft(ctx, query.DeleteDraftParams{Project: edit.Project, Kind: ref.Kind, Name: ref.Name, Edit: draft.Edit})
		return err
	})
}
