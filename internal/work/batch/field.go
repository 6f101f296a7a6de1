package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/tool"
	"beadle/internal/ground/schema"
)

// field is an input or a variable that a column fills.
type field struct {
	Name   string
	Column int
	// Types are JSON Schema's. A field with none is not declared, and takes its cell as it is.
	Types    []string
	Required bool
	// Commas says that some number in its column has one, which leaves a point in doubt too.
	Commas bool

	expected bool // its column must exist, though its cells may be empty
}

// fieldsOf lists what a caller sets of a signature.
func fieldsOf(s *tool.Signature) (fields []field) {
	parameters := gjson.ParseBytes(s.Parameters)
	required := parameters.Get("required").Array()
	for name, property := range parameters.Get("properties").ForEach {
		f := field{Name: name.Str, Types: typesOf(property)}
		if f.Types == nil {
			f.Types = []string{"string"}
		}
		f.Required = slices.ContainsFunc(required, func(r gjson.Result) bool { return r.Str == f.Name })
		fields = append(fields, f)
	}
	return fields
}

func typesOf(property gjson.Result) (types []string) {
	for _, t := range property.Get("type").Array() {
		types = append(types, t.Str)
	}
	if types != nil {
		return types
	}
	for _, choice := range property.Get("enum").Array() {
		types = append(types, map[gjson.Type]string{gjson.String: "string", gjson.Number: "number", gjson.True: "boolean"}[choice.Type])
	}
	for _, branch := range slices.Concat(property.Get("anyOf").Array(), property.Get("oneOf").Array()) {
		types = append(types, typesOf(branch)...)
	}
	return types
}

func (f field) takes(kind string) bool { return slices.Contains(f.Types, kind) }
func (f field) numeric() bool          { return f.takes("number") || f.takes("integer") }

var truths = map[string]string{"true": "true", "yes": "true", "1": "true", "false": "false", "no": "false", "0": "false"}

// convert returns a cell as JSON, or nil to leave the field out. Its error completes "the column …".
func (f field) convert(cell, decimal string) (json.RawMessage, error) {
	switch truth := truths[strings.ToLower(cell)]; {
	case len(f.Types) == 0:
	case cell == "" && !f.Required:
		return nil, nil
	case cell == "" && f.takes("null"):
		return json.RawMessage("null"), nil
	case cell == "":
		return nil, errors.New("is empty, and a value is required")
	case f.takes("string"):
	case f.takes("boolean") && truth != "":
		return json.RawMessage(truth), nil
	case (f.takes("array") && cell[0] == '[' || f.takes("object") && cell[0] == '{') && json.Valid([]byte(cell)):
		return json.RawMessage(cell), nil
	case f.numeric():
		return number(cell, decimal, f.Commas)
	case f.takes("boolean"):
		return nil, fmt.Errorf("holds %.60q; write true or false, yes or no, or 1 or 0", cell)
	default:
		return nil, fmt.Errorf("holds %.60q; write it as a JSON %s", cell, strings.Join(f.Types, " or "))
	}
	return schema.Quote(cell), nil
}
