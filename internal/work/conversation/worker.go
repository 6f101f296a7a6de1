package conversation

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"time"

	"beadle/internal/contracts/channel"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/pace"
)

// A conversation's messages must go in order, which River's jobs do not. So, as with runs, a node owns a conversation
// for as long as it has work there, starts that at once, and sweeps for what is due or has lost its node.

const (
	sweepInterval = time.Second
	// callTime bounds one attempt to send a part, and fetchTime one to fetch a message's files.
	callTime  = time.Minute
	fetchTime = 5 * time.Minute
	// The pause between attempts doubles up to longestRetry. With maxAttempts, they span about a day.
	longestRetry = 10 * time.Minute
	maxAttempts  = 150
	// maxFetches is less, since the customer's later messages wait behind.
	maxFetches = 6
)

func (s *Service) sweeper() {
	for ended := error(nil); ended == nil; ended = pace.Sleep(s.ctx, sweepInterval) {
		due, _ := s.runs.DB.Read.ListDue(s.ctx, db.Now(), db.NullText(s.runs.Node())) // the engine's sweep reports a lost database
		for _, c := range due {
			s.changed(key{c.Project, c.Thread}, true)
		}
	}
}

// changed wakes a conversation's listeners and, if it has work, sees to that.
func (s *Service) changed(k key, work bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l := s.listeners[k]; l != nil {
		close(l.news)
		delete(s.listeners, k)
	}
	if work && s.crew != nil {
		s.crew.Tell(k)
	}
}

func (s *Service) tend(ctx context.Context, k key, _ <-chan struct{}) {
	if err := s.work(ctx, k); err != nil && ctx.Err() == nil {
		s.runs.Log.Warn("cannot deal with a conversation's messages yet", "project", k.project, "thread", k.thread, "error", err)
	}
}

// worker is one pass over a conversation's queued messages.
type worker struct {
	Line
	row   query.Conversation
	place place
	// gone says why there is no Line, or why that is no longer the conversation's.
	gone error
}

func (s *Service) work(ctx context.Context, k key) error {
	me := db.NullText(s.runs.Node())
	row, err := s.runs.DB.Read.GetConversation(ctx, k.project, k.thread)
	if err == nil && row.Worker != me {
		var claimed int64
		err = s.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) (err error) {
			claimed, err = tx.ClaimConversation(ctx, me, k.project, k.thread)
			return err
		})
		if claimed == 0 {
			return err // its worker sees the new message before it lets go
		}
	}
	if err != nil {
		return err
	}
	w := &worker{row: row}
	if w.Line, w.gone = s.Line(ctx, k.project, row.Channel); fault.KindOf(w.gone) == fault.NotFound {
		w.Line = Line{Access: &channel.Access{Project: k.project, Name: row.Channel}, s: s}
	} else if w.gone != nil {
		return w.gone
	}
	messages, err := s.opened(s.runs.DB.Read.ListQueuedMessages(ctx, k.project, k.thread))
	if err = errors.Join(err, s.runs.Secrets.UnsealJSON(k.label(), row.Place, &w.place)); err != nil {
		return err
	} else if w.gone == nil && w.def.Type() != w.place.Type {
		w.gone = fmt.Errorf("the conversation was on %s, and the channel is now of type %s", w.place.Type, w.def.Type())
	}

	// Each outcome is stored before the next message is begun. The last shares a commit with the release.
	var outcome db.Change
	waiting := map[bool]bool{} // by whether they are inbound
	for _, m := range messages {
		if inbound := m.Author == Customer; !waiting[inbound] {
			if outcome != nil {
				if err := s.runs.DB.Write(ctx, outcome); err != nil {
					return err
				}
			}
			outcome, waiting[inbound] = w.attempt(ctx, m)
		}
	}
	return s.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		released, err := tx.ReleaseConversation(ctx, query.ReleaseConversationParams{Project: k.project, Thread: k.thread, Worker: me, Seq: row.Seq})
		if released == 0 {
			tx.After(func() { s.changed(k, true) })
		}
		if err != nil || outcome == nil {
			return err
		}
		return outcome(ctx, tx)
	})
}

// attempt deals with a message if it is due. It returns the change that records the outcome, and whether the message is still queued.
func (w *worker) attempt(ctx context.Context, m *message) (outcome db.Change, waits bool) {
	inbound := m.Author == Customer
	var err error
	switch {
	case m.Due > db.Now():
		return w.postpone(m, m.Due), true
	case w.gone != nil:
		err = channel.Refuse("%w", w.gone)
	default:
		var stored bool
		if stored, err = w.try(ctx, m); stored {
			return nil, false
		}
	}
	_, final := errors.AsType[channel.Refusal](err)
	switch pause, throttled := errors.AsType[channel.Throttled](err); {
	case err == nil:
		if m.Error = ""; m.Status == queued {
			m.Status = done
		}
		return func(ctx context.Context, tx db.Tx) error { return w.s.update(ctx, tx, m) }, false
	case throttled:
		return w.postpone(m, db.Now()+min(time.Duration(pause), time.Hour).Microseconds()), true
	case ctx.Err() != nil:
		return nil, true
	}

	m.Attempts, m.Error = m.Attempts+1, w.masked(ctx, err)
	what := "a message to " + m.Thread + " was not delivered"
	if inbound {
		what, final = "a message in "+m.Thread+" was not answered", final || m.Files != nil && m.Attempts >= maxFetches
	}
	if !final && m.Attempts < maxAttempts {
		if bits.OnesCount64(uint64(m.Attempts)) == 1 { // so that an outage does not flood the log
			w.Report(ctx, m.Run, fmt.Sprintf("%s on attempt %d, and will be tried again: %s", what, m.Attempts, m.Error))
		}
		return w.postpone(m, db.Now()+min(time.Second/2<<min(m.Attempts-1, 20), longestRetry).Microseconds()), true
	}
	w.Report(ctx, m.Run, what+": "+m.Error)
	m.Status = failed
	return func(ctx context.Context, tx db.Tx) error {
		if failure := w.s.update(ctx, tx, m); failure != nil || !inbound || w.gone != nil {
			return failure
		}
		return w.excuse(ctx, tx, m, err)
	}, false
}

func (w *worker) try(ctx context.Context, m *message) (stored bool, err error) {
	defer func() {
		if p := recover(); p != nil { // or the message would end the process at every start
			err = channel.Refuse("it met a bug in Beadle: %v", p)
		}
	}()
	if m.Files != nil {
		select {
		case w.s.heavy <- struct{}{}:
		case <-ctx.Done():
			return false, ctx.Err()
		}
		defer func() {
			for i := range m.Files {
				m.Files[i].Data = nil
			}
			<-w.s.heavy
		}()
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTime)
	defer cancel()
	if m.Author == Customer {
		return w.answer(ctx, m)
	}
	return false, w.deliver(ctx, m)
}

// postpone holds back a message, and those behind it.
func (w *worker) postpone(m *message, until int64) db.Change {
	return func(ctx context.Context, tx db.Tx) error {
		if err := w.s.update(ctx, tx, m); err != nil {
			return err
		}
		return tx.PostponeMessages(ctx, query.PostponeMessagesParams{Project: m.Project, Thread: m.Thread, Due: until, Inbound: m.Author == Customer})
	}
}

// masked returns an error's text without the project's secrets, which a service may echo.
func (l Line) masked(ctx context.Context, failure error) string {
	mask, err := l.s.runs.Secrets.Masker(ctx, l.Project)
	if err != nil {
		return err.Error()
	}
	return mask.Text(failure.Error())
}
