package conversation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"beadle/internal/contracts/channel"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/file"
	"beadle/internal/ground/id"
	"beadle/internal/work/answer"
	"beadle/internal/work/attachment"
)

// Take stores all that an event tells, and returns once that is on disk. Its error asks the service to send it again.
func (l Line) Take(ctx context.Context, e channel.Event) error {
	for _, trouble := range e.Troubles {
		l.Report(ctx, "", trouble)
	}
	for i := 0; l.Settings().Target != nil && i < len(e.Messages); i++ {
		if _, err := l.Receive(ctx, e.Messages[i], false); fault.KindOf(err) == fault.Invalid {
			l.Report(ctx, "", "a message was dropped: "+err.Error())
		} else if err != nil {
			return err
		}
	}
	return nil
}

var errNotNow = fault.New(fault.Conflict, "the message must be queued") // a conflict, as errRepeat is

// Receive stores a customer's message, and returns its run if that starts at once. A repeat does nothing. A live caller
// has held the customer to the allowance, and will watch the run; it is told if the message is refused.
func (l Line) Receive(ctx context.Context, in channel.Message, live bool) (*run.Watcher, error) {
	s, settings := l.s, l.Settings()
	m := &message{content: content{Text: in.Text, Files: in.Files, Groups: in.Groups, Variables: in.Variables, Outside: in.Outside, Overheard: in.Overheard}}
	m.Project, m.Thread, m.Author, m.Created = l.Project, l.Thread(in.Conversation), Customer, min(in.Sent.UnixMicro(), db.Now())
	m.Event = db.NullText(digest(l.Name, in.ID))
	if err := errors.Join(id.Check("the conversation's id", m.Thread), id.Check("the user's id", in.User), Post{Text: m.Text, Files: m.Files}.fromCustomer()); err != nil {
		return nil, err
	}
	if err := l.admitFiles(ctx, cmp.Or(in.Source, in.User), m.Files); err != nil && live {
		return nil, fault.New(fault.TooLarge, "%w", err)
	} else if m.Excess = err != nil; m.Excess {
		for i := range m.Files {
			m.Files[i].Data = nil
		}
	}
	veil := answer.Veil(l.Catalog, l.Catalog.Lookup(*settings.Target))
	c := query.OpenConversationParams{Channel: l.Name, EndUser: in.User, Place: s.runs.Secrets.SealJSON(m.key().label(), place{in.From, l.def.Type()}), Veiled: veil.All || veil.Screen != nil}

	age := time.Since(in.Sent)
	late := age > time.Duration(settings.MaxAge)
	// Most messages start their run in the transaction that stores them.
	if !late && (live || m.Files == nil && s.runs.Pace.Take(ctx, l.Allowance(in.User)) == 0) {
		req := l.request(m, in.User, in.From, nil)
		req.Unwatched, req.With = !live, func(ctx context.Context, tx db.Tx, runID string) error {
			m.Status, m.Run = done, runID
			return s.open(ctx, tx, s.runs, c, m, func(state query.OpenConversationRow) error {
				if state.HeldBy != "" || state.Behind > 0 {
					return errNotNow
				}
				return nil
			})
		}
		switch w, err := s.runs.Start(ctx, req); {
		case err == nil:
			return w, nil
		case errors.Is(err, errRepeat):
			return nil, nil
		case live && aboutFiles(err, m):
			return nil, err
		}
	}

	if m.Status, m.Run, m.Unheard = queued, "", true; late {
		m.Status, m.Error = kept, fmt.Sprintf("it came %s late, which is beyond the channel's max_age", age.Round(time.Second))
	}
	folder := id.New("msg")
	err := s.keep(ctx, m, folder)
	if err == nil {
		err = s.runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return s.open(ctx, tx, s.runs, c, m, nil) })
	}
	if errors.Is(err, errRepeat) {
		return nil, s.runs.Files.DeleteRun(ctx, m.Project, folder)
	} else if err == nil && late {
		l.Report(ctx, "", "a message in "+m.Thread+" was kept but not answered: "+m.Error)
	}
	return nil, err
}

func (p Post) fromCustomer() error {
	if err := p.check(); err != nil && !errors.Is(err, channel.ErrTooLarge) { // which the customer is told later
		return fault.New(fault.Invalid, "%w", err)
	}
	return nil
}

// keep stores those of a message's files that are at hand, up to as many as a run takes.
func (s *Service) keep(ctx context.Context, m *message, folder string) error {
	for i, f := range m.Files[:min(len(m.Files), attachment.MaxFiles)] {
		if f.Data != nil && f.Stored.Run == "" {
			m.Files[i].Stored, m.Files[i].Size = run.Stored{Run: folder, Name: strconv.Itoa(i + 1)}, len(f.Data)
			if err := s.runs.Files.Put(ctx, m.fileKey(i), f.Data); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *message) fileKey(i int) file.Key {
	return file.Key{Project: m.Project, Run: m.Files[i].Stored.Run, Name: m.Files[i].Stored.Name}
}

// aboutFiles reports whether a run was refused for what the customer attached. Any other cause is not theirs to know.
func aboutFiles(err error, m *message) bool {
	text := err.Error()
	return fault.KindOf(err) == fault.Invalid && m.Files != nil &&
		(strings.HasPrefix(text, "files") || strings.HasPrefix(text, "the file") || strings.HasPrefix(text, "a file"))
}
