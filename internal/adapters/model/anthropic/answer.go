package anthropic

import (
	"cmp"
	"slices"
	"strings"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// An answer assembles a reply from blocks. A whole answer is a stream whose blocks start complete.
type answer struct {
	wire.Response
	event  event // reused for each frame
	blocks []growing
	stop   stop
	usage  usage
}

// growing is a block, and what has been added to its thinking or its input.
type growing struct {
	block
	index int
	more  []byte
}

func (a *answer) start(w *whole) *model.Error {
	a.stop, a.usage = w.stop, w.Usage
	for i, b := range w.Content {
		if fail := a.open(i, b); fail != nil {
			return fail
		}
	}
	return nil
}

func (a *answer) open(index int, b block) *model.Error {
	if len(a.blocks) > 2*wire.MaxCalls { // each call may have text or thinking before it
		return wire.TooManyCalls()
	}
	g := growing{block: b, index: index}
	if b.Thinking != nil {
		g.more = []byte(*b.Thinking)
	}
	a.blocks = append(a.blocks, g)
	a.Say(b.Text)
	return a.Grow(wire.EntryCost + len(b.Text) + len(g.more) + len(b.Signature) + len(b.Data) + len(b.ID) + len(b.Name) + len(b.Input))
}

func (a *answer) extend(e *event, data []byte) *model.Error {
	d := &e.Delta
	for i := range slices.Backward(a.blocks) {
		if b := &a.blocks[i]; b.index == e.Index {
			b.more = append(append(b.more, d.Thinking...), d.JSON...)
			b.Text, b.Signature = cmp.Or(b.Text, d.Text), cmp.Or(d.Signature, b.Signature)
			a.Say(d.Text)
			return a.Grow(len(d.Text) + len(d.Thinking) + len(d.JSON) + len(d.Signature))
		}
	}
	return wire.Garbled(data)
}

// Verdict implements [wire.Answer].
func (a *answer) Verdict() *model.Error {
	switch why := a.stop.Details; a.stop.Reason {
	case "refusal":
		return wire.Declined(cmp.Or(why.Explanation, why.Category, "it gave no reason"))
	case "pause_turn": // only the provider's own tools should pause a turn, and none is offered
		return wire.Failure(model.Broken, "the provider paused the answer before its end (pause_turn)")
	}
	return nil
}

// Reply implements [wire.Answer].
func (a *answer) Reply(origin string) (_ model.Reply, err error) {
	truncated := a.stop.Reason == "max_tokens" || a.stop.Reason == "model_context_window_exceeded"
	m := model.Message{Role: model.Assistant}
	var thoughts []string
	var n native
	for i, b := range a.blocks {
		switch {
		case b.Text != "":
			m.Text = a.Text()
		case b.Type == "tool_use":
			arguments, cut := cmp.Or(string(b.more), string(b.Input)), truncated && i == len(a.blocks)-1
			m.Calls = wire.AddCall(m.Calls, model.Call{ID: b.ID, Name: b.Name, Arguments: arguments, Cut: cut})
		case b.Type == "thinking":
			if b.Thinking = new(string(b.more)); len(b.more) > 0 {
				thoughts = append(thoughts, *b.Thinking)
			}
			fallthrough
		case b.Type == "redacted_thinking":
			n.Thinking = append(n.Thinking, wire.Place(b.block, &m))
		}
	}
	if m.Reasoning = strings.Join(thoughts, "\n\n"); n.Thinking != nil {
		m.Native, err = wire.Keep(origin, n)
	}
	return model.Reply{Message: m, Truncated: truncated}, err
}
