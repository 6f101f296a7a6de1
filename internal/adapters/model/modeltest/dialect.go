// Package modeltest is the one suite that every model provider passes, the benchmark that compares
// them, and the replay of recorded traffic.
package modeltest

import (
	"net/http"
	"testing"

	"beadle/internal/contracts/model"
	"beadle/internal/ground/definition"
)

// A Dialect describes a provider to the suite: how to define it, how its server writes, and how its
// server reads.
type Dialect struct {
	Variant func(*http.Client) definition.Variant
	// Fields are added to every definition, after base_url, model and api_key. Nil removes a field.
	Fields map[string]any
	// Model takes every setting, and thinks when it is given an effort.
	Model string

	// Write returns a successful response, whole or as a stream.
	Write func(a Answer, stream bool) Response
	// Ending is text in a stream that Write returns. Before it, the answer is not yet complete.
	Ending string
	// Faults holds the provider's own response for each of Unauthorized, NotFound (an unknown model),
	// TooLong and Busy (throttling), and for OutOfCredit if it has one.
	Faults map[model.Cause]Response
	// Read translates a request. It fails t for whatever the provider would refuse.
	Read func(t testing.TB, r *http.Request, body []byte) Sent

	Lacks Lacks
}

// Lacks lists what a dialect has no way to say.
type Lacks struct {
	CacheWrite     bool // a count of tokens added to the cache
	ReasoningCount bool // a count of reasoning tokens
	FailedResults  bool // a mark on a result that is an error
	PartialCalls   bool // arguments that are not yet an object
	ChoiceNone     bool // tools that are shown but may not be called
}

// Stop is why a model stopped.
type Stop int

// The reasons to stop.
const (
	Finished Stop = iota
	AtLimit
	Refusal
)

// An Answer is what a server is to say.
type Answer struct {
	Reasoning, Signature string
	// Pieces are the text. A stream gives each in a chunk of its own.
	Pieces []string
	Calls  []model.Call
	Usage  model.Usage
	Stop   Stop
}

// A Response is what a server sends. A zero Status is 200.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Sent is a request as the server understood it.
type Sent struct {
	Stream bool
	System string
	// Messages has one entry for each message that was asked for, even where the dialect groups them.
	// Native and Reasoning are left out.
	Messages    []model.Message
	Tools       []model.Function
	ToolChoice  model.ToolChoice
	Temperature *float64
	MaxTokens   int
	// Thinks reports that reasoning was asked for.
	Thinks bool
	// Output is the schema that the answer is held to, if any.
	Output string
}
