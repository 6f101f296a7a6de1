package api

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"reflect"
	"regexp"
	"sync"

	"beadle/internal/ground/auth"
)

type schemaInput struct {
	AcceptEncoding string `header:"Accept-Encoding"`
}

type schemaOutput struct {
	ContentType     string `header:"Content-Type"`
	ContentEncoding string `header:"Content-Encoding"`
	Vary            string `header:"Vary"`
	Body            []byte
}

// acceptsGzip matches an Accept-Encoding that names gzip with a weight above zero.
var acceptsGzip = regexp.MustCompile(`(?i)\bgzip\s*(,|$|;\s*q=[0.]*[1-9])`)

func (s *Server) schemaRoute() {
	// Only the packed form is kept: it is a tenth of the size, and is what browsers ask for.
	packed := sync.OnceValues(func() ([]byte, error) {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		if err := json.NewEncoder(w).Encode(s.Definitions.Schema()); err != nil {
			return nil, err
		}
		err := w.Close()
		return out.Bytes(), err
	})
	handle(s, call{"GET /schema", "getSchema", "Get the JSON Schema of definitions", auth.Read},
		func(_ context.Context, _ auth.Caller, in *schemaInput) (out *schemaOutput, err error) {
			out = &schemaOutput{ContentType: "application/json", Vary: "Accept-Encoding"}
			if acceptsGzip.MatchString(in.AcceptEncoding) {
				out.ContentEncoding = "gzip"
				out.Body, err = packed()
			} else {
				out.Body, err = json.Marshal(s.Definitions.Schema())
			}
			return out, err
		}, s.answers("application/json", reflect.TypeFor[json.RawMessage]()))
}
