package file

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
)

// Allowed lists the folders on the server that the operator lets definitions use.
type Allowed []string

// Open opens a folder within one of them. No name or link leads out of what it returns.
func (a Allowed) Open(path string) (*os.Root, error) {
	for _, allowed := range a {
		above, errAbove := filepath.Abs(allowed)
		below, errBelow := filepath.Abs(path)
		if within, err := filepath.Rel(above, below); cmp.Or(errAbove, errBelow, err) == nil && filepath.IsLocal(within) {
			root, err := os.OpenRoot(above)
			if err != nil {
				return nil, err
			}
			defer root.Close()
			return root.OpenRoot(within)
		}
	}
	return nil, errors.New("the server may not use this folder; start it with --allow-dir")
}
