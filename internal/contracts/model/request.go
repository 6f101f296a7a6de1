// Package model is the contract between Beadle and language models: a conversation in no
// provider's format, and the one path by which a run calls a model.
package model

import (
	"encoding/json"
	"slices"
	"time"
)

// Request asks a model for its next message.
type Request struct {
	System      string
	Messages    []Message
	Tools       []Function
	ToolChoice  ToolChoice
	Temperature *float64
	// MaxTokens caps the output. Zero leaves it to the provider.
	MaxTokens int
	Effort    Effort
	// Serial asks for at most one call in a message.
	Serial bool
	// Strict asks the provider to hold calls, and the answer, exactly to their schemas.
	Strict bool
	// Output is a JSON Schema that the answer should fit. System already states it, and the caller checks
	// the answer, so an adapter has it enforced only where the model can do that for this request.
	Output json.RawMessage
	// Continues says that the conversation is likely to be sent again with more, and so is worth caching.
	Continues bool

	// OnText receives the answer's pieces as they arrive; together they equal the reply's Text.
	// When it is nil nobody listens, and an adapter may ask for the whole answer at once.
	OnText func(string)
	// Patience is how long the model may go without sending any of its answer.
	Patience time.Duration
}

// HasImages reports whether any of the messages holds an image.
func (r Request) HasImages() bool {
	return slices.ContainsFunc(r.Messages, func(m Message) bool { return len(m.Images) > 0 })
}

// Function describes a tool to a model.
type Function struct {
	Name        string
	Description string
	Parameters  json.RawMessage // a JSON Schema
}

// ToolChoice says whether a model may, must or must not call a tool. Empty means [Auto].
type ToolChoice string

// The tool choices.
const (
	Auto     ToolChoice = "auto"
	Required ToolChoice = "required"
	None     ToolChoice = "none"
)

// Effort is how hard a model thinks before it answers. Empty leaves it to the provider.
type Effort string

// The efforts.
const (
	NoEffort Effort = "none"
	Minimal  Effort = "minimal"
	Low      Effort = "low"
	Medium   Effort = "medium"
	High     Effort = "high"
)

// Reply is a model's complete answer. A stream that ends early is an [Error], never a Reply.
type Reply struct {
	Message Message `json:"message"`
	// Truncated reports that the model stopped at its output limit.
	Truncated bool `json:"truncated,omitempty"`
	// Usage is zero when the provider gave none.
	Usage Usage `json:"usage"`
}

// Usage counts the tokens of one call.
type Usage struct {
	// Input includes Cached, which was read from the provider's cache, and CacheWrite, which was added to it.
	Input      int64 `json:"input"`
	Cached     int64 `json:"cached,omitempty"`
	CacheWrite int64 `json:"cache_write,omitempty"`
	// Output includes Reasoning.
	Output    int64 `json:"output"`
	Reasoning int64 `json:"reasoning,omitempty"`
	// Estimated marks counts that Beadle worked out from the text's length.
	Estimated bool `json:"estimated,omitempty"`
}
