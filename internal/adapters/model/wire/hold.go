package wire

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/contracts/model"
)

// ErrNoSchemas is why a model that takes no schema at all cannot be held to one.
var ErrNoSchemas = errors.New("the model takes no schemas")

// Schemas are those of a request that the provider is to enforce.
type Schemas struct {
	// Output is nil when the answer's schema is left to the instructions.
	Output jsontext.Value
	// Objections names what Strict asked for in vain.
	Objections Objections

	tools map[string]json.RawMessage
}

// Hold passes the answer's schema through fit, and with req.Strict each tool's too.
func Hold(req model.Request, fit func(doc []byte, tool bool) (json.RawMessage, error)) (s Schemas) {
	try := func(what string, doc []byte, tool bool) json.RawMessage {
		fitted, err := fit(doc, tool)
		if err != nil {
			s.Objections.Warn(req.Strict, model.StrictSchemas,
				fmt.Sprintf("it cannot be held to the schema of %s, since %v; Beadle still checks what it writes", what, err))
			return nil
		}
		return fitted
	}
	if req.Output != nil {
		s.Output = jsontext.Value(try("the answer", req.Output, false))
	}
	if req.Strict {
		s.tools = map[string]json.RawMessage{}
		for _, f := range req.Tools {
			s.tools[f.Name] = try("tool "+f.Name, Parameters(f), true)
		}
	}
	return s
}

// Tool returns the schema to send for f, and whether the model is held to it.
func (s *Schemas) Tool(f model.Function) (_ jsontext.Value, strict bool) {
	if fitted := s.tools[f.Name]; fitted != nil {
		return jsontext.Value(fitted), true
	}
	return Parameters(f), false
}
