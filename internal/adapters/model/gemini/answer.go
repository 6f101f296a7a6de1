package gemini

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// A chunk is a piece of a streamed answer, or all of a whole one.
type chunk struct {
	Candidates []candidate `json:"candidates"`
	Feedback   struct {
		Reason  string  `json:"blockReason"`
		Message string  `json:"blockReasonMessage"`
		Ratings ratings `json:"safetyRatings"`
	} `json:"promptFeedback"`
	Usage usage `json:"usageMetadata"`
}

type candidate struct {
	Content content `json:"content"`
	Reason  string  `json:"finishReason"`
	Message string  `json:"finishMessage"`
	Ratings ratings `json:"safetyRatings"`
}

type usage struct {
	Prompt     float64 `json:"promptTokenCount"`
	ToolPrompt float64 `json:"toolUsePromptTokenCount"`
	Cached     float64 `json:"cachedContentTokenCount"`
	Answer     float64 `json:"candidatesTokenCount"`
	Thoughts   float64 `json:"thoughtsTokenCount"`
}

// Usage implements [wire.Answer].
func (a *answer) Usage() model.Usage {
	u := a.usage
	input, thoughts := wire.Count(u.Prompt)+wire.Count(u.ToolPrompt), wire.Count(u.Thoughts)
	return model.Usage{Input: input, Cached: min(wire.Count(u.Cached), input), Output: wire.Count(u.Answer) + thoughts, Reasoning: thoughts}
}

// An answer assembles a reply from chunks.
type answer struct {
	wire.Response
	tools []model.Function
	chunk chunk

	thoughts strings.Builder
	calls    []model.Call
	native   native
	usage    usage

	finished, truncated bool
}

// Whole implements [wire.Decoder].
func (a *answer) Whole(body []byte) *model.Error {
	chunks := []jsontext.Value{body}
	if body[0] == '[' { // a stream, through a gateway that dropped alt=sse
		chunks = nil
		if fail := wire.Unmarshal(body, &chunks); fail != nil {
			return fail
		}
	}
	for _, data := range chunks {
		if fail := a.add(data); fail != nil {
			return fail
		}
	}
	switch {
	case a.finished:
		return nil
	case len(a.chunk.Candidates) == 0 && a.usage == usage{}:
		return wire.Garbled(body)
	}
	return wire.CutShort()
}

// Event implements [wire.Decoder]. No event marks the end, but the last has a reason and the counts.
func (a *answer) Event(data []byte) (bool, *model.Error) {
	if string(data) == wire.DoneMark { // a gateway's
		return a.finished, nil
	}
	fail := a.add(data)
	return a.finished && a.chunk.Usage != usage{}, fail
}

// Complete implements [wire.Decoder].
func (a *answer) Complete() bool { return a.finished }

func (a *answer) add(data []byte) *model.Error {
	c := &a.chunk
	*c = chunk{Candidates: c.Candidates[:0]}
	if fail := wire.Unmarshal(data, c); fail != nil {
		return fail
	}
	a.usage = cmp.Or(c.Usage, a.usage) // each count includes the earlier ones
	switch f := c.Feedback; {
	case f.Reason != "":
		return wire.Failure(model.Filtered, "the prompt was blocked (%s)", explain(f.Reason, f.Message, f.Ratings))
	case len(c.Candidates) == 0 && wire.HoldsError(data):
		return wire.Refused(0, data)
	case len(c.Candidates) == 0:
		return nil
	}
	first := &c.Candidates[0]
	if fail := a.finish(first); fail != nil { // first, so that blocked text is not passed on
		return fail
	}
	for i := range first.Content.Parts {
		if fail := a.addPart(&first.Content.Parts[i]); fail != nil {
			return fail
		}
	}
	return nil
}

func (a *answer) addPart(p *part) *model.Error {
	if c := p.Call; c != nil {
		if len(a.calls) == wire.MaxCalls {
			return wire.TooManyCalls()
		}
		a.calls = wire.AddCall(a.calls, model.Call{ID: c.ID, Name: meant(c.Name, a.tools), Arguments: wire.Arguments(c.Args)})
		a.native.Calls = append(a.native.Calls, nativeCall{ID: c.ID, Signature: p.Signature})
		return a.Grow(wire.EntryCost + len(c.ID) + len(c.Name) + len(c.Args) + len(p.Signature))
	}
	var text string
	if p.Text != nil {
		text = *p.Text
	}
	if p.Thought {
		a.thoughts.WriteString(text)
	} else {
		a.Say(text)
	}
	a.native.Signature = cmp.Or(p.Signature, a.native.Signature)
	return a.Grow(len(text) + len(p.Signature))
}

// Verdict implements [wire.Answer]. A failure has already ended the reading, with its counts.
func (*answer) Verdict() *model.Error { return nil }

// Reply implements [wire.Answer].
func (a *answer) Reply(origin string) (_ model.Reply, err error) {
	m := model.Message{Role: model.Assistant, Text: a.Text(), Reasoning: a.thoughts.String(), Calls: a.calls}
	if len(m.Calls) > 0 {
		m.Calls[len(m.Calls)-1].Cut = a.truncated
	}
	if a.native.Signature != "" || slices.ContainsFunc(a.native.Calls, func(c nativeCall) bool { return c != nativeCall{} }) {
		m.Native, err = wire.Keep(origin, a.native)
	}
	return model.Reply{Message: m, Truncated: a.truncated}, err
}
