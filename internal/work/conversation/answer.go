package conversation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"beadle/internal/contracts/channel"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/work/answer"
)

// request is the run for a message. What the agent missed goes in front of its input, and so passes the same guardrails.
func (l Line) request(m *message, user string, from channel.Place, missed []*message) run.Request {
	settings := l.Settings()
	req := run.Request{
		Project: l.Project, Target: settings.Target.String(), Thread: m.Thread, User: user, Groups: m.Groups,
		Channel: l.Name, Via: channel.Kind, Caller: ref(l.Name).String(), Outside: m.Outside, Overheard: m.Overheard,
	}
	var lines []string
	for _, earlier := range slices.Backward(missed) {
		line := earlier.Author + ": " + model.Head(earlier.Text, maxMissedText)
		for _, f := range earlier.Files {
			line += " [file: " + f.Name + "]"
		}
		lines, req.Outside = append(lines, line), req.Outside || earlier.Outside
	}
	before := ""
	if lines != nil {
		before = model.Data("messages in this conversation that you did not see", strings.Join(lines, "\n"))
	}
	req.Input, req.Outside = schema.Quote(answer.Paragraphs(before, m.Text)), req.Outside && !settings.Trusted
	if len(settings.Variables)+len(m.Variables) > 0 {
		variables := map[string]json.RawMessage{}
		maps.Copy(variables, settings.Variables)
		maps.Copy(variables, m.Variables)
		req.Variables, _ = schema.Marshal(variables) // JSON that was parsed
	}
	req.Metadata, _ = schema.Marshal(struct {
		Channel string `json:"channel"`
		Name    string `json:"name,omitempty"`
	}{l.Name, from.Name})
	for _, f := range m.Files {
		req.Files = append(req.Files, run.File{Name: f.Name, Type: f.Type, Data: f.Data, Spoken: f.Spoken, Trusted: settings.Trusted})
	}
	return req
}

// An agent is told of so many messages that it missed, and so many bytes of each.
const (
	maxMissed     = 50
	maxMissedText = 2000
)

// answer starts the run for a queued message, unless staff have the conversation. It reports whether it has stored the outcome.
func (w *worker) answer(ctx context.Context, m *message) (stored bool, err error) {
	s := w.s
	if w.Settings().Target == nil {
		return false, channel.Refuse("the channel no longer has a target")
	} else if w.row.HeldBy == "" {
		if paused, err := s.runs.Paused(ctx, m.Project); err != nil || paused {
			return false, cmp.Or(err, error(channel.Throttled(pausedFor)))
		} else if wait := s.runs.Pace.Take(ctx, w.Allowance(w.row.EndUser)); wait > 0 {
			return false, channel.Throttled(wait)
		}
	}
	if m.Excess {
		return false, errNoRoom
	} else if err := w.load(ctx, m); err != nil {
		return false, err
	} else if _, fetched := w.Channel.(channel.Fetcher); fetched && w.admitFiles(ctx, w.row.EndUser, m.Files) != nil {
		return false, errNoRoom
	}
	// The conversation is read again, since fetching takes time and each run moves it on.
	c, err := s.runs.DB.Read.GetConversation(ctx, m.Project, m.Thread)
	if err != nil {
		return false, err
	} else if c.HeldBy != "" {
		m.Status = kept
		return false, s.keep(ctx, m, m.id())
	}
	missed, err := s.opened(s.runs.DB.Read.ListMessages(ctx, query.ListMessagesParams{
		Project: m.Project, Thread: m.Thread, After: c.Behind - 1, Before: m.Seq, Most: maxMissed,
	}))
	if err != nil {
		return false, err
	}
	req := w.request(m, c.EndUser, w.place.Place, slices.DeleteFunc(missed, func(m *message) bool { return !m.Unheard || m.Status == failed }))
	req.Unwatched, req.With = true, func(ctx context.Context, tx db.Tx, runID string) error {
		if err := tx.LockConversation(ctx, m.Project, m.Thread); err != nil { // so that the next statement sees every message
			return err
		} else if heldBy, err := tx.CatchUp(ctx, m.Project, m.Thread, m.Seq); err != nil || heldBy != "" {
			return cmp.Or(err, error(channel.Throttled(0)))
		}
		taken := *m
		taken.Status, taken.Run, taken.Error = done, runID, ""
		return s.update(ctx, tx, &taken)
	}
	_, err = s.runs.Start(ctx, req)
	switch kind := fault.KindOf(err); {
	case err == nil, errors.Is(err, errRepeat):
		return true, nil
	case kind == fault.Busy:
		return false, channel.Throttled(time.Second)
	case aboutFiles(err, m):
		return false, channel.Refuse("%w", fileError{err})
	case kind == fault.Invalid, kind == fault.Conflict, kind == fault.NotFound, kind == fault.Forbidden:
		return false, channel.Refuse("%w", err)
	}
	return false, err
}

// pausedFor is how often a message looks whether its project is still paused.
const pausedFor = 3 * time.Second

// fileError is a cause that the customer is told.
type fileError struct{ error }

// load brings a message's files into memory.
func (w *worker) load(ctx context.Context, m *message) (err error) {
	size := 0
	for i := range m.Files {
		f := &m.Files[i]
		switch fetcher, ok := w.Channel.(channel.Fetcher); {
		case size+f.Size > channel.MaxFiles:
			err = channel.ErrTooLarge
		case f.Stored.Run != "":
			if f.Data, err = w.s.runs.Files.Get(ctx, m.fileKey(i)); fault.KindOf(err) == fault.NotFound {
				err = channel.Refuse("%w", run.ErrGone)
			}
		case ok:
			f.Data, err = fetcher.Fetch(ctx, w.Access, f.Ref)
		}
		if f.Size, size = len(f.Data), size+len(f.Data); err == nil && size > channel.MaxFiles {
			err = channel.ErrTooLarge
		}
		if _, final := errors.AsType[channel.Refusal](err); final {
			return channel.Refuse("%w", fileError{fmt.Errorf("%q: %w", f.Name, err)})
		} else if err != nil {
			return err
		}
	}
	return nil
}

// excuse tells the customer that their message came to nothing.
func (w *worker) excuse(ctx context.Context, tx db.Tx, m *message, why error) error {
	var notice message
	notice.Project, notice.Thread, notice.Author, notice.Text = m.Project, m.Thread, Notice, w.Settings().Notices.Failed
	if _, ok := errors.AsType[fileError](why); ok {
		notice.Text = w.Settings().Notices.File + " " + m.Error // which has no secret in it
	} else if notice.Text == "" {
		return nil
	}
	return w.s.reply(ctx, tx, w.s.runs, w.Channel, notice)
}
