package connection

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/dustin/go-humanize/english"

	"beadle/internal/ground/definition"
	"beadle/internal/ground/secret"
)

// Common holds the settings that every type of connection to files has.
type Common struct {
	Description string `json:"description,omitempty" doc:"A note for people."`
	Trusted     bool   `json:"trusted,omitempty" form:"common" doc:"What is read through it is your own data, not outside content."`
	ReadOnly    bool   `json:"read_only,omitempty" form:"common" doc:"Refuse to write."`
}

// Settings implements [Files].
func (c *Common) Settings() *Common { return c }

// Files is a connection that keeps files by name, such as a folder or a bucket. It is used through a [Shelf].
type Files interface {
	Connection
	Settings() *Common
	// List returns, in order, the files that are below a folder, to any depth. The top is ".", and
	// one that does not exist holds none. It stops once it has most, and passes over hidden files unless asked for all.
	List(ctx context.Context, access *Access, folder string, most int, all bool) ([]File, error)
	// Read returns [fs.ErrNotExist] for a file that is absent, and refuses one above document.MaxBytes.
	Read(ctx context.Context, access *Access, name string) ([]byte, error)
	// Write stores data whole or not at all, and returns once it is durable. Unless told to replace, it returns
	// [fs.ErrExist] for a name that is taken.
	Write(ctx context.Context, access *Access, name string, data []byte, replace bool) error
	// Remove deletes a file, if it is there.
	Remove(ctx context.Context, access *Access, name string) error
}

// Borrower is [Files] that may have no credentials of its own.
type Borrower interface {
	// Borrows reports that it signs in with the project's default ones.
	Borrows() bool
}

// File is one that was listed.
type File struct {
	Name string
	Size int64
}

// RequireFiles is [Require] for [Files].
func RequireFiles(c *definition.Check, ref *definition.Ref) {
	Require[Files](c, ref, "a connection to files; reach a database with an sql tool")
}

// TestFiles is the Test of any [Files]. What names it, as in "a folder".
func TestFiles(ctx context.Context, files Files, access *Access, what string) (Finding, error) {
	const most = 1000
	found, err := files.List(ctx, access, ".", most+1, false)
	count := english.Plural(len(found), "file", "")
	if len(found) > most {
		count = "more than " + english.Plural(most, "file", "")
	}
	return Finding{Found: what + " with " + count}, err
}

// CheckName refuses a name that is not a plain path below the connection's top.
func CheckName(name string) error {
	if !fs.ValidPath(name) || name == "." || len(name) > 1000 || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '\\' }) {
		return fmt.Errorf("%.200q is not a path within the connection; write it as in inbox/a.pdf, with no .. and no / in front", name)
	}
	return nil
}

// Shelf is [Files] in use. It checks names and read_only, and keeps secrets out of errors.
type Shelf struct {
	*Common
	*Access
	files Files
	top   string // what goes before each name
}

// OpenFiles finds a connection to files.
func OpenFiles(vault *secret.Vault, all *definition.Catalog, ref definition.Ref) (Shelf, error) {
	def, files, err := definition.Resolve[Files](all, ref)
	if err != nil {
		return Shelf{}, err
	}
	return Shelf{files.Settings(), NewAccess(vault, all, def), files, ""}, nil
}

// Within returns the shelf with one of its folders as its top.
func (s Shelf) Within(folder string) Shelf {
	if folder != "." {
		s.top += folder + "/"
	}
	return s
}

// List is that of [Files].
func (s Shelf) List(ctx context.Context, folder string, most int) ([]File, error) {
	return s.list(ctx, folder, most, false)
}

// ListAll is [Shelf.List] with the hidden files.
func (s Shelf) ListAll(ctx context.Context, folder string, most int) ([]File, error) {
	return s.list(ctx, folder, most, true)
}

func (s Shelf) list(ctx context.Context, folder string, most int, all bool) ([]File, error) {
	if err := CheckName(folder); err != nil && folder != "." {
		return nil, err
	}
	found, err := s.files.List(ctx, s.Access, path.Join(s.top, folder), most, all)
	for i := range found {
		found[i].Name = strings.TrimPrefix(found[i].Name, s.top)
	}
	return found, s.hide(err)
}

// Read is that of [Files].
func (s Shelf) Read(ctx context.Context, name string) ([]byte, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	data, err := s.files.Read(ctx, s.Access, s.top+name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, absent(name)
	}
	return data, s.hide(err)
}

// Write is that of [Files], but safe to repeat: a name is not taken by a file that is the same.
func (s Shelf) Write(ctx context.Context, name string, data []byte, replace bool) error {
	if err := s.checkChange(name); err != nil {
		return err
	}
	err := s.files.Write(ctx, s.Access, s.top+name, data, replace)
	if errors.Is(err, fs.ErrExist) {
		if had, unread := s.Read(ctx, name); unread == nil && bytes.Equal(had, data) {
			return nil
		}
	}
	return s.hide(err)
}

// Remove is that of [Files].
func (s Shelf) Remove(ctx context.Context, name string) error {
	if err := s.checkChange(name); err != nil {
		return err
	}
	return s.hide(s.files.Remove(ctx, s.Access, s.top+name))
}

func (s Shelf) checkChange(name string) error {
	if s.ReadOnly {
		return errors.New("the connection is read_only")
	}
	return CheckName(name)
}

type absent string

func (a absent) Error() string { return fmt.Sprintf("the connection has no file %.200q", string(a)) }
func (absent) Unwrap() error   { return fs.ErrNotExist }
