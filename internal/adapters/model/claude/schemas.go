package claude

import (
	"encoding/json"
	"errors"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// Limits on all the schemas of one request together.
const (
	maxStrictTools = 20
	maxOptional    = 24
	maxUnions      = 16
)

// Schemas returns the schemas of req that the model can be held to.
func (t Traits) Schemas(req model.Request) wire.Schemas {
	var tools, optional, unions int
	return wire.Hold(req, func(doc []byte, tool bool) (json.RawMessage, error) {
		if !t.TakesSchemas() {
			return nil, wire.ErrNoSchemas
		}
		c, err := wire.Close(doc, false)
		if err != nil {
			return nil, err
		}
		if tool && tools == maxStrictTools || optional+c.Optional > maxOptional || unions+c.Unions > maxUnions {
			return nil, errors.New("a request may have only 20 strict tools, 24 optional properties and 16 unions")
		}
		if optional, unions = optional+c.Optional, unions+c.Unions; tool {
			tools++
		}
		return c.JSON, nil
	})
}
