package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/project"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/schema"
	"beadle/internal/work/attachment"
	"beadle/internal/work/thread"
)

const (
	readOnName = "read_cut_text"
	// noticeRoom is more than a notice takes. A text that is over a limit by less is left whole.
	noticeRoom = 200
	// leastShown is the length at which cutting stops.
	leastShown = 300
)

// passage is a result or an attached text, of which a model may be shown only the start.
type passage struct {
	scope   run.Scope
	whole   string
	name    string // of the attachment, if it is one
	shown   string
	file    string // that holds the whole, once it has been cut
	message int    // its place in the turn
}

// cut sets what is shown. The first time that is less than all, it saves the whole.
func (p *passage) cut(ctx context.Context, limit int) (err error) {
	if p.shown = p.whole; len(p.whole) > limit+noticeRoom {
		p.file = "t" + p.scope.ID(5)
		p.shown = excerpt(p.whole, p.file, 0, limit)
		_, err = p.scope.At("cut").Note(ctx, "cut", "", func(step *run.Step) error {
			step.Output = schema.Quote(p.file)
			return p.scope.Save(p.file, []byte(p.whole))
		})
	}
	if p.name != "" {
		p.shown = model.Data(p.name, p.shown)
	}
	return err
}

// excerpt returns up to limit bytes of a text from an offset, and says how to get the rest.
func excerpt(whole, id string, offset, limit int) string {
	offset = len(model.Head(whole, offset))
	part := model.Head(whole[offset:], limit)
	if end := offset + len(part); end < len(whole) {
		return fmt.Sprintf("%s\n\n[Cut at byte %d of %d. To read on, call %s with the id %q and the offset %[2]d.]",
			part, end, len(whole), readOnName, id)
	}
	return part
}

// quote is the agent's [answer.Quoter].
func (a *stint) quote(ctx context.Context, s run.Scope, file attachment.Text) (string, error) {
	p := passage{scope: s, whole: file.Text, name: file.Name}
	err := p.cut(ctx, a.limit)
	a.keep(p, 0)
	return p.shown, err
}

// keep notes a passage in a message of the turn, in case it must be cut further.
func (t *turn) keep(p passage, message int) {
	if p.message = message; len(p.whole) > leastShown+noticeRoom {
		t.long = append(t.long, p)
	}
}

// cutIn lists the files behind the passages of a message that have been cut.
func (t *turn) cutIn(message int) (files []run.Stored) {
	for _, p := range t.long {
		if p.message == message && p.file != "" {
			files = append(files, run.Stored{Run: p.scope.RunID(), Name: p.file})
		}
	}
	return files
}

// cuttable returns how much the turn's passages show in all and at most, unless they can be cut no further.
func (a *stint) cuttable() (total, longest int) {
	for i := 0; a.limit > leastShown && i < len(a.long); i++ {
		total, longest = total+len(a.long[i].shown), max(longest, len(a.long[i].shown))
	}
	return total, longest
}

// canShorten reports whether [stint.shorten] has anything to take from.
func (a *stint) canShorten() bool {
	total, _ := a.cuttable()
	return total+a.past.Size()+len(a.profile.Memories)+len(a.found) > 0
}

// shorten makes room in the context window. It halves whichever is largest: the history, by a summary at s,
// this turn's passages, what was looked up for it, or the memories, of which the oldest go.
func (a *stint) shorten(ctx context.Context, s run.Scope) error {
	total, longest := a.cuttable()
	memories, found := 0, 0
	for _, source := range a.found {
		found += len(source.Text) + 1
	}
	for _, m := range a.profile.Memories {
		memories += len(m.Text)
	}
	switch {
	case s.Recorded() || a.past.Size() > max(total, memories, found):
		summary, err := a.past.Shorten(ctx, s, project.Helper(s.Catalog(), a.voice.Model()))
		if summary != (thread.Summary{}) {
			a.Summary = summary
		}
		return err
	case found > max(total, memories):
		if a.found = a.found[:(len(a.found)+1)/2]; len(a.found) == 1 {
			if a.found[0].Text = model.Head(a.found[0].Text, len(a.found[0].Text)/2); len(a.found[0].Text) < leastShown {
				a.found = nil
			}
		}
		return nil
	case memories >= total:
		a.profile.Memories = a.profile.Memories[(len(a.profile.Memories)+1)/2:]
		return nil
	}
	a.limit = max(min(a.limit, longest)/2, leastShown)
	for i := range a.long {
		p := &a.long[i]
		m, before := &a.Messages[p.message], p.shown
		if err := p.cut(ctx, a.limit); err != nil {
			return err
		}
		m.Text, m.Cut = strings.Replace(m.Text, before, p.shown, 1), a.cutIn(p.message)
	}
	return nil
}

var readOnTool = sync.OnceValue(func() tool.Builtin {
	return tool.NewBuiltin(readOnName, "Reads more of a text that was cut.", `{
		"id": {"type": "string", "description": "As the notice of the cut gives it."},
		"offset": {"type": "integer", "minimum": 0, "maximum": 2000000000, "description": "The byte to start at."}}`)
})

// readOn reads only the files that the conversation refers to.
func (a *stint) readOn(cut []run.Stored) func(context.Context, tool.Invocation) (any, error) {
	return func(_ context.Context, in tool.Invocation) (any, error) {
		id, offset := gjson.GetBytes(in.Arguments, "id").Str, int(gjson.GetBytes(in.Arguments, "offset").Int())
		i := slices.IndexFunc(cut, func(file run.Stored) bool { return file.Name == id })
		if i < 0 {
			return "", errors.New("no text with that id was cut in this conversation")
		}
		whole, err := in.Scope.Load(cut[i])
		if err == nil && offset >= len(whole) {
			return "", fmt.Errorf("the text has only %d bytes", len(whole))
		}
		return excerpt(string(whole), id, offset, a.limit), err
	}
}
