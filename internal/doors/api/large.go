package api

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"reflect"
	"runtime"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"beadle/internal/doors/respond"
	"beadle/internal/ground/fault"
)

// LargeBody is part of a call whose body is read as it comes, since it may be large.
type LargeBody struct{ Exchange }

// receive hands the body to the reader of its type. Their errors are the caller's fault.
func (b *LargeBody) receive(asForm func(*multipart.Reader) error, asJSON func(io.Reader) error) (err error) {
	control := http.NewResponseController(b.w)
	_ = control.SetReadDeadline(time.Now().Add(uploadTime))
	var body io.Reader = http.MaxBytesReader(b.w, b.r.Body, MaxUpload)
	if b.r.ContentLength < 0 {
		body, err = gather(body)
	}
	switch mediaType, params, _ := mime.ParseMediaType(b.r.Header.Get("Content-Type")); {
	case err != nil:
	case strings.HasPrefix(mediaType, "multipart/"):
		err = asForm(multipart.NewReader(body, params["boundary"]))
	default:
		err = asJSON(respond.CountValues(io.NopCloser(body)))
	}
	_ = control.SetReadDeadline(time.Time{})
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		runtime.GC() // the collector would next wait for three times what was held
		return respond.TooLarge(MaxUpload)
	case errors.Is(err, respond.ErrTooManyValues):
		return respond.ErrTooManyValues
	case fault.KindOf(err) == fault.TooLarge:
		return err
	case err != nil:
		return cmp.Or(respond.Crowded(err), fault.New(fault.Invalid, "%.500s", err.Error()))
	}
	return nil
}

// describeLargeBody documents both forms of a POST's body. It does so on a copy, since huma would read one that it knew of.
func (s *Server) describeLargeBody(path string, asJSON reflect.Type, fields map[string]*huma.Schema) {
	item := s.api.OpenAPI().Paths[Prefix+path]
	item.Post = new(*item.Post)
	item.Post.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
		"application/json":    {Schema: s.api.OpenAPI().Components.Schemas.Schema(asJSON, true, "")},
		"multipart/form-data": {Schema: &huma.Schema{Type: huma.TypeObject, Properties: fields}},
	}}
}

// maxParts leaves room for the labels beside as many documents as may be sent.
const maxParts = MaxDocuments + 2000

// gather takes in all of a body before any is decoded, so that one which is too long costs no more than its bytes.
// Each piece is let go once it has been read.
func gather(body io.Reader) (io.Reader, error) {
	var pieces net.Buffers
	for {
		piece, n := make([]byte, 64<<10), 0
		for n < len(piece) {
			more, err := body.Read(piece[n:])
			if n += more; err == io.EOF {
				pieces = append(pieces, piece[:n])
				return &pieces, nil
			} else if err != nil {
				return nil, err
			}
		}
		pieces = append(pieces, piece)
	}
}
