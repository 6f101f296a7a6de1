package openaichat

import (
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// Whole implements [wire.Decoder].
func (a *answer) Whole(body []byte) *model.Error {
	if fail := a.decode(body); fail != nil {
		return fail
	}
	if c := a.chunk.Choices; len(c) == 0 || c[0].Message == nil && (a.size == 0 || !a.finished) {
		return wire.Garbled(body)
	}
	return nil
}

// Event implements [wire.Decoder].
func (a *answer) Event(data []byte) (bool, *model.Error) {
	switch {
	case string(data) != wire.DoneMark:
		return false, a.decode(data)
	// Gateways write the mark even when the model's own stream broke, so it proves nothing.
	// A server that never gives a finish_reason must at least close with its token counts.
	case a.finished || a.settled:
		return true, nil
	}
	return true, wire.Failure(model.Broken, "the stream ended without a finish_reason, so it may be incomplete")
}

// Complete implements [wire.Decoder].
func (a *answer) Complete() bool { return a.finished && a.settled }

func (a *answer) decode(data []byte) *model.Error {
	c := &a.chunk
	*c = chunk{Choices: c.Choices[:0]}
	if fail := wire.Unmarshal(data, c); fail != nil {
		return fail
	}
	if len(c.Choices) == 0 || c.Error != nil || c.Groq.Error != nil || c.Choices[0].Error != nil {
		if wire.HoldsError(data) {
			return wire.Refused(0, data)
		}
	}
	return a.add(c)
}
