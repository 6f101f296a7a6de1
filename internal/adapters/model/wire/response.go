package wire

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"beadle/internal/contracts/model"
)

// Limits on one answer. A frame, or a body that is not streamed, has the same limit on its size.
const (
	MaxAnswer = 16 << 20
	MaxCalls  = 1024
	// EntryCost is charged for each block of an answer, so that empty ones cannot pile up.
	EntryCost = 128
)

// A Response is a successful response that is being read, and the text that it has given so far.
type Response struct {
	Header http.Header
	// Body is for a format that [Response.Decode] does not read.
	Body io.Reader

	ctx    context.Context
	dog    *watchdog
	onText func(string)
	text   strings.Builder
	size   int
}

// Say adds a piece to the answer's text, and passes it to the listener. Follow it with [Response.Grow].
func (r *Response) Say(text string) {
	r.text.WriteString(text)
	if text != "" && r.onText != nil {
		r.dog.pause()
		r.onText(text)
	}
}

// Text returns all that was said.
func (r *Response) Text() string { return r.text.String() }

// Grow notes that n more bytes of the answer, of any kind, have arrived. Only that renews the
// request's patience: a server that sends nothing but pings has stalled.
func (r *Response) Grow(n int) *model.Error {
	if n > 0 {
		r.dog.feed()
	}
	if r.size += n; r.size > MaxAnswer {
		return TooLarge()
	}
	return nil
}

// Interrupted explains a body that ended with err before the answer did.
func (r *Response) Interrupted(err error) *model.Error {
	if fail, ok := stalled(r.ctx); ok {
		return fail
	}
	fail := CutShort()
	if !errors.Is(err, io.EOF) {
		fail.Detail += ": " + err.Error()
	}
	return fail
}
