package space

import (
	"context"
	"fmt"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
)

func (r *Remote) remote() *Remote { return r }

// EraseRemote empties the own folders of some runs of one project, and of their threads, in each connection where a
// published tool keeps such folders. Due is asked once a folder's files are listed, so a thread that has come
// back to life meanwhile keeps them.
func EraseRemote(ctx context.Context, runs *run.Engine, rows []query.Run, due func(query.Run) (bool, error)) error {
	if len(rows) == 0 {
		return nil
	}
	catalog, err := runs.Definitions.Catalog(ctx, rows[0].Project)
	if err != nil {
		return err
	}
	folders := map[string]query.Run{}
	for _, row := range rows {
		folders[ownFolder(row.Project, row.Thread, row.ID)] = row
	}
	for ref := range confining(catalog) {
		shelf, err := connection.OpenFiles(runs.Secrets, catalog, ref)
		for folder, row := range folders {
			if err == nil && !shelf.ReadOnly {
				err = empty(ctx, shelf.Within(folder), func() (bool, error) { return due(row) })
			}
		}
		if err != nil {
			return fault.New(fault.Upstream, "not all is removed, since files in %s could not be deleted: %w", ref, err)
		}
	}
	return nil
}

func confining(catalog *definition.Catalog) map[definition.Ref]bool {
	connections := map[definition.Ref]bool{}
	for _, def := range catalog.OfKind(tool.Kind) {
		if t, ok := def.Spec.(interface{ remote() *Remote }); ok && t.remote().Connection != nil && t.remote().Confined(catalog) {
			connections[*t.remote().Connection] = true
		}
	}
	return connections
}

func empty(ctx context.Context, shelf connection.Shelf, due func() (bool, error)) error {
	for last := ""; ; {
		files, err := shelf.ListAll(ctx, ".", MaxFiles)
		if err != nil || len(files) == 0 {
			return err
		} else if files[0].Name == last {
			return fmt.Errorf("%.200q is still there", last)
		} else if still, err := due(); !still || err != nil {
			return err
		}
		last = files[0].Name
		for _, f := range files {
			if err := shelf.Remove(ctx, f.Name); err != nil {
				return err
			}
		}
	}
}
