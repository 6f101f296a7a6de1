package respond

import (
	"bytes"
	"compress/gzip"
	"regexp"
	"sync"
)

var takesGzip = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bgzip\s*(,|$|;\s*q=(1|0\.0*[1-9]))`) })

// TakesGzip reports whether an Accept-Encoding names gzip with a weight above zero.
func TakesGzip(acceptEncoding string) bool { return takesGzip().MatchString(acceptEncoding) }

// Gzip compresses an answer that will be kept, and so leaves it no spare room.
func Gzip(plain []byte) []byte {
	var out bytes.Buffer
	zip := gzip.NewWriter(&out)
	_, _ = zip.Write(plain) // a buffer takes everything
	_ = zip.Close()
	return bytes.Clone(out.Bytes())
}
