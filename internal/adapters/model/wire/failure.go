package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"beadle/internal/contracts/model"
	"beadle/internal/ground/excerpt"
	"beadle/internal/ground/redact"
)

const (
	maxErrorBody  = 64 << 10
	maxDetail     = 600
	maxRetryAfter = 24 * time.Hour
)

// Failure returns an error with the given cause.
func Failure(cause model.Cause, format string, args ...any) *model.Error {
	return &model.Error{Cause: cause, Detail: fmt.Sprintf(format, args...)}
}

// Garbled is the failure of a body that cannot be understood.
func Garbled(body []byte) *model.Error {
	return Failure(model.Garbled, "the answer is not in this provider's format: %s", body)
}

// TooLarge is the failure of an answer beyond [MaxAnswer].
func TooLarge() *model.Error {
	return Failure(model.Garbled, "the answer is larger than %d MiB", MaxAnswer>>20)
}

// TooManyCalls is the failure of an answer beyond [MaxCalls].
func TooManyCalls() *model.Error {
	return Failure(model.Garbled, "the answer has more than %d tool calls", MaxCalls)
}

// Declined is the failure of an answer that the model refused to give, in the words given.
func Declined(words string) *model.Error {
	return Failure(model.Filtered, "the model refused to answer: %s", words)
}

// CutShort is the failure of an answer that lacks its end.
func CutShort() *model.Error { return Failure(model.Broken, "the answer ended before it was complete") }

// stalled returns the watchdog's failure, if that is what ended ctx.
func stalled(ctx context.Context) (*model.Error, bool) {
	fail, ok := errors.AsType[*model.Error](context.Cause(ctx))
	if !ok {
		return nil, false
	}
	return new(*fail), true // a copy, since the cause may be the caller's own
}

// Unanswered explains a request to host that got no response.
func Unanswered(ctx context.Context, host string, err error) *model.Error {
	fail := unanswered(ctx, err)
	fail.Detail = fmt.Sprintf("no answer from %s: %s", host, fail.Detail)
	return fail
}

func unanswered(ctx context.Context, err error) *model.Error {
	if fail, ok := stalled(ctx); ok {
		return fail
	}
	err = withoutURL(err)
	op, isOp := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return Failure(model.Broken, "the server closed the connection")
	case isOp && (op.Op == "read" || op.Op == "write"):
		return Failure(model.Broken, "%v", err)
	case errors.Is(err, http.ErrSchemeMismatch), strings.Contains(err.Error(), "malformed HTTP"):
		return Failure(model.Garbled, "%v", err)
	}
	return Failure(model.Unreachable, "%v", err)
}

func withoutURL(err error) error {
	if u, ok := errors.AsType[*url.Error](err); ok {
		return u.Err
	}
	return err
}

// Presentable makes detail one short line without secrets, which servers echo in their errors.
func Presentable(detail string, secrets ...string) string {
	// Masking a whole answer would be slow. No secret is long enough to reach from here to what is shown.
	detail = redact.New(secrets...).Text(detail[:min(len(detail), maxErrorBody)])
	detail = excerpt.Of(detail, maxDetail)
	blank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(detail, ""), blank), " ")
}

// retryAfter returns the pause that h asks for, or zero.
func retryAfter(h http.Header, now time.Time) time.Duration {
	var seconds float64
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil {
		seconds = ms / 1000
	} else if s, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil {
		seconds = s
	} else if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		seconds = at.Sub(now).Seconds()
	}
	if seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	return 0
}
