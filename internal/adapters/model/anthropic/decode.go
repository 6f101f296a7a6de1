package anthropic

import (
	"cmp"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// stop says why the model stopped.
type stop struct {
	Reason  string `json:"stop_reason"`
	Details struct {
		Category    string `json:"category"`
		Explanation string `json:"explanation"`
	} `json:"stop_details"`
}

// whole is an answer in one piece, or the start of a stream.
type whole struct {
	stop
	Content []block `json:"content"`
	Usage   usage   `json:"usage"`
}

type event struct {
	Type    string `json:"type"`
	Index   int    `json:"index"`
	Message *whole `json:"message"`
	Block   *block `json:"content_block"`
	Usage   usage  `json:"usage"`
	Delta   struct {
		stop
		Text      string `json:"text"`
		Thinking  string `json:"thinking"`
		Signature string `json:"signature"`
		JSON      string `json:"partial_json"`
	} `json:"delta"`
}

// Whole implements [wire.Decoder].
func (a *answer) Whole(body []byte) *model.Error {
	var w whole
	if fail := wire.Unmarshal(body, &w); fail != nil {
		return fail
	}
	if w.Content == nil {
		return wire.Unexpected(body)
	}
	return a.start(&w)
}

// Event implements [wire.Decoder].
func (a *answer) Event(data []byte) (bool, *model.Error) {
	e := &a.event
	*e = event{}
	if fail := wire.Unmarshal(data, e); fail != nil {
		return true, fail
	}
	switch {
	case e.Type == "content_block_delta":
		return false, a.extend(e, data)
	case e.Type == "message_start" && e.Message != nil:
		return false, a.start(e.Message)
	case e.Type == "content_block_start" && e.Block != nil:
		return false, a.open(e.Index, *e.Block)
	case e.Type == "message_delta":
		a.stop = cmp.Or(e.Delta.stop, a.stop)
		a.usage.update(e.Usage)
	case e.Type == "message_stop" && !a.Complete():
		return true, wire.Failure(model.Broken, "the stream ended without a stop_reason, so it may be incomplete")
	case e.Type == "error", e.Type == "":
		return true, wire.Unexpected(data)
	}
	return e.Type == "message_stop", nil
}

// Complete implements [wire.Decoder].
func (a *answer) Complete() bool { return a.stop.Reason != "" }
