package apptest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

// Script decides a model's reply to each request. Several requests may come at once.
type Script func(Request) Reply

// Request is what a model was sent.
type Request struct {
	Model       string
	Messages    []Message
	Tools       []struct{ Function Function }
	ToolChoice  string `json:"tool_choice"`
	Temperature *float64
	Stream      bool

	Body    string      `json:"-"`
	Header  http.Header `json:"-"`
	Arrived time.Time   `json:"-"`
}

// Function is a tool as a model is told of it.
type Function struct {
	Name, Description string
	Parameters        json.RawMessage
}

// Message is one message of a request.
type Message struct {
	Role    string
	Content string `json:"-"`
	// Images are data: URLs.
	Images []string `json:"-"`
	CallID string   `json:"tool_call_id"`
	Calls  []struct {
		ID       string
		Function Call
	} `json:"tool_calls"`
}

// UnmarshalJSON reads content that is text or a list of parts.
func (m *Message) UnmarshalJSON(doc []byte) error {
	type plain Message
	content := gjson.GetBytes(doc, "content")
	m.Content = content.Str
	for _, part := range content.Array() {
		if m.Content += part.Get("text").Str; part.Get("image_url").Exists() {
			m.Images = append(m.Images, part.Get("image_url.url").Str)
		}
	}
	return json.Unmarshal(doc, (*plain)(m))
}

// System returns the instructions.
func (r Request) System() string { return strings.Join(r.Said("system"), "") }

// Offered lists the names of the tools.
func (r Request) Offered() (names []string) {
	for _, t := range r.Tools {
		names = append(names, t.Function.Name)
	}
	return names
}

// Said returns the content of each message that has a role.
func (r Request) Said(role string) (texts []string) {
	for _, m := range r.Messages {
		if m.Role == role {
			texts = append(texts, m.Content)
		}
	}
	return texts
}

// Results returns the results of calls with which the request ends, if any.
func (r Request) Results() []string {
	for i, m := range slices.Backward(r.Messages) {
		if m.Role != "tool" {
			return Request{Messages: r.Messages[i:]}.Said("tool")
		}
	}
	return nil
}

// Call is a call of a tool. The arguments need not be valid.
type Call struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Reply is what a model does with one request.
type Reply struct {
	// Text is streamed a word at a time.
	Text  string
	Calls []Call
	// Finish replaces the usual finish_reason.
	Finish string
	// NoUsage leaves out the usage, which is otherwise [InputTokens] and [OutputTokens].
	NoUsage bool

	// Status makes the reply an HTTP error, whose message is Text.
	Status     int
	RetryAfter string
	// Hold stops the reply before its first byte, and HoldMidway a streamed one after its first word.
	Hold, HoldMidway *Gate
	// Break drops the connection just before the reply is complete.
	Break bool
}

// Replies is a script that gives the replies in order, and then repeats the last.
func Replies(replies ...Reply) Script {
	var asked atomic.Int64
	return func(Request) Reply { return replies[min(int(asked.Add(1)), len(replies))-1] }
}

// Clerk is a script with no state. To "order A1 B2" it calls order_status for A1 and for B2. To
// results it answers with those results, joined by "; ". To all else it says "You said: " and that.
func Clerk(r Request) (reply Reply) {
	if results := r.Results(); results != nil {
		return Reply{Text: strings.Join(results, "; ")}
	}
	text := r.Messages[len(r.Messages)-1].Content
	orders, ok := strings.CutPrefix(text, "order ")
	if !ok {
		return Reply{Text: "You said: " + text}
	}
	for order := range strings.FieldsSeq(orders) {
		reply.Calls = append(reply.Calls, Call{"order_status", encode(JSON{"order": order})})
	}
	return reply
}

// Holding returns a script like s, whose replies to the requests that match wait at a gate.
func (s Script) Holding(gate *Gate, matches func(Request) bool) Script {
	return func(r Request) Reply {
		reply := s(r)
		if matches(r) {
			reply.Hold = gate
		}
		return reply
	}
}

func encode(v JSON) string {
	doc, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(doc)
}
