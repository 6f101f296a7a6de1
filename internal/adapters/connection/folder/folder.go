// Package folder connects flows to a folder on the server.
package folder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/document"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/file"
	"beadle/internal/ground/id"
)

// Spec defines a folder connection.
type Spec struct {
	connection.Common
	Path string `json:"path" min:"1" doc:"Where it is on the server, within a folder that --allow-dir names."`

	allowed file.Allowed
}

// Variant is the connection type folder.
func Variant(allowed file.Allowed) definition.Variant {
	return definition.Variant{
		Name: "folder", Doc: "A folder on the server.",
		New: func() definition.Spec { return &Spec{allowed: allowed} },
	}
}

// Check implements [definition.Spec].
func (*Spec) Check(c *definition.Check) { c.AdminOnly() }

func (f *Spec) open(use func(*os.Root) error) error {
	root, err := f.allowed.Open(f.Path)
	if err != nil {
		return errors.New(err.Error()) // a folder that is missing must not pass for a missing file
	}
	defer root.Close()
	return use(root)
}

// Test implements [connection.Connection].
func (f *Spec) Test(ctx context.Context, access *connection.Access) (connection.Finding, error) {
	return connection.TestFiles(ctx, f, access, "a folder")
}

// List implements [connection.Files].
func (f *Spec) List(ctx context.Context, _ *connection.Access, folder string, most int, all bool) (found []connection.File, err error) {
	err = f.open(func(root *os.Root) error {
		return fs.WalkDir(root.FS(), folder, func(name string, entry fs.DirEntry, err error) error {
			switch hidden := !all && document.Hidden(name); {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				return err
			case name != folder && hidden && entry.IsDir():
				return fs.SkipDir
			case entry.Type().IsRegular() && !hidden:
				if info, err := entry.Info(); err == nil { // it may have gone since
					found = append(found, connection.File{Name: name, Size: info.Size()})
				}
				if len(found) == most {
					return fs.SkipAll
				}
			}
			return ctx.Err()
		})
	})
	slices.SortFunc(found, func(a, b connection.File) int { return cmp.Compare(a.Name, b.Name) })
	return found, err
}

// Read implements [connection.Files].
func (f *Spec) Read(_ context.Context, _ *connection.Access, name string) (data []byte, err error) {
	err = f.open(func(root *os.Root) (err error) {
		data, err = document.ReadFile(root.FS(), name)
		return err
	})
	return data, err
}

// Write implements [connection.Files]. The file gets its name only once it is whole.
func (f *Spec) Write(_ context.Context, _ *connection.Access, name string, data []byte, replace bool) error {
	return f.open(func(root *os.Root) error {
		folder := path.Dir(name)
		if err := root.MkdirAll(folder, 0o750); err != nil {
			return errors.New(err.Error()) // a file in the folder's place is not a name that is taken
		}
		draft := path.Join(folder, id.New(".beadle"))
		out, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o640)
		if err != nil {
			return err
		}
		defer root.Remove(draft) //nolint:errcheck // it is gone if it was renamed
		_, err = out.Write(data)
		if err = cmp.Or(err, out.Sync(), out.Close()); err != nil {
			return err
		}
		place := root.Link // which fails if the name is taken
		if replace {
			place = root.Rename
		}
		if err := place(draft, name); err != nil {
			return err
		}
		return file.SyncFolder(root.Open(folder))
	})
}

// Remove implements [connection.Files].
func (f *Spec) Remove(_ context.Context, _ *connection.Access, name string) error {
	return f.open(func(root *os.Root) error {
		if info, err := root.Lstat(name); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			return nil
		}
		return root.Remove(name)
	})
}
