// Package crew keeps at most one goroutine at work on each of many things, for as long as there is news of it.
package crew

import (
	"context"
	"sync"
)

// Work does all that a thing needs. It is called again if it leaves news unread.
type Work[K comparable] func(ctx context.Context, key K, news <-chan struct{})

// Crew is one node's workers, by the key of what each works on.
type Crew[K comparable] struct {
	work Work[K]
	ctx  context.Context
	stop context.CancelFunc
	busy sync.WaitGroup

	mu   sync.Mutex
	news map[K]chan struct{}
}

// New returns a crew with nobody at work.
func New[K comparable](work Work[K]) *Crew[K] {
	c := &Crew[K]{work: work, news: map[K]chan struct{}{}}
	c.ctx, c.stop = context.WithCancel(context.Background())
	return c
}

// Context ends when the crew is closed.
func (c *Crew[K]) Context() context.Context { return c.ctx }

// Tell has a worker look at a thing after this call began: a new one, or the one that it has.
func (c *Crew[K]) Tell(key K) { c.rouse(key, true) }

// Keep gives a thing a worker if it has none, and otherwise disturbs nobody.
func (c *Crew[K]) Keep(key K) { c.rouse(key, false) }

func (c *Crew[K]) rouse(key K, tell bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch news := c.news[key]; {
	case c.ctx.Err() != nil:
	case news == nil:
		news = make(chan struct{}, 1)
		c.news[key] = news
		c.busy.Go(func() {
			for again := true; again; again = !c.dismiss(key) {
				c.work(c.ctx, key, news)
			}
		})
	case tell && len(news) == 0:
		news <- struct{}{}
	}
}

// dismiss forgets a worker, unless news has come since it last looked.
func (c *Crew[K]) dismiss(key K) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case <-c.news[key]:
		return c.ctx.Err() != nil
	default:
		delete(c.news, key)
		return true
	}
}

// Close ends the workers' context, and waits for them. No more are started.
func (c *Crew[K]) Close() {
	c.mu.Lock() // so that none starts during the wait
	c.stop()
	c.mu.Unlock()
	c.busy.Wait()
}
