package openai

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"beadle/internal/doors/respond"
)

func TestABodyThatIsNotReadIsAnsweredByItsCause(t *testing.T) {
	for _, c := range []struct {
		body       io.Reader
		held, want int
	}{
		{iotest.OneByteReader(strings.NewReader("{}")), respond.MaxHeld, http.StatusServiceUnavailable},
		{iotest.ErrReader(errors.New("cut")), 0, http.StatusBadRequest},
	} {
		status := 0
		respond.Bound(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_ = respond.Hold(r, c.held)
			_, err := readRequest(w, r)
			status, _ = (&Server{Log: slog.New(slog.DiscardHandler)}).failure(r, err)
		})).ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", c.body))
		if status != c.want {
			t.Errorf("got %d; want %d", status, c.want)
		}
	}
}
