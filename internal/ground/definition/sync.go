package definition

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
)

// Parsed is files that have been read for one call of [Store.Sync]. That needs no database, and so can go on while one is opened.
type Parsed struct {
	files    []File
	defs     []*Definition
	problems Problems
}

// Prepare reads files for [Store.Sync].
func (k *Kinds) Prepare(files ...File) Parsed {
	defs, problems := k.Parse(files...)
	return Parsed{files, defs, problems}
}

// Sync is [Store.Apply] for the files that a server reads at each start. It publishes only the
// definitions that differ from when it last read them, so it never undoes an edit made another way.
func (s *Store) Sync(ctx context.Context, edit Edit, p Parsed) (Report, error) {
	rows, err := s.db.Read.ListSynced(ctx, edit.Project)
	if err != nil {
		return Report{}, err
	}
	read := map[Ref]string{}
	for _, row := range rows {
		read[Ref{Kind: row.Kind, Name: row.Name}] = string(row.Digest)
	}
	problems, defs := p.problems, slices.DeleteFunc(p.defs, func(def *Definition) bool { return read[def.Ref] == string(def.digest()) })
	if len(defs) == 0 {
		return Report{Warnings: problems}, problems.Err()
	}
	report, err := s.publish(ctx, edit, defs, problems, func(ctx context.Context, tx db.Tx) error {
		for _, def := range defs {
			err := tx.SetSynced(ctx, query.SetSyncedParams{Project: edit.Project, Kind: def.Kind, Name: def.Name, Digest: def.digest()})
			if err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, ErrTooEarly) {
		s.held = func(ctx context.Context) (Report, error) { return s.Sync(ctx, edit, s.Prepare(p.files...)) }
		return Report{Warnings: report.Warnings}, nil
	}
	return report, err
}

// Held returns what finishes a [Store.Sync] that has to wait until the server has started, or nil.
func (s *Store) Held() func(context.Context) (Report, error) { return s.held }

func (d *Definition) digest() []byte {
	sum := sha256.Sum256(d.JSON)
	return sum[:]
}
