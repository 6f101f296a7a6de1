package respond

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"time"
)

// readTime bounds how long a sender may take over a body.
const readTime = 5 * time.Minute

// ReadBody returns a body of at most limit bytes.
func ReadBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	if err := CheckSize(w, r, limit); err != nil {
		return nil, err
	}
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Now().Add(readTime))
	raw, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, TooLarge(limit)
	} else if err != nil {
		return nil, cmp.Or(Crowded(err), error(Fail(http.StatusBadRequest, "the body broke off or came too slowly; send it again")))
	}
	_ = connection.SetReadDeadline(time.Time{}) // or it would cut a wait short
	return raw, nil
}

// ReadJSON is [ReadBody] for one that is to be decoded, and so must not have too many values.
func ReadJSON(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	raw, err := ReadBody(w, r, limit)
	if err != nil {
		return nil, err
	}
	return raw, CheckValues(raw)
}
