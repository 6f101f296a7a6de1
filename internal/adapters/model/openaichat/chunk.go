package openaichat

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A chunk is one frame of a stream, or a whole answer.
type chunk struct {
	Choices []choice       `json:"choices"`
	Usage   *usage         `json:"usage"`
	Error   jsontext.Value `json:"error"`
	Groq    struct {
		Usage *usage         `json:"usage"`
		Error jsontext.Value `json:"error"`
	} `json:"x_groq"`
}

type choice struct {
	Delta        delta          `json:"delta"`
	Message      *delta         `json:"message"`
	FinishReason string         `json:"finish_reason"`
	Usage        *usage         `json:"usage"`
	Error        jsontext.Value `json:"error"`
}

// A delta is a piece of a message, or all of one.
type delta struct {
	Content          content        `json:"content"`
	Refusal          string         `json:"refusal"`
	Reasoning        content        `json:"reasoning"`
	ReasoningContent *string        `json:"reasoning_content"`
	ReasoningDetails []detail       `json:"reasoning_details"`
	ToolCalls        []fragment     `json:"tool_calls"`
	ProviderMetadata jsontext.Value `json:"provider_metadata"`
}

// content is a string, a part, or a list of parts.
type content struct{ text, thought, refusal string }

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (c *content) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	switch dec.PeekKind() {
	case '"': // nearly every chunk, so it is spared the reflection
		token, err := dec.ReadToken()
		if err == nil {
			c.text = token.String()
		}
		return err
	case '[':
		var parts []content
		err := json.UnmarshalDecode(dec, &parts)
		var text, thought, refusal strings.Builder
		for _, p := range parts {
			text.WriteString(p.text)
			thought.WriteString(p.thought)
			refusal.WriteString(p.refusal)
		}
		*c = content{text.String(), thought.String(), refusal.String()}
		return err
	case '{':
		var p struct {
			Type     string  `json:"type"`
			Text     string  `json:"text"`
			Refusal  string  `json:"refusal"`
			Thinking content `json:"thinking"`
			Summary  content `json:"summary"`
		}
		err := json.UnmarshalDecode(dec, &p)
		if strings.HasPrefix(p.Type, "thinking") || strings.HasPrefix(p.Type, "reasoning") {
			c.thought = p.Text + p.Thinking.all() + p.Summary.all()
		} else {
			c.text, c.refusal = p.Text, p.Refusal
		}
		return err
	default:
		return json.UnmarshalDecode(dec, &c.text)
	}
}

func (c *content) all() string { return c.thought + c.text }

// loose is a string that some servers send as another JSON value. It then holds that value's text.
type loose string

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (s *loose) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if kind := dec.PeekKind(); kind == '"' || kind == 'n' {
		return json.UnmarshalDecode(dec, (*string)(s))
	}
	v, err := dec.ReadValue()
	*s = loose(v)
	return err
}
