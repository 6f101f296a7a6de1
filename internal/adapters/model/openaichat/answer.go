package openaichat

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// An answer assembles a reply from chunks. A whole answer is a stream of one chunk.
type answer struct {
	wire.Response
	chunk chunk // reused for each frame

	think   thinkFilter
	calls   calls
	size    int
	refusal strings.Builder

	// Servers send the same reasoning in several spellings at once, so each is kept apart.
	reasoningContent, reasoning, inline strings.Builder
	hasReasoningContent                 bool
	details                             details

	usage   usage
	visible int64 // output tokens apart from reasoning, where the server says

	finished  bool // a finish_reason has arrived
	truncated bool
	// settled is set when no more of the message has followed a finish_reason or a closing count.
	settled bool
}

// add takes in one chunk.
func (a *answer) add(c *chunk) *model.Error {
	before := a.size
	counts := cmp.Or(c.Usage, c.Groq.Usage)
	var finish string
	if len(c.Choices) > 0 {
		first := &c.Choices[0]
		a.addDelta(&first.Delta, false)
		// A message that follows deltas only repeats them.
		if first.Message != nil && a.size == 0 {
			a.addDelta(first.Message, true)
		}
		finish, counts = first.FinishReason, cmp.Or(counts, first.Usage)
	}
	grew := a.size > before
	if grew {
		a.settled = false
	}
	if counts.counted() {
		// Only a first count, on its own, marks the end: some servers put one on every chunk.
		a.settled = a.settled || !grew && a.size > 0 && !a.usage.counted()
		a.usage = *counts
	}
	switch fail := a.Grow(a.size - before); {
	case fail != nil:
		return fail
	case len(a.calls) > wire.MaxCalls:
		return wire.TooManyCalls()
	case finish != "":
		return a.finish(finish)
	}
	return nil
}

func (a *answer) addDelta(d *delta, whole bool) {
	if d.ReasoningContent != nil {
		a.hasReasoningContent = true
		a.keep(&a.reasoningContent, *d.ReasoningContent)
	}
	a.keep(&a.reasoning, d.Reasoning.all())
	a.keep(&a.inline, d.Content.thought)
	for i := range d.ReasoningDetails {
		a.size += a.details.add(&d.ReasoningDetails[i], whole)
	}
	if refusal := d.Refusal + d.Content.refusal; refusal != "" {
		a.keep(&a.refusal, refusal)
	}
	if text := d.Content.text; text != "" {
		a.size += len(text)
		a.say(a.think.split(text))
	}
	for i := 0; i < len(d.ToolCalls) && len(a.calls) <= wire.MaxCalls; i++ {
		a.size += a.calls.add(&d.ToolCalls[i], whole)
	}
	if d.ProviderMetadata != nil {
		a.visible = gjson.GetBytes(d.ProviderMetadata, "*.usageMetadata.candidatesTokenCount").Int()
	}
}

func (a *answer) keep(b *strings.Builder, s string) {
	b.WriteString(s)
	a.size += len(s)
}

// say records what came out of the think filter, and passes the text to the listener.
func (a *answer) say(thought, text string) {
	a.inline.WriteString(thought)
	a.Say(text)
}

func (a *answer) finish(reason string) *model.Error {
	kind, _, _ := strings.Cut(strings.ToLower(reason), ":") // Gemini adds a colon and its own reason
	switch kind {
	case "content_filter", "sensitive", "safety":
		return wire.Failure(model.Filtered, "the content filter stopped the answer (finish_reason %q)", reason)
	case "error", "network_error", "insufficient_system_resource", "abort", "function_call_filter":
		return wire.Failure(model.Busy, "the provider failed during the answer (finish_reason %q)", reason)
	case "length", "max_tokens", "model_length", "model_context_window_exceeded":
		a.truncated = true
	}
	a.finished, a.settled = true, true
	return nil
}

// Verdict implements [wire.Answer].
func (a *answer) Verdict() *model.Error {
	if a.refusal.Len() > 0 {
		return wire.Declined(a.refusal.String())
	}
	return nil
}

// Usage implements [wire.Answer].
func (a *answer) Usage() model.Usage { return a.usage.tokens(a.visible) }

// Reply implements [wire.Answer].
func (a *answer) Reply(origin string) (_ model.Reply, err error) {
	a.say(a.think.rest())
	details, detailed := a.details.merged()
	m := model.Message{
		Role:      model.Assistant,
		Text:      a.Text(),
		Reasoning: cmp.Or(a.reasoningContent.String(), a.reasoning.String(), detailed, a.inline.String()),
	}
	n := native{ReasoningDetails: details}
	m.Calls, n.ExtraContent = a.calls.finished()
	if len(m.Calls) > 0 {
		m.Calls[len(m.Calls)-1].Cut = a.truncated
		if a.hasReasoningContent {
			n.ReasoningContent = new(a.reasoningContent.String())
		}
	}
	if details != nil || n.ReasoningContent != nil || n.ExtraContent != nil {
		m.Native, err = wire.Keep(origin, n)
	}
	return model.Reply{Message: m, Truncated: a.truncated}, err
}
