package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// maxAnswer bounds what a server sends in answer to one request, as the SDK bounds an event or a line.
const maxAnswer = sdk.DefaultMaxEventSize

var errTooLarge = errors.New("the answer is larger than 16 MiB; ask for less")

// exchange follows one request below the SDK, which does not say whether a request left, and
// which rounds the numbers in an answer.
type exchange struct {
	key   string
	abort context.CancelCauseFunc // nil if the answer is not wanted

	mu     sync.Mutex
	so     outcome
	events []byte // an answer that comes as a stream
}

// outcome is how far an exchange got.
type outcome struct {
	begun   bool // the connection took the request
	sent    bool // so the server may have acted on it
	expired bool // the server does not know the session
	status  int  // of HTTP, unless that was a success
	err     error
	token   string

	result  json.RawMessage
	refusal string // the message of a JSON-RPC error
}

// lost reports that the request left, and nothing came back.
func (o outcome) lost() bool { return o.sent && o.status == 0 && o.result == nil && o.refusal == "" }

// unfinished reports that the server wants input before it goes on.
func (o outcome) unfinished() bool {
	return gjson.GetBytes(o.result, "resultType").Str == "input_required"
}

// take notes a JSON-RPC message, if it is an answer.
func (o *outcome) take(message []byte) {
	if !json.Valid(message) {
		return
	} else if result := gjson.GetBytes(message, "result"); result.IsObject() {
		o.result = json.RawMessage(result.Raw)
	} else if refusal := gjson.GetBytes(message, "error"); refusal.Get("code").Exists() {
		o.refusal = refusal.Get("message").String() + " (" + refusal.Get("code").String() + ")"
	}
}

type exchangeKey struct{}

func (x *exchange) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, exchangeKey{}, x)
}

func exchangeOf(ctx context.Context) *exchange {
	if x, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		return x
	}
	return &exchange{}
}

func (x *exchange) note(change func(*outcome)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	change(&x.so)
}

// begin starts afresh, since one call of the SDK may make several requests.
func (x *exchange) begin() {
	x.note(func(o *outcome) { *o, x.events = outcome{begun: true}, nil })
}

func (x *exchange) outcome() outcome {
	x.mu.Lock()
	defer x.mu.Unlock()
	o := x.so
	var data []byte
	for line := range bytes.Lines(x.events) {
		if rest, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = append(data, rest...)
		} else if len(bytes.TrimSpace(line)) == 0 {
			o.take(data)
			data = nil
		}
	}
	o.take(data)
	return o
}

// linger is how long a stream may go on after its call has ended.
const linger = 100 * time.Millisecond

// lingering returns ctx, but with time for a stream to end. Its end comes after the answer, and to hang up
// before that would cost the next call a new connection.
func (x *exchange) lingering(ctx context.Context) context.Context {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() {
		x.mu.Lock()
		defer x.mu.Unlock()
		if len(x.events) == 0 {
			cancel()
		} else {
			time.AfterFunc(linger, cancel)
		}
	})
	return longer
}

// stream keeps a copy of the events that the SDK reads.
type stream struct {
	io.ReadCloser
	x *exchange
}

func (s stream) Read(p []byte) (int, error) {
	n, err := s.ReadCloser.Read(p)
	s.x.note(func(o *outcome) {
		if s.x.events = append(s.x.events, p[:n]...); len(s.x.events) > maxAnswer {
			s.x.events, o.err, err = nil, errTooLarge, errTooLarge
			s.x.abort(errTooLarge)
		}
	})
	return n, err
}
