package index

import (
	"maps"
	"sync"
	"time"

	"beadle/internal/ground/db"
)

// forgetAfter frees the memory of a base that is no longer searched, or that another node has dropped.
const forgetAfter = time.Hour

// view is one version of a base. It never changes, and shares its unchanged blocks with the next.
type view struct {
	base, version int64
	blocks        map[int64]*block
	chunks, terms int
}

// views keeps the latest view of each base that has been searched.
type views struct {
	mu    sync.Mutex
	bases map[Base]*latest
	swept time.Time
}

type latest struct {
	used time.Time // guarded by views.mu

	mu   sync.Mutex // held while loading, so that searches which arrive together load once
	view *view
}

// get returns the view of base that the store's snapshot holds, or nil if there is no such base.
func (vs *views) get(s store, base Base) (*view, error) {
	v := &view{blocks: map[int64]*block{}}
	err := s.row("SELECT id, version FROM index_bases WHERE project = $1 AND name = $2", base.Project, base.Name).
		Scan(&v.base, &v.version)
	if db.Missing(err) {
		vs.forget(base)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	l := vs.latest(base)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.view.base == v.base && l.view.version == v.version {
		return l.view, nil
	}
	if err := v.load(s, l.view); err != nil {
		return nil, err
	}
	if v.base != l.view.base || v.version > l.view.version { // a snapshot may be older than the latest
		l.view = v
	}
	return v, nil
}

func (vs *views) latest(base Base) *latest {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if vs.bases == nil {
		vs.bases = map[Base]*latest{}
	}
	l, now := vs.bases[base], time.Now()
	if l == nil {
		l = &latest{view: new(view)}
		vs.bases[base] = l
	}
	l.used = now
	if now.Sub(vs.swept) > time.Minute {
		vs.swept = now
		maps.DeleteFunc(vs.bases, func(_ Base, l *latest) bool { return now.Sub(l.used) > forgetAfter })
	}
	return l
}

func (vs *views) forget(base Base) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	delete(vs.bases, base)
}

// load fills the view, reading only the blocks that known lacks in the same version.
func (v *view) load(s store, known *view) error {
	var id, version int64
	versions := map[int64]int64{}
	err := s.each("SELECT id, version FROM index_blocks WHERE id BETWEEN $1 AND $2", blockRange(v.base),
		[]any{&id, &version}, func() { versions[id] = version })
	if err != nil {
		return err
	}
	for id, version := range versions {
		b := known.blocks[id]
		if b == nil || b.version != version {
			if b, err = s.loadBlock(id); err != nil {
				return err
			}
		}
		v.blocks[id] = b
		v.chunks += b.used.count()
		for _, length := range b.lengths {
			v.terms += int(length)
		}
	}
	return nil
}
