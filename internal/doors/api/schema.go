package api

import (
	"context"
	"encoding/json"
	"reflect"
	"sync"

	"beadle/internal/doors/respond"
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

func (s *Server) schemaRoute() {
	// Only the packed form is kept: it is a tenth of the size, and is what browsers ask for.
	packed := sync.OnceValues(func() ([]byte, error) {
		plain, err := json.Marshal(s.Definitions.Schema())
		return respond.Gzip(plain), err
	})
	handle(s, call{"GET /schema", "getSchema", "Get the JSON Schema of definitions", auth.Read},
		func(_ context.Context, _ auth.Caller, in *schemaInput) (out *schemaOutput, err error) {
			out = &schemaOutput{ContentType: "application/json", Vary: "Accept-Encoding"}
			if respond.TakesGzip(in.AcceptEncoding) {
				out.ContentEncoding = "gzip"
				out.Body, err = packed()
			} else {
				out.Body, err = json.Marshal(s.Definitions.Schema())
			}
			return out, err
		}, s.answers("application/json", reflect.TypeFor[json.RawMessage]()))
}
