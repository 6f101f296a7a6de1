package hub

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

var (
	pinned = Repository{Name: "o/m", Revision: "abc", Digest: fmt.Sprintf("%x", sha256.Sum256([]byte("smalllarge")))}
	wanted = []File{{Path: "sub/small"}, {Path: "absent", Optional: true}, {Path: "large"}}
)

// mirror holds the model at one revision, and redirects to another domain for its large file.
func mirror(t *testing.T, revision string, large func(*http.Request) io.Reader) Store {
	t.Setenv("HF_ENDPOINT", "http://hub.test/")
	t.Setenv("HF_TOKEN", "hf_key")
	client := modeltest.Transport(func(r *http.Request) (*http.Response, error) {
		resp := &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}
		if sent := r.Header.Get("Authorization") == "Bearer hf_key"; sent != (r.URL.Host == "hub.test") {
			t.Errorf("the token went to %s: %v", r.URL.Host, sent)
		}
		switch strings.TrimPrefix(r.URL.String(), "http://hub.test/o/m/resolve/"+revision) {
		case "/sub/small":
			resp.Body = io.NopCloser(strings.NewReader("small"))
		case "/large":
			resp.StatusCode, resp.Header = http.StatusFound, http.Header{"Location": {"http://files.test/1"}}
		case "http://files.test/1":
			resp.Body = io.NopCloser(large(r))
		default:
			resp.StatusCode = http.StatusNotFound
		}
		return resp, nil
	}).Client()
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse } // as the server's does
	return Store{HTTP: client, Dir: t.TempDir()}
}

func whole(*http.Request) io.Reader { return strings.NewReader("large") }

func wantModel(t *testing.T, s Store) {
	t.Helper()
	folder, err := s.Folder(t.Context(), pinned, wanted)
	if content, _ := os.ReadFile(filepath.Join(folder, "large")); err != nil || string(content) != "large" {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestConcurrentUsersDownloadOnce(t *testing.T) {
	var downloads atomic.Int32
	s := mirror(t, "abc", func(r *http.Request) io.Reader { downloads.Add(1); return whole(r) })
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() { wantModel(t, s) })
	}
	users.Wait()
	modeltest.Equal(t, "downloads", downloads.Load(), 1)
}

func TestAMirrorOfTheMainBranchServesAPinnedModel(t *testing.T) {
	wantModel(t, mirror(t, "main", whole))
}

type silent struct{ *http.Request }

func (s silent) Read([]byte) (int, error) {
	<-s.Context().Done()
	return 0, context.Cause(s.Context())
}

func TestAFailedDownloadLeavesNothingInTheWay(t *testing.T) {
	for words, c := range map[string]struct {
		cause model.Cause
		large func(*http.Request) io.Reader
	}{
		"the digest":      {model.Garbled, func(*http.Request) io.Reader { return strings.NewReader("other") }},
		"broke off":       {model.Broken, func(*http.Request) io.Reader { return iotest.ErrReader(io.ErrUnexpectedEOF) }},
		"nothing arrived": {model.Broken, func(r *http.Request) io.Reader { return silent{r} }},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := mirror(t, "abc", c.large)
			_, err := s.Folder(t.Context(), pinned, wanted)
			modeltest.WantFailure(t, err, c.cause, words)
			modeltest.WantFailure(t, err, c.cause, "hf download o/m --local-dir "+filepath.Join(s.Dir, "o", "m"))
			s.HTTP = mirror(t, "abc", whole).HTTP
			wantModel(t, s)
		})
	}
}

func TestRefusals(t *testing.T) {
	s := mirror(t, "abc", func(r *http.Request) io.Reader { t.Error("the large file was fetched"); return whole(r) })
	_, err := s.Folder(t.Context(), Repository{Name: "o/typo"}, wanted)
	modeltest.WantFailure(t, err, model.NotFound, "check the name")

	_, err = s.Folder(t.Context(), pinned, []File{{Path: "sub/small", Check: func(string) error { return errors.New("unfit") }}, {Path: "large"}})
	modeltest.WantFailure(t, err, model.Rejected, "unfit")

	if err := os.MkdirAll(filepath.Join(s.Dir, "o", "m", "sub", "small"), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err = s.Folder(t.Context(), pinned, wanted)
	modeltest.WantFailure(t, err, model.NotFound, "has no large; complete it")
}
