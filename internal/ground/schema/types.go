package schema

import (
	"encoding/json"
	"time"

	"github.com/tidwall/gjson"
)

// Duration is a length of time, written as 500ms, 15s, 2m, 1h30m or a number of seconds.
type Duration time.Duration

// Schema implements [Describer].
func (Duration) Schema() *Schema {
	return &Schema{
		Title: "a length of time such as 500ms, 15s or 2m", Types: []string{"string", "number"},
		// Hours have fewer digits, so that no sum overflows.
		Pattern: `^([0-9]{1,5}(\.[0-9]{1,3})?h)?([0-9]{1,6}(\.[0-9]{1,3})?(ms|s|m)){0,3}$`,
		Minimum: new(0.001), Maximum: new(1e8),
		AllOf: []*Schema{{Title: "a length of time, and more than zero, such as 500ms, 15s or 2m", Pattern: "[1-9]"}},
	}
}

// UnmarshalJSON implements [json.Unmarshaler].
func (d *Duration) UnmarshalJSON(doc []byte) error {
	value := gjson.ParseBytes(doc)
	if value.Type == gjson.Number {
		*d = Duration(value.Num * float64(time.Second))
		return nil
	}
	parsed, err := time.ParseDuration(value.String())
	*d = Duration(parsed)
	return err
}

// Scalar is text that may be written as a bare number or boolean, like a header's value.
type Scalar string

// Schema implements [Describer].
func (Scalar) Schema() *Schema { return &Schema{Types: []string{"string", "number", "boolean"}} }

// UnmarshalJSON implements [json.Unmarshaler].
func (s *Scalar) UnmarshalJSON(doc []byte) error {
	if value := gjson.ParseBytes(doc); value.Type == gjson.String {
		*s = Scalar(value.Str)
	} else {
		*s = Scalar(value.Raw)
	}
	return nil
}

// ShortFor returns the schema of a T that may be written in short, as one of its fields alone.
func ShortFor[T any](field string) *Schema {
	long := For[T]()
	return &Schema{AnyOf: []*Schema{long.Properties[field].CloneSchemas(), long}}
}

// UnmarshalShort reads a value that is written either in short or as an object.
func UnmarshalShort(doc []byte, short, long any) error {
	if doc[0] == '{' {
		return json.Unmarshal(doc, long)
	}
	return json.Unmarshal(doc, short)
}
