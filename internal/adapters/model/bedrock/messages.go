package bedrock

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

type message struct {
	Role    model.Role `json:"role"`
	Content []block    `json:"content"`
}

type block struct {
	Text       string         `json:"text,omitzero"`
	Image      *image         `json:"image,omitzero"`
	Reasoning  *reasoning     `json:"reasoningContent,omitzero"`
	Call       *call          `json:"toolUse,omitzero"`
	Result     *result        `json:"toolResult,omitzero"`
	CachePoint jsontext.Value `json:"cachePoint,omitzero"`
}

type image struct {
	Format string `json:"format"`
	Source struct {
		Bytes []byte `json:"bytes"`
	} `json:"source"`
}

type reasoning struct {
	Plain struct {
		Text      string `json:"text"`
		Signature string `json:"signature"`
	} `json:"reasoningText,omitzero"`
	Redacted []byte `json:"redactedContent,omitzero"`
}

type call struct {
	ID    string         `json:"toolUseId"`
	Name  string         `json:"name"`
	Input jsontext.Value `json:"input"`
	Type  string         `json:"type,omitzero"`
}

type result struct {
	ID      string  `json:"toolUseId"`
	Content []block `json:"content"`
	Status  string  `json:"status,omitzero"`
}

// native is the Data of a [model.Native]. Threads store it, so its fields are never renamed.
type native struct {
	Thoughts []wire.Placed[block] `json:"thoughts"`
}

func newMessages(turns []wire.Turn, f family, resend bool) []message {
	messages := make([]message, 0, len(turns))
	for _, turn := range turns {
		if turn.Assistant {
			messages = append(messages, message{model.Assistant, assistantBlocks(turn.Messages, resend)})
			continue
		}
		results, said := userBlocks(turn.Messages, f)
		if len(results) > 0 && len(said) > 0 && !f.richResults {
			// Such a model wants results on their own, and Bedrock joins messages from one side.
			messages = append(messages, message{model.User, results}, message{model.Assistant, []block{{Text: "(no answer)"}}})
			results = nil
		}
		messages = append(messages, message{model.User, append(results, said...)})
	}
	return messages
}

func assistantBlocks(messages []model.Message, resend bool) (blocks []block) {
	for i := range messages {
		m := &messages[i]
		var parts []block
		if m.Text != "" {
			parts = append(parts, block{Text: m.Text})
		}
		for _, c := range m.Calls {
			parts = append(parts, block{Call: &call{ID: c.ID, Name: c.Name, Input: jsontext.Value(c.Arguments)}})
		}
		var n native
		if resend {
			n = wire.Kept[native](m)
		}
		blocks = wire.Weave(blocks, parts, n.Thoughts)
	}
	return blocks
}

func userBlocks(messages []model.Message, f family) (results, said []block) {
	for _, m := range messages {
		if m.Role == model.Tool {
			r := &result{ID: m.CallID, Content: []block{{Text: m.Text}}}
			if m.Failed && f.richResults {
				r.Status = "error"
			} else if m.Failed {
				r.Content[0].Text = "Error: " + m.Text
			}
			results = append(results, block{Result: r})
			continue
		}
		for _, picture := range m.Images {
			shown := &image{Format: strings.TrimPrefix(picture.Type, "image/")}
			shown.Source.Bytes = picture.Data
			said = append(said, block{Image: shown})
		}
		if m.Text != "" {
			said = append(said, block{Text: m.Text})
		}
	}
	return results, said
}
