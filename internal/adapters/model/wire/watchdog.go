package wire

import (
	"context"
	"sync"
	"time"

	"beadle/internal/contracts/model"
)

// A watchdog cancels a request whose answer has stopped arriving. Feeding it only notes the time,
// which is cheaper than resetting a timer for every chunk.
type watchdog struct {
	mu     sync.Mutex
	timer  *time.Timer // nil when there is no limit, and once stopped
	start  time.Time
	fed    time.Duration // since start
	paused bool
}

// watch starts a watchdog. With no patience given it never fires.
func watch(patience time.Duration, cancel context.CancelCauseFunc) *watchdog {
	w := &watchdog{start: time.Now()}
	if patience <= 0 {
		return w
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(patience, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		switch quiet := time.Since(w.start) - w.fed; {
		case w.timer == nil:
		case w.paused:
			w.timer.Reset(patience)
		case quiet < patience:
			w.timer.Reset(patience - quiet)
		default:
			cancel(Failure(model.Stalled, "the model sent nothing for %v", patience))
		}
	})
	return w
}

// feed notes that some of the answer has arrived.
func (w *watchdog) feed() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fed, w.paused = time.Since(w.start), false
}

// pause holds the watchdog until it is next fed, so that a slow listener is not taken for a
// stalled model.
func (w *watchdog) pause() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.paused = true
}

func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
}
