package wire

import (
	"bufio"
	"bytes"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/contracts/model"
)

// DoneMark is the data with which some dialects close a stream.
const DoneMark = "[DONE]"

var errFrameSize = errors.New("frame too large")

// opensStream reports whether a body that begins with start can be server-sent events.
func opensStream(start []byte) bool {
	for _, field := range []string{"data:", ":", "event:", "id:", "retry:", "error:"} {
		if n := min(len(start), len(field)); string(start[:n]) == field[:n] {
			return true
		}
	}
	return false
}

// stream reads an answer that is sent as server-sent events.
func (r *reader) stream(resp *Response, d Decoder) *model.Error {
	for {
		event, err := r.frame()
		data := bytes.TrimSpace(r.data)
		switch {
		case errors.Is(err, errFrameSize):
			return TooLarge()
		case event == errorEvent:
			return Refused(0, data)
		case len(data) == 0, event == pingEvent:
		case err != nil && string(data) != DoneMark && !jsontext.Value(data).IsValid(Lenient):
			return resp.Interrupted(err)
		default:
			if last, fail := d.Event(data); last || fail != nil {
				return fail
			}
		}
		switch {
		case err == nil:
		case d.Complete():
			return nil // all that can be missing is the token count
		default:
			return resp.Interrupted(err)
		}
	}
}

type eventKind int

const (
	dataEvent eventKind = iota
	errorEvent
	pingEvent
)

// frame reads the next event's data into r.data. At the end of the body it leaves there whatever
// came last, whole or not, and returns the reader's error.
func (r *reader) frame() (event eventKind, err error) {
	r.data = r.data[:0]
	for err == nil {
		var line []byte
		if line, err = r.nextLine(); len(line) == 0 {
			break
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch string(field) {
		case "error": // llama.cpp's own field
			event = errorEvent
			fallthrough
		case "data":
			if len(r.data)+len(value) > MaxAnswer {
				return event, errFrameSize
			}
			r.data = append(append(r.data, value...), '\n')
		case "event":
			switch string(bytes.TrimSpace(value)) {
			case "error":
				event = errorEvent
			case "ping":
				event = pingEvent
			}
		}
	}
	return event, err
}

// nextLine returns a line without its ending. The line is valid until the next read.
func (r *reader) nextLine() ([]byte, error) {
	line, err := r.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		r.line = append(r.line[:0], line...)
		for errors.Is(err, bufio.ErrBufferFull) {
			if len(r.line) > MaxAnswer {
				return nil, errFrameSize
			}
			line, err = r.in.ReadSlice('\n')
			r.line = append(r.line, line...)
		}
		line = r.line
	}
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), err
}
