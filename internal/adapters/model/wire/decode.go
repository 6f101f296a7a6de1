package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"beadle/internal/contracts/model"
)

const (
	readSize = 16 << 10
	// maxPooled keeps one huge answer from holding its memory for good.
	maxPooled = 256 << 10
)

// A Decoder assembles one dialect's answer. The bytes that it is given are valid only during the call.
type Decoder interface {
	// Whole takes an answer that is one JSON value.
	Whole(body []byte) *model.Error
	// Event takes the data of a server-sent event, and reports whether that was the last.
	Event(data []byte) (last bool, fail *model.Error)
	// Complete reports whether a stream that stops before its last event has given the whole answer.
	Complete() bool
}

// WholeOnly is the [Decoder] of an answer that is never streamed.
type WholeOnly func(body []byte) *model.Error

// Whole implements [Decoder].
func (f WholeOnly) Whole(body []byte) *model.Error { return f(body) }

// Event implements [Decoder].
func (WholeOnly) Event(data []byte) (bool, *model.Error) { return true, Garbled(data) }

// Complete implements [Decoder].
func (WholeOnly) Complete() bool { return false }

// Unmarshal decodes a body or an event's data into v.
func Unmarshal(data []byte, v any) *model.Error {
	switch err := json.Unmarshal(data, v, Lenient); {
	case err == nil:
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		return CutShort()
	}
	return Unexpected(data)
}

// Unexpected explains JSON that is no answer: it is the provider's error, or from another API.
func Unexpected(data []byte) *model.Error {
	if HoldsError(data) {
		return Refused(0, data)
	}
	return Garbled(data)
}

// A reader holds the buffers for reading one response.
type reader struct {
	in   *bufio.Reader
	line []byte // a line that is too long for in
	data []byte // the current frame's data, or the whole body
}

var readers = sync.Pool{New: func() any { return &reader{in: bufio.NewReaderSize(nil, readSize)} }}

// Decode reads the body into d. It goes by what the body holds, since servers
// ignore the stream flag and mislabel their content.
func (r *Response) Decode(d Decoder) *model.Error {
	buffers := readers.Get().(*reader)
	buffers.in.Reset(r.Body)
	buffers.data = buffers.data[:0]
	defer buffers.release()

	start, err := buffers.start()
	switch {
	case len(start) == 0:
		return r.Interrupted(err)
	case opensStream(start):
		return buffers.stream(r, d)
	case start[0] == '{' || start[0] == '[':
		return buffers.whole(r, d)
	case err != nil && !errors.Is(err, io.EOF):
		return r.Interrupted(err)
	}
	page, _ := buffers.in.Peek(buffers.in.Buffered())
	return Garbled(page)
}

func (r *reader) release() {
	r.in.Reset(nil)
	if cap(r.line)+cap(r.data) <= maxPooled {
		readers.Put(r)
	}
}

// start skips a byte order mark and the whitespace that keeps a slow answer's connection open, and
// returns the first few bytes after them without consuming those.
func (r *reader) start() ([]byte, error) {
	for {
		c, err := r.in.ReadByte()
		if err != nil {
			return nil, err
		}
		if strings.IndexByte(" \t\r\n\ufeff", c) < 0 {
			_ = r.in.UnreadByte() // cannot fail straight after a read
			return r.in.Peek(len("event:"))
		}
	}
}

// whole reads an answer that is one JSON value.
func (r *reader) whole(resp *Response, d Decoder) *model.Error {
	for {
		r.data = slices.Grow(r.data, bytes.MinRead)
		n, err := r.in.Read(r.data[len(r.data):cap(r.data)])
		r.data = r.data[:len(r.data)+n]
		resp.dog.feed()
		if len(r.data) > MaxAnswer {
			return TooLarge()
		}
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return resp.Interrupted(err)
		}
	}
	return d.Whole(r.data)
}
