package bedrock

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// An event has the fields of all the kinds that a stream holds.
type event struct {
	Index int    `json:"contentBlockIndex"`
	Start *delta `json:"start"`
	Delta delta  `json:"delta"`
	Stop  string `json:"stopReason"`
	Usage usage  `json:"usage"`
}

// statuses are those that exceptions have outside a stream. The others are Bedrock's own faults.
var statuses = map[string]int{
	"validationexception":       http.StatusBadRequest,
	"accessdeniedexception":     http.StatusForbidden,
	"resourcenotfoundexception": http.StatusNotFound,
	"throttlingexception":       http.StatusTooManyRequests,
}

// read goes by what the body holds, as gateways mislabel it.
func (a *answer) read(r *wire.Response) *model.Error {
	in := bufio.NewReader(r.Body)
	a.Response, a.byIndex, r.Body = r, map[int]*draft{}, in
	switch start, err := in.Peek(1); {
	case err != nil:
		return r.Interrupted(err)
	case start[0] != 0: // a frame begins with a length whose top byte is zero, which text never is
		return r.Decode(wire.WholeOnly(a.whole))
	}
	return cmp.Or(a.stream(in), a.stopped())
}

func (a *answer) stream(in *bufio.Reader) *model.Error {
	decoder := eventstream.NewDecoder()
	var frame eventstream.Message
	var e event
	for {
		err := checkLengths(in)
		if err == nil {
			frame, err = decoder.Decode(in, frame.Payload)
		}
		switch {
		case err != nil && a.stop != "":
			return nil // all that can be missing is the token count
		case err != nil:
			return a.Interrupted(err)
		case header(frame, ":message-type") != "event":
			return exception(frame)
		}
		e = event{}
		if fail := wire.Unmarshal(frame.Payload, &e); fail != nil {
			return fail
		}
		switch header(frame, ":event-type") {
		case "contentBlockStart", "contentBlockDelta":
			if fail := a.add(e.Index, cmp.Or(e.Start, &e.Delta)); fail != nil {
				return fail
			}
		case "messageStop":
			a.stop = e.Stop
		case "metadata":
			if a.usage = e.Usage; a.stop != "" {
				return nil
			}
		}
	}
}

// checkLengths bounds the next frame, for which the decoder would take up to 4 GiB.
func checkLengths(in *bufio.Reader) error {
	const framing = 16
	prelude, err := in.Peek(8)
	if err != nil {
		return err
	}
	total, headers := int64(binary.BigEndian.Uint32(prelude)), int64(binary.BigEndian.Uint32(prelude[4:]))
	if total > wire.MaxAnswer || headers+framing > total {
		return errors.New("a frame has an impossible length")
	}
	return nil
}

func header(frame eventstream.Message, name string) string {
	value, _ := frame.Headers.Get(name).(eventstream.StringValue)
	return string(value)
}

func exception(frame eventstream.Message) *model.Error {
	kind := cmp.Or(header(frame, ":exception-type"), header(frame, ":error-code"))
	status := cmp.Or(statuses[strings.ToLower(kind)], http.StatusInternalServerError)
	fail := wire.Refused(status, append(frame.Payload, header(frame, ":error-message")...))
	fail.Detail += " (" + kind + ")"
	return fail
}
