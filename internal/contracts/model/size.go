package model

import (
	"cmp"

	"beadle/internal/contracts/budget"
	"beadle/internal/contracts/run"
)

// imageSize stands for an image among sizes of text. Providers count up to about 1,600 tokens for one.
const imageSize = 4800

// ask describes the call to the budget. Few texts take more than a token for three bytes, and none more
// than one for each. A provider frames each message with a few tokens, and may add a preamble.
func (c caller) ask() budget.Ask {
	const framing, preamble = 4, 512
	size, frames := int64(c.Size()), int64(framing*(len(c.Messages)+1))
	ask := budget.Ask{Model: c.def.Name, Input: size/3 + frames, MostInput: size + frames + preamble, Output: int64(c.MaxTokens)}
	if price := c.provider.Settings().Price; price != nil {
		dearest := Price{Input: max(price.Input, *cmp.Or(price.CacheWrite, &price.Input)), Output: price.Output}
		ask.Cost = func(input, output int64) run.Money { return dearest.of(Usage{Input: input, Output: output}) }
	}
	return ask
}

// TokensIn counts tokens at the four bytes each that is usual for English.
func TokensIn(bytes int) int64 { return int64(bytes+3) / 4 }

// Size is about how many bytes of the request a model reads.
func (r Request) Size() int {
	bytes := len(r.System)
	for _, m := range r.Messages {
		bytes += m.Size()
	}
	for _, f := range r.Tools {
		bytes += len(f.Name) + len(f.Description) + len(f.Parameters)
	}
	return bytes
}

// Size is about how many bytes of the message a model reads.
func (m Message) Size() int {
	bytes := len(m.Text) + len(m.Reasoning) + imageSize*len(m.Images)
	for _, call := range m.Calls {
		bytes += len(call.Name) + len(call.Arguments)
	}
	return bytes
}
