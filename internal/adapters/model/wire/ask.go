package wire

import (
	"context"

	"beadle/internal/contracts/model"
)

// An Answer is a [Decoder] that ends in a reply. It embeds a [Response].
type Answer interface {
	Decoder
	// Verdict fails an answer that arrived whole but must not be used, such as a refusal.
	Verdict() *model.Error
	// Usage returns the tokens that were counted so far.
	Usage() model.Usage
	// Reply returns the finished answer of the model at origin. It need not set Usage.
	Reply(origin string) (model.Reply, error)
	Attach(*Response) *Response
}

// Attach makes r, which an [Answer] embeds, the response that has arrived.
func (r *Response) Attach(arrived *Response) *Response {
	*r = *arrived
	return r
}

// Ask sends p for req, and reads the response into a. With an error, the reply holds only usage.
func (p *Post) Ask(ctx context.Context, req model.Request, origin string, a Answer) (reply model.Reply, err error) {
	p.Patience, p.OnText = req.Patience, req.OnText
	err = p.Send(ctx, func(r *Response) *model.Error {
		if fail := a.Attach(r).Decode(a); fail != nil {
			return fail
		}
		return a.Verdict()
	})
	if err == nil {
		reply, err = a.Reply(origin)
	}
	reply.Usage = a.Usage()
	return reply, err
}
