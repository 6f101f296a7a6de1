package knowledge

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"beadle/internal/contracts/document"
)

// readFolder never leaves the folder that the operator allowed, even by a link.
func (l *Library) readFolder(ctx context.Context, s Source, yield func(Upload, error) bool) {
	files, done, err := l.openFolder(s.Path)
	if err != nil {
		yield(Upload{}, err)
		return
	}
	defer done() //nolint:errcheck // it was only read
	for name, err := range document.InFolder(files, nil) {
		var u Upload
		if err == nil {
			u.Name = s.Prefix + name
			u.Data, err = document.ReadFile(files, name)
		}
		if ctx.Err() != nil || !yield(u, err) {
			return
		}
	}
}

func (l *Library) openFolder(path string) (files fs.FS, done func() error, err error) {
	for _, allowed := range l.Folders {
		above, errAbove := filepath.Abs(allowed)
		below, errBelow := filepath.Abs(path)
		if within, err := filepath.Rel(above, below); cmp.Or(errAbove, errBelow, err) == nil && filepath.IsLocal(within) {
			root, err := os.OpenRoot(above)
			if err != nil {
				return nil, nil, err
			}
			files, err = fs.Sub(root.FS(), filepath.ToSlash(within))
			return files, root.Close, err
		}
	}
	return nil, nil, errors.New("the server may not read this folder; start it with --allow-dir")
}
