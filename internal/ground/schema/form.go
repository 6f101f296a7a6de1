package schema

import (
	"reflect"
	"strings"
)

// The keywords from which forms are made. A validator passes over them.
const (
	kindsKeyword  = "x-kinds"
	widgetKeyword = "x-widget"
	commonKeyword = "x-common"
)

// Reference marks s as the name of a definition. The field that holds it says of which kinds.
func Reference(s *Schema) *Schema {
	s.Extra = map[string]any{kindsKeyword: []string{}}
	return s
}

func isReference(s *Schema) bool { return s != nil && s.Extra[kindsKeyword] != nil }

// annotate reads two tags. In kinds are the kinds that the field's references may name, the default
// first. In form are a widget, and "common" for an optional field that most users set.
func annotate(s *Schema, tag reflect.StructTag) *Schema {
	if kinds, ok := tag.Lookup("kinds"); ok {
		for _, inner := range append([]*Schema{s, s.Items}, s.AnyOf...) {
			if isReference(inner) {
				inner.Extra[kindsKeyword] = strings.Split(kinds, ",")
			}
		}
	}
	for word := range strings.FieldsFuncSeq(tag.Get("form"), func(r rune) bool { return r == ',' }) {
		if s.Extra == nil {
			s.Extra = map[string]any{}
		}
		if word == "common" {
			s.Extra[commonKeyword] = true
		} else {
			s.Extra[widgetKeyword] = word
		}
	}
	return s
}
