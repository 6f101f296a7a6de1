package browser

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"beadle/internal/contracts/browser"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/pace"
)

const (
	// maxWorking and maxParked bound a node's browsers. They are counted apart, so that slow approvers hold up nobody.
	maxWorking = 4
	maxParked  = 8
	// leastLeft lets a submission that was approved at the last moment still be sent.
	leastLeft = 10 * time.Second
	// checkEvery is how soon a browser is closed once its run has ended elsewhere.
	checkEvery = 5 * time.Second
)

// Pool holds a node's browsers.
type Pool struct {
	source  browser.Source
	net     *egress.Guard
	reads   egress.Sender
	working chan struct{}

	mu      sync.Mutex
	parked  []*parked // oldest first
	keepers sync.WaitGroup
}

// parked is the browser of a call that awaits approval.
type parked struct {
	call    string
	browser *session
	left    time.Duration
	end     context.CancelFunc
}

// NewPool returns a pool of browsers from a source. Approved submissions are sent through net, and all else
// that a remote browser asks for through reads, which must follow no redirect.
func NewPool(source browser.Source, net *egress.Guard, reads egress.Sender) *Pool {
	return &Pool{source: source, net: net, reads: reads, working: make(chan struct{}, maxWorking)}
}

// Close closes the parked browsers. Call it once the runs have stopped.
func (p *Pool) Close() {
	p.mu.Lock()
	for _, entry := range p.parked {
		entry.end()
	}
	p.mu.Unlock()
	p.keepers.Wait()
}

func (p *Pool) open(ctx context.Context, s run.Scope, spec *Spec) (*session, error) {
	source, err := spec.source(s)
	if err != nil {
		return nil, err
	}
	b := newSession(p, spec)
	if err := p.work(ctx, b); err != nil {
		return nil, err
	} else if err := b.start(ctx, source); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

// work waits until a browser has one of the places for those that work.
func (p *Pool) work(ctx context.Context, b *session) error {
	if b.place != nil {
		return nil
	}
	select {
	case p.working <- struct{}{}:
		b.place = p.working
		return nil
	case <-ctx.Done():
		return run.Final(fmt.Errorf("all %d of the server's browsers were busy until the time was up", maxWorking))
	}
}

// park keeps a browser for the call at s, which has so much of its time left.
func (p *Pool) park(s run.Scope, b *session, left, keep time.Duration) {
	b.rest()
	ctx, end := context.WithTimeout(context.Background(), keep)
	entry := &parked{s.ID(16), b, left, end}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.parked = append(p.parked, entry); len(p.parked) > maxParked {
		p.parked[len(p.parked)-maxParked-1].end()
	}
	engine, project, runID := s.Engine(), s.Request().Project, s.RunID()
	p.keepers.Go(func() {
		defer end()
		for pace.Sleep(ctx, checkEvery) == nil {
			if r, err := engine.Get(ctx, project, runID); err == nil && !r.Ended.IsZero() {
				break
			}
		}
		if p.take(func(other *parked) bool { return other == entry }) != nil {
			b.close()
		}
	})
}

// resume returns the browser of the call at s, if it is still here.
func (p *Pool) resume(s run.Scope) (_ *session, left time.Duration) {
	call := s.ID(16)
	entry := p.take(func(entry *parked) bool { return entry.call == call })
	if entry == nil {
		return nil, 0
	}
	entry.end()
	return entry.browser, max(entry.left, leastLeft)
}

func (p *Pool) take(match func(*parked) bool) *parked {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.parked, match)
	if i < 0 {
		return nil
	}
	entry := p.parked[i]
	p.parked = slices.Delete(p.parked, i, i+1)
	return entry
}
