package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"beadle/internal/ground/db"
	"beadle/internal/ground/secret"
)

// Rotate gives a stopped server's data the secret key next or, if that is empty, a new one in its folder. If it is cut
// off, it may be done again.
func Rotate(ctx context.Context, p Place, next string) error {
	keyFile := filepath.Join(p.Dir, secret.KeyFile)
	old, err := p.Key, error(nil)
	if old == "" {
		old, err = secret.ReadKey(keyFile)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s holds no key; name the server's folder with --data, or set BEADLE_SECRET_KEY", p.Dir)
	case err != nil:
		return err
	case p.Key != "" && next == "":
		return errors.New("the key comes from BEADLE_SECRET_KEY, so put the new one in BEADLE_NEW_SECRET_KEY")
	case next == old:
		return errors.New("the new key is the same as the old one")
	case p.Key == "" && next != strings.TrimSpace(next):
		return fmt.Errorf("BEADLE_NEW_SECRET_KEY starts or ends with white space, which %s cannot keep; take that out", keyFile)
	case next != "" && len(next) < secret.MinKeyLength:
		return fmt.Errorf("BEADLE_NEW_SECRET_KEY is too short; use at least %d random characters", secret.MinKeyLength)
	}
	d, err := openStopped(ctx, p)
	if err != nil {
		return err
	}
	defer d.Close()
	if p.Key != "" {
		return rotate(ctx, d, old, next)
	}
	// The new key is on disk before the database needs it.
	pending := keyFile + ".new"
	earlier, _ := secret.ReadKey(pending) // there is one only after a cut
	next = cmp.Or(earlier, next, secret.NewKey())
	if err := secret.WriteKey(pending, next); err != nil {
		return err
	} else if err := rotate(ctx, d, old, next); err != nil {
		return err
	}
	return os.Rename(pending, keyFile)
}

func rotate(ctx context.Context, d *db.DB, old, next string) error {
	if _, err := secret.Open(ctx, d, next); err == nil { // it has been done
		return nil
	}
	vault, err := secret.Open(ctx, d, old)
	if err != nil {
		return err
	}
	return vault.Rotate(ctx, next)
}

// openStopped opens a database that servers have used, and that none is using.
func openStopped(ctx context.Context, p Place) (*db.DB, error) {
	if p.URL != "" {
		err := inspect(ctx, p, func(d *db.DB, used bool) error {
			if !used { // where any key would pass for the old one
				return db.ErrUnused
			}
			return noneBeats(ctx, d)
		})
		if err != nil {
			return nil, err
		}
	} else if err := db.CheckFolder(p.Dir); err != nil {
		return nil, fmt.Errorf("%w, or its Postgres with --database", err)
	}
	return db.Open(ctx, p.Dir, p.URL, quiet)
}

func noneBeats(ctx context.Context, d *db.DB) error {
	living, err := d.LivingNodes(ctx, 3*time.Second)
	if living > 0 {
		return errors.New("a server is using this database; stop every node first")
	}
	return err
}
