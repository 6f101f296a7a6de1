package run

import (
	"sync"

	"beadle/internal/ground/redact"
)

// feed is an execution's news, for any number of watchers. It only grows, and each watcher keeps its
// own place in it, so a slow one neither holds the run up nor needs a buffer.
type feed struct {
	mu sync.Mutex
	news
	// Each is made when someone waits: for any news, or only for the end or trouble.
	changed, upset signal
}

// news is a feed at one moment.
type news struct {
	entries []entry
	mask    *redact.Masker // for the entries' steps
	veil    Veil
	trouble error // why the run cannot be saved just now
	closed  bool
	settled *outcome // nil in a closed feed means that the run goes on elsewhere
}

// outcome is a run that has ended or started waiting, as anyone sees it and as a privy watcher does.
type outcome struct{ shown, privy Run }

// entry is a step that is on disk, or a piece of the text of one that is being made.
type entry struct {
	step   *Step
	stored bool
	text   string
}

func (f *feed) add(entries ...entry) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.entries = append(f.entries, entries...)
	f.changed.fire()
}

func (f *feed) close(settled *outcome, last ...entry) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.closed {
		f.entries, f.closed, f.settled = append(f.entries, last...), true, settled
		f.changed.fire()
		f.upset.fire()
	}
}

func (f *feed) setMask(mask *redact.Masker) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.mask = mask
}

func (f *feed) setVeil(veil Veil) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.veil = veil
}

// setTrouble reports whether the trouble is new.
func (f *feed) setTrouble(err error) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	fresh := f.trouble == nil && err != nil
	if f.trouble = err; fresh {
		f.changed.fire()
		f.upset.fire()
	}
	return fresh
}

// read returns the feed as it is, and a channel that is closed when it changes. A quiet reader is not
// woken for entries.
func (f *feed) read(quiet bool) (news, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if quiet {
		return f.news, f.upset.await()
	}
	return f.news, f.changed.await()
}

type signal chan struct{}

func (s *signal) await() <-chan struct{} {
	if *s == nil {
		*s = make(signal)
	}
	return *s
}

func (s *signal) fire() {
	if *s != nil {
		close(*s)
		*s = nil
	}
}
