// Package schema derives JSON Schemas from Go types, and checks values against JSON Schemas with
// messages that a person or a model can act on.
package schema

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema is a JSON Schema.
type Schema = jsonschema.Schema

// Describer is a type that writes its own schema.
type Describer interface{ Schema() *Schema }

// For returns the schema of T. A struct's fields are required unless they are omitempty, and take
// these tags: doc, enum (separated by commas), pattern, default, and min and max, which bound a
// number or the length of a text or list; and kinds and form, which [annotate] explains. It panics on a
// type that JSON cannot hold.
func For[T any]() *Schema { return Of(reflect.TypeFor[T]()) }

// Of is [For] with the type as a value.
func Of(t reflect.Type) *Schema {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*Schema{reflect.TypeFor[json.RawMessage](): {}},
	})
	if err != nil {
		panic(err)
	}
	return refine(t, s)
}

func refine(t reflect.Type, s *Schema) *Schema {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if d, ok := reflect.TypeAssert[Describer](reflect.New(t)); ok {
		return d.Schema()
	}
	if len(s.Types) == 2 && s.Types[0] == "null" { // a field is left out, never null
		s.Type, s.Types = s.Types[1], nil
	}
	switch {
	case t == reflect.TypeFor[json.RawMessage]():
		return &Schema{}
	case t.Kind() == reflect.Slice:
		s.Items = refine(t.Elem(), s.Items)
	case t.Kind() == reflect.Map:
		s.AdditionalProperties = refine(t.Elem(), s.AdditionalProperties)
	case t.Kind() == reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := s.Properties[name]; property != nil {
				property = refine(field.Type, property)
				if len(field.Index) > 1 && isReference(property) { // what a shared reference names is up to the struct that embeds it
					field.Tag = t.Field(field.Index[0]).Tag + " " + field.Tag
				}
				s.Properties[name] = annotate(tagged(property, field.Tag), field)
			}
		}
	}
	return s
}

func tagged(s *Schema, tag reflect.StructTag) *Schema {
	if doc, ok := tag.Lookup("doc"); ok {
		s.Description = doc
	}
	if pattern, ok := tag.Lookup("pattern"); ok {
		s.Pattern = pattern
	}
	if values, ok := tag.Lookup("enum"); ok {
		choices := s
		if s.Items != nil {
			choices = s.Items
		}
		for value := range strings.SplitSeq(values, ",") {
			choices.Enum = append(choices.Enum, value)
		}
	}
	if value, ok := tag.Lookup("default"); ok {
		if s.Default = json.RawMessage(value); !json.Valid(s.Default) {
			s.Default = json.RawMessage(strconv.Quote(value))
		}
	}
	bound := func(key string, length, items **int, number **float64) {
		n, err := strconv.ParseFloat(tag.Get(key), 64)
		switch {
		case err != nil:
		case s.Type == "string":
			*length = new(int(n))
		case s.Type == "array":
			*items = new(int(n))
		default:
			*number = &n
		}
	}
	bound("min", &s.MinLength, &s.MinItems, &s.Minimum)
	bound("max", &s.MaxLength, &s.MaxItems, &s.Maximum)
	return s
}
