package console

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

var script = strings.Repeat("console.log(1);", 100)

func serve(t *testing.T, public string) func(path, encoding string) *httptest.ResponseRecorder {
	at, err := ParseAddress(public)
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	if err := register(mux, at, fstest.MapFS{
		"index.html":    {Data: []byte(`<base href="/" /><meta name="csp-nonce" content="NONCE" />`)},
		"assets/a-1.js": {Data: []byte(script)}, "icon.svg": {Data: []byte("<svg/>")},
	}); err != nil {
		t.Fatal(err)
	}
	return func(path, encoding string) *httptest.ResponseRecorder {
		w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil)
		r.Header.Set("Accept-Encoding", encoding)
		at.Mount(mux).ServeHTTP(w, r)
		return w
	}
}

func TestEveryPageIsTheDocumentWithAFreshNonce(t *testing.T) {
	get, seen := serve(t, "https://example.com/team/"), map[string]bool{}
	document := regexp.MustCompile(`^<base href="/team/" /><meta name="csp-nonce" content="(\w{26})" />$`)
	for _, path := range []string{"/", "/setup", "/join", "/p/default", "/p/default/agents/a.b", "/team/", "/team/p/team/runs"} {
		w := get(path, "")
		found := document.FindStringSubmatch(w.Body.String())
		if found == nil || seen[found[1]] {
			t.Fatalf("%s answered %d: %s", path, w.Code, w.Body)
		}
		seen[found[1]] = true
		for name, want := range map[string]string{
			"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-" + found[1] + "'; img-src 'self' data: blob:; " +
				"font-src 'self'; connect-src 'self'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'",
			"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
		} {
			if got := w.Header().Get(name); got != want {
				t.Errorf("%s has %s: %s", path, name, got)
			}
		}
	}
	for _, path := range []string{"/index.html", "/assets/", "/assets/gone.js", "/teams/", "/other"} {
		if w := get(path, ""); w.Code != http.StatusNotFound {
			t.Errorf("%s answered %d", path, w.Code)
		}
	}
	if to := get("/team", "").Header().Get("Location"); to != "/team/" {
		t.Errorf("/team leads to %q", to)
	}
}

func TestFiles(t *testing.T) {
	get := serve(t, "")
	for encoding, zipped := range map[string]bool{"": false, "br": false, "gzip;q=0": false, "gzip, br": true, "br, gzip;q=0.5": true} {
		w := get("/assets/a-1.js", encoding)
		h, body := w.Header(), io.Reader(w.Body)
		if (h.Get("Content-Encoding") == "gzip") != zipped || h.Get("Vary") != "Accept-Encoding" ||
			!strings.Contains(h.Get("Cache-Control"), "immutable") || !strings.Contains(h.Get("Content-Type"), "javascript") {
			t.Fatalf("with %q: %v", encoding, h)
		}
		if zipped {
			body, _ = gzip.NewReader(body)
		}
		if text, err := io.ReadAll(body); string(text) != script {
			t.Errorf("with %q: %q, %v", encoding, text, err)
		}
	}
	if w := get("/icon.svg", "gzip"); w.Body.String() != "<svg/>" || w.Header().Get("Cache-Control") != "no-cache" {
		t.Errorf("the icon is %q, with %v", w.Body, w.Header())
	}
}

func TestBadPublicURLs(t *testing.T) {
	for _, public := range []string{
		"example.com", "ftp://example.com", "https://u:p@example.com", "https://example.com/?a=1", `https://example.com/a"b`,
		"https://example.com//other", "https://example.com/a/..", "https://example.com/p", "https://example.com/api",
	} {
		if _, err := ParseAddress(public); err == nil || !strings.Contains(err.Error(), "--public-url") {
			t.Errorf("%s: %v", public, err)
		}
	}
}
