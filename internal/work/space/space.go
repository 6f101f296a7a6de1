// Package space is a thread's files: what was attached to its messages, and what tools have written since.
// A name only points at stored bytes, which never change, so a copy or a move is one transaction.
package space

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/work/attachment"
	"beadle/internal/work/thread"
)

// maxTurns bounds how far back in a thread attachments are looked for.
const maxTurns = 1000

// Space is the files as one step sees them. Its changes count once they are given to [Space.Commit].
type Space struct {
	scope    run.Scope
	files    map[string]thread.File
	attached map[string]thread.File // the latest of each name, whatever has become of it
	latest   string                 // the name of the latest of all
	changed  []entry
}

// entry is what a tool did to a name. It holds until another file of that name is attached.
type entry struct {
	thread.File
	Over run.Stored `json:"over,omitzero"`
	Gone bool       `json:"gone,omitzero"`

	from string // if it was moved
	data []byte // if it is yet to be stored
}

// Open reads the space of the run's thread. Call it within [run.Scope.Do], so that earlier changes are on disk.
func Open(s run.Scope) (*Space, error) {
	sp := &Space{scope: s, attached: map[string]thread.File{}}
	earlier, err := thread.Attached(s, maxTurns)
	if err != nil {
		return nil, err
	}
	for _, files := range slices.Insert(earlier, 0, attachment.Files(s)) {
		for _, f := range slices.Backward(plainNames(files)) {
			if _, later := sp.attached[f.Name]; !later {
				sp.attached[f.Name], sp.latest = f, cmp.Or(sp.latest, f.Name)
			}
		}
	}
	sp.files = maps.Clone(sp.attached)
	return sp, s.Database(func(ctx context.Context, d *db.DB) error {
		rows, err := d.Read.ListSpaceFiles(ctx, s.Request().Project, sp.id())
		for i := 0; err == nil && i < len(rows); i++ {
			err = sp.restore(rows[i])
		}
		return err
	})
}

// Lend puts files in the space for this step alone, unless they are its attachments.
func (sp *Space) Lend(files []thread.File) {
	for _, f := range plainNames(files) {
		if !sp.Attached(f) {
			sp.files[f.Name] = f
		}
	}
}

// Attached reports whether a file is as its sender made it.
func (sp *Space) Attached(f thread.File) bool { return sp.attached[f.Name].Stored == f.Stored }

func (sp *Space) id() string { return ID(sp.scope.Request().Thread, sp.scope.RunID()) }

// ID names the space of a thread, or of a run that has none.
func ID(thread, runID string) string {
	if thread != "" {
		return "thread/" + thread
	}
	return "run/" + runID
}

func (sp *Space) label() string { return "space/" + sp.scope.Request().Project + "/" + sp.id() }

func (sp *Space) restore(sealed []byte) error {
	var e entry
	err := sp.scope.Engine().Secrets.UnsealJSON(sp.label(), sealed, &e)
	if sent, ok := sp.attached[e.Name]; err == nil && (!ok || sent.Stored == e.Over) {
		sp.apply(e)
	}
	return err
}

func (sp *Space) apply(e entry) {
	if e.Gone {
		delete(sp.files, e.Name)
	} else {
		sp.files[e.Name] = e.File
	}
}

// List returns, in order, the file of a name, or else those below that folder. The top is ".".
func (sp *Space) List(name string) (files []thread.File) {
	for _, f := range sp.files {
		if name == "." || f.Name == name || strings.HasPrefix(f.Name, name+"/") {
			files = append(files, f)
		}
	}
	slices.SortFunc(files, func(a, b thread.File) int { return cmp.Compare(a.Name, b.Name) })
	return files
}

// Find returns the file of a name or, given none, the latest attachment.
func (sp *Space) Find(name string) (thread.File, error) {
	name = cmp.Or(name, sp.latest)
	for _, spelling := range []string{strings.TrimPrefix(name, "./"), plainName(name)} {
		if f, ok := sp.files[spelling]; ok {
			return f, nil
		}
	}
	return thread.File{}, sp.missing(name)
}

func (sp *Space) missing(name string) error {
	if len(sp.files) == 0 || name == "" {
		return fmt.Errorf("there is no file %.200q; no file has been attached in this conversation", name)
	}
	return fmt.Errorf("there is no file %.200q; the conversation has %.500s", name, strings.Join(slices.Sorted(maps.Keys(sp.files)), ", "))
}
