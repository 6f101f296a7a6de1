package responses

import (
	"cmp"
	"slices"
	"strings"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// An answer assembles a reply from outputs.
type answer struct {
	wire.Response
	event          event // reused for each frame
	outputs        []output
	status, reason string
	usage          usage
}

type usage struct {
	Input        float64 `json:"input_tokens"`
	Output       float64 `json:"output_tokens"`
	InputDetails struct {
		Cached     float64 `json:"cached_tokens"`
		CacheWrite float64 `json:"cache_write_tokens"`
	} `json:"input_tokens_details"`
	OutputDetails struct {
		Reasoning float64 `json:"reasoning_tokens"`
	} `json:"output_tokens_details"`
}

// Usage implements [wire.Answer].
func (a *answer) Usage() model.Usage {
	u := a.usage
	t := model.Usage{Input: wire.Count(u.Input), Output: wire.Count(u.Output)}
	t.Cached = min(wire.Count(u.InputDetails.Cached), t.Input)
	t.CacheWrite = min(wire.Count(u.InputDetails.CacheWrite), t.Input-t.Cached)
	t.Reasoning = min(wire.Count(u.OutputDetails.Reasoning), t.Output)
	return t
}

// Verdict implements [wire.Answer].
func (a *answer) Verdict() *model.Error {
	for _, o := range a.outputs {
		if i := slices.IndexFunc(o.Content, func(p part) bool { return p.Type == "refusal" }); i >= 0 {
			return wire.Declined(o.Content[i].Refusal)
		}
	}
	switch {
	case len(a.outputs) > 2*wire.MaxCalls: // each call may have reasoning before it
		return wire.TooManyCalls()
	case a.reason == "content_filter":
		return wire.Failure(model.Filtered, "the content filter stopped the answer")
	case a.status == "completed", a.status == "", a.truncated():
		return nil
	}
	return wire.Failure(model.Broken, "the answer was left unfinished (%s)", cmp.Or(a.reason, a.status))
}

func (a *answer) truncated() bool {
	return a.status == "incomplete" && (a.reason == "max_output_tokens" || a.reason == "")
}

// Reply implements [wire.Answer].
func (a *answer) Reply(origin string) (_ model.Reply, err error) {
	m := model.Message{Role: model.Assistant}
	var thoughts []string
	var n native
	for i, o := range a.outputs {
		switch o.Type {
		case "message":
			m.Text, n.Phase = a.Text(), o.Phase
		case "function_call":
			cut := o.Status == "incomplete" || a.truncated() && i == len(a.outputs)-1
			m.Calls = wire.AddCall(m.Calls, model.Call{ID: o.CallID, Name: o.Name, Arguments: o.Arguments, Cut: cut})
		case "reasoning":
			if words := cmp.Or(joined(o.Content, ""), joined(o.Summary, "\n\n")); words != "" {
				thoughts = append(thoughts, words)
			}
			if o.Encrypted != "" { // without it, the provider would look for an item that it never stored
				summary := slices.DeleteFunc(append([]part{}, o.Summary...), func(p part) bool { return p.Text == "" })
				n.Reasoning = append(n.Reasoning, wire.Place(item{Type: o.Type, ID: o.ID, Summary: summary, Encrypted: o.Encrypted}, &m))
			}
		}
	}
	m.Text, m.Reasoning = a.Text(), strings.Join(thoughts, "\n\n")
	if n.Reasoning != nil || n.Phase != "" {
		m.Native, err = wire.Keep(origin, n)
	}
	return model.Reply{Message: m, Truncated: a.truncated()}, err
}

func joined(parts []part, between string) string {
	texts := make([]string, len(parts))
	for i, p := range parts {
		texts[i] = p.Text
	}
	return strings.Join(texts, between)
}
