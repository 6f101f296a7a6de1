package responses

import (
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// An item is an entry of a request's input.
type item struct {
	Type string `json:"type"`

	Role    model.Role `json:"role,omitzero"`
	Content any        `json:"content,omitzero"` // a string, or parts
	Phase   string     `json:"phase,omitzero"`

	CallID    string `json:"call_id,omitzero"`
	Name      string `json:"name,omitzero"`
	Arguments string `json:"arguments,omitzero"`
	Output    string `json:"output,omitzero"`

	ID        string `json:"id,omitzero"`
	Summary   []part `json:"summary,omitzero"`
	Encrypted string `json:"encrypted_content,omitzero"`
}

// A part is a piece of a message or of reasoning, in either direction.
type part struct {
	Type    string `json:"type"`
	Text    string `json:"text,omitzero"`
	Refusal string `json:"refusal,omitzero"`
	Image   string `json:"image_url,omitzero"`
	Detail  string `json:"detail,omitzero"`
}

// native is the Data of a [model.Native]. Threads store it, so its fields are never renamed.
type native struct {
	Reasoning []wire.Placed[item] `json:"reasoning_items,omitzero"`
	// Phase tells a remark before calls from a final answer. Models do worse without it.
	Phase string `json:"phase,omitzero"`
}

func newInput(history []model.Message) []item {
	input := make([]item, 0, len(history)+1)
	for i := range history {
		switch m := &history[i]; m.Role {
		case model.Tool:
			input = append(input, item{Type: "function_call_output", CallID: m.CallID, Output: m.Text})
		case model.Assistant:
			n := wire.Kept[native](m)
			input = wire.Weave(input, assistantItems(m, n.Phase), n.Reasoning)
		default:
			input = append(input, item{Type: "message", Role: m.Role, Content: userContent(m)})
		}
	}
	return input
}

func assistantItems(m *model.Message, phase string) []item {
	items := make([]item, 0, 1+len(m.Calls))
	if m.Text != "" {
		items = append(items, item{Type: "message", Role: m.Role, Content: m.Text, Phase: phase})
	}
	for _, c := range m.Calls {
		items = append(items, item{Type: "function_call", CallID: c.ID, Name: c.Name, Arguments: c.Arguments})
	}
	return items
}

func userContent(m *model.Message) (parts []part) {
	for _, image := range m.Images {
		parts = append(parts, part{Type: "input_image", Image: wire.DataURL(image), Detail: "auto"})
	}
	if m.Text != "" {
		parts = append(parts, part{Type: "input_text", Text: m.Text})
	}
	return parts
}
