package bedrock

import (
	"strings"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

type usage struct {
	Input      float64 `json:"inputTokens"` // apart from the cache
	Cached     float64 `json:"cacheReadInputTokens"`
	CacheWrite float64 `json:"cacheWriteInputTokens"`
	Output     float64 `json:"outputTokens"`
}

func (u usage) tokens() model.Usage {
	read, written := wire.Count(u.Cached), wire.Count(u.CacheWrite)
	return model.Usage{Input: wire.Count(u.Input) + read + written, Cached: read, CacheWrite: written, Output: wire.Count(u.Output)}
}

// A delta is a piece of one block. A block of a whole answer is a single piece.
type delta struct {
	Text      string `json:"text"`
	Reasoning struct {
		Text      string `json:"text"`
		Signature string `json:"signature"`
		Redacted  []byte `json:"redactedContent"`
	} `json:"reasoningContent"`
	Call struct {
		ID    string `json:"toolUseId"`
		Name  string `json:"name"`
		Type  string `json:"type"`
		Input string `json:"input"`
	} `json:"toolUse"`
}

// A draft is a block that is still arriving.
type draft struct {
	textBefore                  string
	id, name, kind              string
	input, reasoning, signature []byte
	redacted                    []byte
}

// An answer assembles a reply.
type answer struct {
	*wire.Response
	blocks  []*draft
	byIndex map[int]*draft
	usage   usage
	stop    string
}

func (a *answer) whole(body []byte) *model.Error {
	var whole struct {
		Output struct {
			Message message `json:"message"`
		} `json:"output"`
		Stop  string `json:"stopReason"`
		Usage usage  `json:"usage"`
	}
	if fail := wire.Unmarshal(body, &whole); fail != nil {
		return fail
	}
	if whole.Stop == "" {
		return wire.Unexpected(body)
	}
	a.stop, a.usage = whole.Stop, whole.Usage
	if fail := a.stopped(); fail != nil {
		return fail
	}
	for i, b := range whole.Output.Message.Content {
		d := delta{Text: b.Text}
		if r := b.Reasoning; r != nil {
			d.Reasoning.Text, d.Reasoning.Signature, d.Reasoning.Redacted = r.Plain.Text, r.Plain.Signature, r.Redacted
		}
		if c := b.Call; c != nil {
			d.Call.ID, d.Call.Name, d.Call.Type, d.Call.Input = c.ID, c.Name, c.Type, wire.Arguments(c.Input)
		}
		if fail := a.add(i, &d); fail != nil {
			return fail
		}
	}
	return nil
}

func (a *answer) add(index int, d *delta) *model.Error {
	c, r := &d.Call, &d.Reasoning
	size := len(d.Text) + len(c.ID) + len(c.Name) + len(c.Input) + len(r.Text) + len(r.Signature) + len(r.Redacted)
	b := a.byIndex[index]
	if b == nil {
		if len(a.blocks) == wire.MaxCalls {
			return wire.TooManyCalls()
		}
		b = &draft{textBefore: a.Text()}
		a.blocks, a.byIndex[index] = append(a.blocks, b), b
	}
	if c.ID != "" || c.Name != "" {
		b.id, b.name, b.kind = c.ID, c.Name, c.Type
	}
	b.input, b.reasoning = append(b.input, c.Input...), append(b.reasoning, r.Text...)
	b.signature, b.redacted = append(b.signature, r.Signature...), append(b.redacted, r.Redacted...)
	a.Say(d.Text)
	return a.Grow(size)
}

// stopped returns the failure, if any, that the reason to stop stands for.
func (a *answer) stopped() *model.Error {
	switch a.stop {
	case "guardrail_intervened", "content_filtered":
		return wire.Failure(model.Filtered, "the content filter stopped the answer (%s)", a.stop)
	case "refusal":
		return wire.Declined("it gave no reason")
	case "malformed_model_output", "malformed_tool_use": // another sample is usually sound
		return wire.Failure(model.Broken, "the model wrote an answer that is not valid (%s)", a.stop)
	}
	return nil
}

func (a *answer) reply(origin string) (_ model.Reply, err error) {
	full := a.stop == "model_context_window_exceeded"
	reply := model.Reply{Truncated: full || a.stop == "max_tokens", Usage: a.usage.tokens()}
	m := model.Message{Role: model.Assistant, Text: a.Text()}
	var thoughts strings.Builder
	var n native
	for i, b := range a.blocks {
		thoughts.Write(b.reasoning)
		switch {
		case b.kind == "server_tool_use": // Bedrock has run it
		case b.id != "" || b.name != "":
			cut := reply.Truncated && i == len(a.blocks)-1
			m.Calls = wire.AddCall(m.Calls, model.Call{ID: b.id, Name: b.name, Arguments: string(b.input), Cut: cut})
		case b.signature != nil || b.redacted != nil: // models that do not sign may refuse their reasoning back
			r := &reasoning{Redacted: b.redacted}
			r.Plain.Text, r.Plain.Signature = string(b.reasoning), string(b.signature)
			n.Thoughts = append(n.Thoughts, wire.Place(block{Reasoning: r}, &model.Message{Text: b.textBefore, Calls: m.Calls}))
		}
	}
	if full && m.Text == "" && m.Calls == nil {
		return model.Reply{Usage: reply.Usage}, wire.Failure(model.TooLong, "the input leaves no room in the context window for an answer")
	}
	if m.Reasoning = thoughts.String(); n.Thoughts != nil {
		m.Native, err = wire.Keep(origin, n)
	}
	reply.Message = m
	return reply, err
}
