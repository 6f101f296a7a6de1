package backup

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"beadle/internal/ground/db"
	"beadle/internal/ground/file"
	"beadle/internal/ground/index"
	"beadle/internal/ground/secret"
)

var quiet = slog.New(slog.DiscardHandler)

func openArchive(name string) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%s is not a backup, or has been cut short (%w)", name, err)
	} else if _, err := fs.Stat(archive, db.File); err != nil {
		return nil, errors.Join(fmt.Errorf("%s is a ZIP file, but not a backup: it holds no %s", name, db.File), archive.Close())
	}
	return archive, nil
}

// Restore fills a place that no server has used from an archive. Until it is sure of the archive and the key, it changes nothing there.
func Restore(ctx context.Context, name string, to Place) error {
	archive, err := openArchive(name)
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := checkVacant(ctx, to); err != nil {
		return err
	}
	key, source, err := keyFor(name, to)
	if err != nil {
		return err
	} else if err := os.MkdirAll(to.Dir, 0o700); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(to.Dir, ".restore-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if err := unpack(archive, db.File, stage); err != nil {
		return fmt.Errorf("cannot unpack %s: %w", name, err)
	}
	lite, err := db.Open(ctx, stage, "", quiet)
	if err != nil {
		return err
	}
	defer lite.Close()
	if _, err := secret.Open(ctx, lite, key); errors.Is(err, secret.ErrWrongKey) {
		return fmt.Errorf("%s was made under another secret key than that in %s, so nothing was restored; "+
			"set BEADLE_SECRET_KEY to the key that its server had", name, source)
	} else if err != nil {
		return err
	}
	// These runs may have gone on after the backup, so each of their changes asks first.
	if err := lite.Write(ctx, func(ctx context.Context, tx db.Tx) error { return tx.DoubtUnfinished(ctx) }); err != nil {
		return err
	}
	if to.Key == "" {
		if err := secret.WriteKey(filepath.Join(to.Dir, secret.KeyFile), key); err != nil {
			return err
		}
	}
	if to.URL != "" {
		return toPostgres(ctx, lite, archive, to.URL)
	}
	if err := lite.Close(); err != nil { // which leaves it one file
		return err
	}
	return toFolder(ctx, archive, stage, to.Dir)
}

// checkVacant refuses a place that holds a server's data, or part of it.
func checkVacant(ctx context.Context, p Place) error {
	if p.URL != "" {
		return inspect(ctx, p, func(_ *db.DB, used bool) error {
			if used {
				return db.ErrInUse
			}
			return nil
		})
	}
	// SQLite would apply a log that was left behind to the restored database.
	for _, name := range []string{db.File, db.File + "-wal"} {
		if _, err := os.Stat(filepath.Join(p.Dir, name)); err == nil {
			return fmt.Errorf("%s already holds a database's %s, which is not overwritten; move that folder away, or name a new one with --data", p.Dir, name)
		}
	}
	return nil
}

// keyFor prefers the folder's own key to the archive's, so that it never replaces one.
func keyFor(archive string, to Place) (key, source string, err error) {
	if to.Key != "" {
		return to.Key, "BEADLE_SECRET_KEY", nil
	}
	for _, name := range []string{filepath.Join(to.Dir, secret.KeyFile), archive + KeyExt} {
		if key, err := secret.ReadKey(name); !errors.Is(err, fs.ErrNotExist) {
			return key, name, err
		}
	}
	return "", "", fmt.Errorf("a backup holds no secret key; set BEADLE_SECRET_KEY to its server's, or put that server's %s at %s", secret.KeyFile, archive+KeyExt)
}

func unpack(archive fs.FS, name, dir string) error {
	in, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Sync(), out.Close())
}

// toFolder puts the database in place last, so that a folder which has one is whole.
func toFolder(ctx context.Context, archive fs.FS, stage, dir string) error {
	for f, err := range filesIn(archive) {
		if err == nil {
			err = cmp.Or(ctx.Err(), file.Plant(filepath.Join(dir, file.DataFolder), file.PathOf(f), f.Sealed))
		}
		if err != nil {
			return fmt.Errorf("restoring the files: %w", err)
		}
	}
	return os.Rename(filepath.Join(stage, db.File), filepath.Join(dir, db.File))
}

func toPostgres(ctx context.Context, lite *db.DB, data fs.FS, url string) error {
	pg, err := db.Open(ctx, "", url, quiet)
	if err != nil {
		return err
	}
	return errors.Join(pg.Import(ctx, lite, index.Tables, filesIn(data)), pg.Close())
}

// Move copies a stopped server's SQLite folder to a Postgres that no server has used, and marks the folder as moved.
func Move(ctx context.Context, p Place) error {
	if err := db.CheckFolder(p.Dir); err != nil {
		return err
	}
	lite, err := db.Open(ctx, p.Dir, "", quiet)
	if err != nil {
		return err
	}
	defer lite.Close()
	if err := checkVacant(ctx, p); err != nil {
		return err
	} else if err := toPostgres(ctx, lite, os.DirFS(p.Dir), p.URL); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(p.Dir, db.MovedFile), nil, 0o600)
}
