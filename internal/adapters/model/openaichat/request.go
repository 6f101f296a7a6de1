package openaichat

import (
	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/gpt"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

type request struct {
	Model               string           `json:"model"`
	Messages            []message        `json:"messages"`
	Tools               []tool           `json:"tools,omitzero"`
	ToolChoice          model.ToolChoice `json:"tool_choice,omitzero"`
	Temperature         *float64         `json:"temperature,omitzero"`
	MaxTokens           int              `json:"max_tokens,omitzero"`
	MaxCompletionTokens int              `json:"max_completion_tokens,omitzero"`
	ReasoningEffort     model.Effort     `json:"reasoning_effort,omitzero"`
	ParallelToolCalls   *bool            `json:"parallel_tool_calls,omitzero"`
	ResponseFormat      *responseFormat  `json:"response_format,omitzero"`
	Stream              bool             `json:"stream,omitzero"`
	StreamOptions       struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options,omitzero"`
}

type responseFormat struct {
	Type       string      `json:"type"`
	JSONSchema *gpt.Format `json:"json_schema"`
}

type message struct {
	Role             model.Role `json:"role"`
	Content          *body      `json:"content,omitzero"`
	ToolCalls        []toolCall `json:"tool_calls,omitzero"`
	ToolCallID       string     `json:"tool_call_id,omitzero"`
	ReasoningContent *string    `json:"reasoning_content,omitzero"`
	ReasoningDetails []detail   `json:"reasoning_details,omitzero"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	ExtraContent jsontext.Value `json:"extra_content,omitzero"`
}

type tool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string         `json:"name"`
		Description string         `json:"description,omitzero"`
		Parameters  jsontext.Value `json:"parameters"`
		Strict      bool           `json:"strict,omitzero"`
	} `json:"function"`
}

// native is the Data of a [model.Native]. Threads store it, so its fields are never renamed.
type native struct {
	ReasoningContent *string  `json:"reasoning_content,omitzero"`
	ReasoningDetails []detail `json:"reasoning_details,omitzero"`
	// ExtraContent is keyed by call id.
	ExtraContent map[string]jsontext.Value `json:"extra_content,omitzero"`
}

// newRequest returns the body that asks the named model for req.
func newRequest(req model.Request, name, origin string, q quirks, schemas gpt.Schemas) *request {
	r := &request{
		Model:           name,
		Messages:        make([]message, 0, len(req.Messages)+1),
		Temperature:     req.Temperature,
		Stream:          req.OnText != nil,
		ReasoningEffort: req.Effort,
	}
	r.StreamOptions.IncludeUsage = r.Stream && !q.noStreamOptions
	if q.completionTokens {
		r.MaxCompletionTokens = req.MaxTokens
	} else {
		r.MaxTokens = req.MaxTokens
	}
	if req.System != "" {
		r.Messages = append(r.Messages, message{Role: "system", Content: &body{Text: req.System}})
	}
	history := wire.Rules{Origin: origin, CallIDs: q.callIDs}.Mend(req.Messages)
	for i := range history {
		r.Messages = append(r.Messages, newMessage(&history[i], q))
	}
	for _, f := range req.Tools {
		t := tool{Type: "function"}
		t.Function.Name, t.Function.Description = f.Name, f.Description
		t.Function.Parameters, t.Function.Strict = schemas.Tool(f)
		r.Tools, r.ToolChoice = append(r.Tools, t), req.ToolChoice
	}
	if req.Serial && r.Tools != nil {
		r.ParallelToolCalls = new(false)
	}
	if schemas.Format != nil && (r.Tools == nil || q.schemaWithTools) {
		r.ResponseFormat = &responseFormat{"json_schema", schemas.Format}
	}
	return r
}

func newMessage(m *model.Message, q quirks) message {
	out := message{Role: m.Role, Content: (*body)(m), ToolCallID: m.CallID}
	if m.Role != model.Assistant {
		return out
	}
	if m.Text == "" {
		out.Content = nil
	}
	n := wire.Kept[native](m)
	out.ReasoningContent, out.ReasoningDetails = n.ReasoningContent, n.ReasoningDetails
	for i, c := range m.Calls {
		call := toolCall{ID: c.ID, Type: "function", ExtraContent: n.ExtraContent[c.ID]}
		call.Function.Name, call.Function.Arguments = c.Name, c.Arguments
		if i == 0 && call.ExtraContent == nil { // only a message's first call is signed
			call.ExtraContent = q.unsigned
		}
		out.ToolCalls = append(out.ToolCalls, call)
	}
	return out
}
