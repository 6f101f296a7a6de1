// Package respond holds what Beadle's HTTP doors share: problem documents, attachments and event streams.
package respond

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"time"

	"beadle/internal/ground/db"
	"beadle/internal/ground/fault"
)

// MaxBody bounds the body of a request.
const MaxBody = 16 << 20

var statuses = map[fault.Kind]int{
	fault.Invalid:         http.StatusUnprocessableEntity,
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	fault.Conflict:        http.StatusConflict,
	fault.TooLarge:        http.StatusRequestEntityTooLarge,
	fault.Unavailable:     http.StatusServiceUnavailable,
	fault.Busy:            http.StatusTooManyRequests,
	fault.Upstream:        http.StatusBadGateway,
	fault.DiskFull:        http.StatusInsufficientStorage,
}

// Explain returns the status for err and what the caller may be told. An error that is not meant
// for callers goes to the log instead.
func Explain(ctx context.Context, log *slog.Logger, err error) (status int, message string) {
	err = db.Explain(err)
	if status, ok := statuses[fault.KindOf(err)]; ok {
		return status, err.Error()
	}
	if !errors.Is(ctx.Err(), context.Canceled) { // the caller has not just left
		log.ErrorContext(ctx, "request failed", "error", err)
	}
	return http.StatusInternalServerError, "the server failed; its log has the cause"
}

// TooLarge refuses a body above a limit.
func TooLarge(limit int64) error {
	size, unit := limit>>20, "MiB"
	if size == 0 {
		size, unit = limit>>10, "KiB"
	}
	return fault.New(fault.TooLarge, "the request's body is too large: the limit is %d %s; send less at once", size, unit)
}

// CheckSize refuses a request that declares a body above a limit. It reads past the body first, within
// reason, because a client that is still sending would see only a broken connection.
func CheckSize(w http.ResponseWriter, r *http.Request, limit int64) error {
	if r.ContentLength <= limit {
		return nil
	}
	if r.ContentLength <= 16*limit && r.Header.Get("Expect") == "" {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(5 * time.Second))
		_, _ = io.Copy(io.Discard, r.Body)
	}
	return TooLarge(limit)
}
