package anthropic

import (
	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

type message struct {
	Role    model.Role `json:"role"`
	Content []block    `json:"content"`
}

// A block is a part of a message, in either direction.
type block struct {
	Type string `json:"type"`
	Text string `json:"text,omitzero"`

	Thinking  *string `json:"thinking,omitzero"` // needed even when it is empty
	Signature string  `json:"signature,omitzero"`
	Data      string  `json:"data,omitzero"`

	ID    string         `json:"id,omitzero"`
	Name  string         `json:"name,omitzero"`
	Input jsontext.Value `json:"input,omitzero"`

	CallID string `json:"tool_use_id,omitzero"`
	Result any    `json:"content,omitzero"`
	Failed bool   `json:"is_error,omitzero"`

	Image *image     `json:"source,omitzero"`
	Cache *cacheMark `json:"cache_control,omitzero"`
}

type image struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// native is the Data of a [model.Native]. Threads store it, so its fields are never renamed.
type native struct {
	Thinking []wire.Placed[block] `json:"thinking"`
}

func newMessages(turns []wire.Turn, withThinking bool) []message {
	messages := make([]message, len(turns))
	for i, turn := range turns {
		out := &messages[i]
		if out.Role = model.User; turn.Assistant {
			out.Role = model.Assistant
		}
		for _, m := range turn.Messages {
			if !withThinking {
				m.Native = nil
			}
			out.Content = wire.Weave(out.Content, blocks(&m), wire.Kept[native](&m).Thinking)
		}
	}
	return messages
}

func blocks(m *model.Message) []block {
	if m.Role == model.Tool {
		return []block{{Type: "tool_result", CallID: m.CallID, Result: m.Text, Failed: m.Failed}}
	}
	list := make([]block, 0, len(m.Images)+1+len(m.Calls))
	for _, picture := range m.Images {
		list = append(list, block{Type: "image", Image: &image{"base64", picture.Type, picture.Data}})
	}
	if m.Text != "" {
		list = append(list, block{Type: "text", Text: m.Text})
	}
	for _, c := range m.Calls {
		list = append(list, block{Type: "tool_use", ID: c.ID, Name: c.Name, Input: jsontext.Value(c.Arguments)})
	}
	return list
}
