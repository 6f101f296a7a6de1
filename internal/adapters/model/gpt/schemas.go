package gpt

import (
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// Format is the schema of an answer, as both dialects write it.
type Format struct {
	Name   string         `json:"name"`
	Schema jsontext.Value `json:"schema"`
	Strict bool           `json:"strict"`
}

// Schemas are those of a request that the model can be held to.
type Schemas struct {
	wire.Schemas
	// Format is nil when the answer's schema is left to the instructions.
	Format *Format
}

// Schemas fits req's schemas to strict mode, in which every property is required.
func (t Traits) Schemas(req model.Request) (s Schemas) {
	var strict bool
	s.Schemas = wire.Hold(req, func(doc []byte, tool bool) (json.RawMessage, error) {
		if !tool && !wire.Supported(t.supports.OutputSchema, !schemaless().MatchString(t.name)) {
			return nil, wire.ErrNoSchemas
		}
		c, err := wire.Close(doc, req.Strict)
		if !tool {
			strict = req.Strict || c.Optional == 0
		}
		return c.JSON, err
	})
	if s.Output != nil {
		s.Format = &Format{Name: "answer", Schema: s.Output, Strict: strict}
	}
	return s
}
