package knowledge

import (
	"context"

	"beadle/internal/contracts/document"
)

// readFolder never leaves the folder that the operator allowed, even by a link.
func (l *Library) readFolder(ctx context.Context, s Source, yield func(Upload, error) bool) {
	root, err := l.Folders.Open(s.Path)
	if err != nil {
		yield(Upload{}, err)
		return
	}
	defer root.Close()
	files := root.FS()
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
