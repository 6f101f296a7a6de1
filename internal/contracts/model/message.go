package model

import (
	"encoding/json"

	"beadle/internal/contracts/run"
)

// Role says who wrote a message.
type Role string

// The roles of a conversation. Instructions are not a message: see [Request.System].
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one entry of a conversation, in no provider's format. Journals and threads store it
// as JSON, so fields may be added but never renamed.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"`
	// Images go with a user's message.
	Images []Image `json:"images,omitempty"`
	// Cut lists the files that hold the whole of each long text of which Text has only the start.
	Cut []run.Stored `json:"cut,omitempty"`

	// Reasoning is what an assistant thought before it answered. It is never part of Text.
	Reasoning string `json:"reasoning,omitempty"`
	// Calls are the tools that an assistant asks for.
	Calls []Call `json:"calls,omitempty"`
	// Native is what the provider needs back with this message, such as reasoning signatures.
	Native *Native `json:"native,omitempty"`

	// CallID names the call that a tool message answers.
	CallID string `json:"call_id,omitempty"`
	// Failed marks a tool message whose Text is an error.
	Failed bool `json:"failed,omitempty"`
}

// Image is a picture for a model to see.
type Image struct {
	// Type is image/png or image/jpeg.
	Type string     `json:"type"`
	File run.Stored `json:"file"`
	// Small names a shrunk copy among the files of the same run.
	Small string `json:"small"`
	// Data, unless it is given, is read from File before an adapter sees the image.
	Data []byte `json:"-"`
}

// NoImage follows the text of a message whose image is left out.
const NoImage = "\n\n(An image was attached here, and is no longer shown.)"

// Call is a model's request to run a tool.
type Call struct {
	// ID is never empty, and is unique within its message.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is the text that the model wrote, which may not be valid JSON.
	Arguments string `json:"arguments"`
	// Cut marks a call that the output limit interrupted. It must not run, even if it parses.
	Cut bool `json:"cut,omitempty"`
}

// Native is data that only the model which wrote it can read.
type Native struct {
	// Origin identifies that model. An adapter sends Data back only to the same origin.
	Origin string          `json:"origin"`
	Data   json.RawMessage `json:"data"`
}
