package schema

import (
	"reflect"
	"strings"
)

// The keywords from which forms are made. A validator passes over them.
const (
	kindsKeyword    = "x-kinds"
	widgetKeyword   = "x-widget"
	commonKeyword   = "x-common"
	choicesKeyword  = "x-choices"
	inheritsKeyword = "x-inherits"
)

// Reference marks s as the name of a definition. The field that holds it says of which kinds.
func Reference(s *Schema) *Schema {
	s.Extra = map[string]any{kindsKeyword: []string{}}
	return s
}

func isReference(s *Schema) bool { return s != nil && s.Extra[kindsKeyword] != nil }

// annotate reads three tags. In kinds are the kinds that the field's references may name, the default
// first. In form are a widget, and "common" for an optional field that most users set. In choices are the
// values that a form offers, of a field that takes others too.
func annotate(s *Schema, field reflect.StructField) *Schema {
	tag := field.Tag
	if kinds, ok := tag.Lookup("kinds"); ok {
		for _, inner := range append([]*Schema{s, s.Items}, s.AnyOf...) {
			if isReference(inner) {
				inner.Extra[kindsKeyword] = strings.Split(kinds, ",")
			}
		}
	}
	note := func(keyword string, value any) {
		if s.Extra == nil {
			s.Extra = map[string]any{}
		}
		s.Extra[keyword] = value
	}
	if field.Type == reflect.TypeFor[*bool]() && s.Default == nil { // leaving it out is not the same as false
		note(inheritsKeyword, true)
	}
	if choices, ok := tag.Lookup("choices"); ok {
		note(choicesKeyword, strings.Split(choices, ","))
	}
	for word := range strings.FieldsFuncSeq(tag.Get("form"), func(r rune) bool { return r == ',' }) {
		if word == "common" {
			note(commonKeyword, true)
		} else {
			note(widgetKeyword, word)
		}
	}
	return s
}
