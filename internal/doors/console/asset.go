package console

import (
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"

	"beadle/internal/doors/respond"
)

// asset is one built file.
type asset struct {
	files fs.FS
	name  string
	// zipped is nil for a file that does not shrink. It waits for first use, so an idle server holds none.
	zipped func() []byte
}

func newAsset(files fs.FS, name string) asset {
	return asset{files, name, sync.OnceValue(func() []byte {
		plain, _ := fs.ReadFile(files, name) // it is embedded, and was just listed
		if zipped := respond.Gzip(plain); len(zipped) < len(plain) {
			return zipped
		}
		return nil
	})}
}

func (a asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	protect(h, "")
	h.Set("Vary", "Accept-Encoding")
	h.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(a.name, "assets/") { // their names hold a hash of their content
		h.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	contentType := mime.TypeByExtension(path.Ext(a.name))
	if contentType == "" || !respond.TakesGzip(r.Header.Get("Accept-Encoding")) || a.zipped() == nil {
		http.ServeFileFS(w, r, a.files, a.name)
		return
	}
	h.Set("Content-Type", contentType)
	h.Set("Content-Encoding", "gzip")
	h.Set("Content-Length", strconv.Itoa(len(a.zipped())))
	_, _ = w.Write(a.zipped())
}
