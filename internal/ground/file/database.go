package file

import (
	"context"
	"io/fs"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
)

// Database keeps files in d, for nodes that share no disk.
func Database(d *db.DB) Backend { return database{d} }

type database struct{ db *db.DB }

func (d database) Put(ctx context.Context, key Key, data []byte) error {
	return d.db.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		return tx.PutFile(ctx, query.PutFileParams{Project: key.Project, Run: key.Run, Name: key.Name, Sealed: data})
	})
}

func (d database) Get(ctx context.Context, key Key) ([]byte, error) {
	data, err := d.db.Read.GetFile(ctx, key.Project, key.Run, key.Name)
	if db.Missing(err) {
		return nil, fs.ErrNotExist
	}
	return data, db.Explain(err)
}

func (d database) DeleteRun(ctx context.Context, project, run string) error {
	return d.db.Write(ctx, func(ctx context.Context, tx db.Tx) error { return tx.DeleteFilesOfRun(ctx, project, run) })
}
