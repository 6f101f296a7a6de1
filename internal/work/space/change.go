package space

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/work/thread"
)

// Limits on one space, its attachments included.
const (
	MaxFiles = 1000
	MaxBytes = 200 << 20
)

func (sp *Space) change(e entry) {
	e.Over = sp.attached[e.Name].Stored
	sp.apply(e)
	sp.changed = append(sp.changed, e)
}

// Write adds a file, in place of any of its name.
func (sp *Space) Write(name string, data []byte) error {
	name, err := Clean(name)
	if err != nil {
		return err
	} else if len(data) > document.MaxBytes {
		return fmt.Errorf("%s has more than %d MiB, which is the limit for a file", name, document.MaxBytes>>20)
	}
	sp.change(entry{File: thread.File{Name: name, Type: typeOf(name, data), Size: len(data)}, data: data})
	return nil
}

// Transfer copies or moves a file or a folder. A file goes into a destination that is a folder, or ends in a
// slash. It replaces nothing unless told to.
func (sp *Space) Transfer(from, to string, move, replace bool) error {
	source, errFrom := Clean(from)
	destination, errTo := Clean(to)
	if err := errors.Join(errFrom, errTo); err != nil {
		return err
	}
	files := sp.List(source)
	_, isFile := sp.files[source]
	_, ontoFile := sp.files[destination]
	if isFile && !ontoFile && (strings.HasSuffix(to, "/") || sp.List(destination) != nil) {
		destination = path.Join(destination, path.Base(source))
	}
	switch {
	case files == nil:
		return sp.missing(source)
	case source == "." || destination == source || strings.HasPrefix(destination, source+"/"):
		return fmt.Errorf("%s cannot go into or onto itself", source)
	}
	for _, f := range files { // first, since a destination may be another file's source
		if move {
			sp.change(entry{File: thread.File{Name: f.Name}, Gone: true})
		}
	}
	for _, f := range files {
		e := entry{File: f}
		if move {
			e.from = f.Name
		}
		var err error
		if e.Name, err = Clean(path.Join(destination, strings.TrimPrefix(f.Name, source))); err != nil {
			return err
		} else if _, taken := sp.files[e.Name]; taken && !replace {
			return fmt.Errorf("%s exists already; choose another name, or set overwrite", e.Name)
		}
		sp.change(e)
	}
	return nil
}

// Commit stores the changes with a step, all or none. The step must not fail afterwards.
func (sp *Space) Commit(step *run.Step) (err error) {
	if sp.changed == nil {
		return nil
	} else if err := sp.check(); err != nil {
		return err
	}
	var (
		rows  []query.PutSpaceFileParams
		made  []run.Made
		vault = sp.scope.Engine().Secrets
	)
	for _, e := range sp.changed {
		if !e.Gone && e.Stored == (run.Stored{}) {
			if e.Stored, err = step.Save(e.data); err != nil {
				return err
			}
		}
		if !e.Gone {
			made = append(made, run.Made{Name: e.Name, Type: e.Type, Size: e.Size, From: e.from, Stored: e.Stored})
		}
		rows = append(rows, query.PutSpaceFileParams{
			Project: sp.scope.Request().Project, Space: sp.id(), Name: vault.Name(sp.label() + "\n" + e.Name), Sealed: vault.SealJSON(sp.label(), e),
		})
	}
	step.Files = made
	step.With(func(ctx context.Context, tx db.Tx) (err error) {
		for i := 0; err == nil && i < len(rows); i++ {
			err = tx.PutSpaceFile(ctx, rows[i])
		}
		return err
	})
	return nil
}

func (sp *Space) check() error {
	size := 0
	for name, f := range sp.files {
		size += f.Size
		for folder := name; folder != "."; {
			folder = path.Dir(folder)
			if _, isFile := sp.files[folder]; isFile {
				return fmt.Errorf("%s cannot be both a file and a folder; choose another name", folder)
			}
		}
	}
	if len(sp.files) > MaxFiles || size > MaxBytes {
		return fmt.Errorf("a conversation holds at most %d files and %d MiB; overwrite some, or start another", MaxFiles, MaxBytes>>20)
	}
	return nil
}
