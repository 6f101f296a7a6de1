package responses

import (
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// whole is an answer in one piece. A stream ends with one too.
type whole struct {
	Status     string   `json:"status"`
	Output     []output `json:"output"`
	Usage      usage    `json:"usage"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
}

// An output is an entry of an answer.
type output struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Status    string `json:"status"`
	Content   []part `json:"content"`
	Phase     string `json:"phase"`
	CallID    string `json:"call_id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Summary   []part `json:"summary"`
	Encrypted string `json:"encrypted_content"`
}

type event struct {
	Type  string `json:"type"`
	Delta string `json:"delta"`
}

// Whole implements [wire.Decoder].
func (a *answer) Whole(body []byte) *model.Error {
	var w whole
	if fail := wire.Unmarshal(body, &w); fail != nil {
		return fail
	}
	if a.status, a.reason, a.usage = w.Status, w.Incomplete.Reason, w.Usage; w.Output == nil || w.Status == "failed" {
		return wire.Unexpected(body)
	}
	// A stream has given most of these already.
	a.outputs = append(a.outputs, w.Output[min(len(a.outputs), len(w.Output)):]...)
	var text strings.Builder
	for _, o := range a.outputs {
		if o.Type == "message" {
			text.WriteString(joined(o.Content, ""))
		}
	}
	if rest, ok := strings.CutPrefix(text.String(), a.Text()); ok {
		a.Say(rest)
	}
	return nil
}

// Event implements [wire.Decoder]. Only text is taken from deltas: the rest comes again whole.
func (a *answer) Event(data []byte) (bool, *model.Error) {
	if string(data) == wire.DoneMark {
		return true, wire.CutShort()
	}
	e := &a.event
	*e = event{}
	if fail := wire.Unmarshal(data, e); fail != nil {
		return true, fail
	}
	switch e.Type {
	case "response.output_text.delta":
		a.Say(e.Delta)
	case "response.output_item.added":
		return false, a.Grow(wire.EntryCost)
	case "response.output_item.done":
		var done struct {
			Item output `json:"item"`
		}
		if fail := wire.Unmarshal(data, &done); fail != nil {
			return true, fail
		}
		a.outputs = append(a.outputs, done.Item)
		return false, a.Grow(len(data))
	case "response.completed", "response.incomplete", "response.failed":
		return true, a.Whole([]byte(gjson.GetBytes(data, "response").Raw))
	case "error", "":
		return true, wire.Unexpected(data)
	}
	return false, a.Grow(len(e.Delta))
}

// Complete implements [wire.Decoder]. Only the last event says how the answer ended.
func (*answer) Complete() bool { return false }
