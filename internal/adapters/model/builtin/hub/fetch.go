package hub

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// patience is how long a download may stand still. A mirror may fetch a whole file before it sends any.
const patience = 2 * time.Minute

// fetch saves what is at address in a file, and writes it to digest too.
func (s Store) fetch(ctx context.Context, address, path string, digest io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(patience, func() { cancel(wire.Failure(model.Stalled, "nothing arrived for %v", patience)) })
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || request.URL.Host == "" {
		return wire.Failure(model.Rejected, "HF_ENDPOINT is not an http or https address")
	}
	if token := strings.TrimSpace(os.Getenv("HF_TOKEN")); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	client, host, name := *s.HTTP, request.URL.Host, filepath.Base(path)
	client.CheckRedirect = nil // large files are on another domain, to which net/http does not pass the token
	resp, err := client.Do(request)
	if err != nil {
		fail := wire.Unanswered(ctx, host, err)
		fail.Detail += "; check the network, or set HTTPS_PROXY or HF_ENDPOINT"
		return fail
	}
	defer resp.Body.Close()
	switch status := resp.StatusCode; status {
	case http.StatusOK:
	case http.StatusNotFound:
		return wire.Failure(model.NotFound, "HTTP 404 from %s: it has no %s for that model; check the name", host, name)
	case http.StatusUnauthorized, http.StatusForbidden:
		return wire.Failure(model.Unauthorized, "HTTP %d from %s; check the model's name, and HF_TOKEN if it is private or gated", status, host)
	default:
		return wire.Failure(model.Busy, "HTTP %d from %s; try again later", status, host)
	}
	err = save(path, io.TeeReader(resp.Body, io.MultiWriter(digest, renewing{stall})))
	if _, local := errors.AsType[*fs.PathError](err); err != nil && !local {
		return wire.Failure(model.Broken, "%s broke off (%v); try again", name, err)
	}
	return err
}

// renewing puts off a timer whenever it is written to.
type renewing struct{ *time.Timer }

func (r renewing) Write(p []byte) (int, error) {
	r.Reset(patience)
	return len(p), nil
}

func save(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	return file.Sync()
}
