package knowledge

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/retriever"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// Texts fills templates, each of which may stand for a list. One whose value is missing becomes the empty
// text, which no tag or name is.
func Texts(templates []string, values template.Values) (filled []string) {
	for _, text := range templates {
		doc, _ := template.JSON(schema.Quote(text), values)
		list := gjson.ParseBytes(doc).Array()
		if len(list) == 0 {
			filled = append(filled, "")
		}
		for _, item := range list {
			filled = append(filled, item.String())
		}
	}
	return filled
}

// filter fills the filters' templates. A search is never widened by a value, or by the lack of one: the
// comparisons are read first, and if one lacks its value, nothing is found.
func (s Settings) filter(readers []string, values template.Values) (f retriever.Filter, err error) {
	f = retriever.Filter{Readers: readers, Names: Texts(s.Documents, values), Tags: Texts(s.Tags, values), AnyTag: s.MatchTags == "any"}
	f.Metadata, err = conditions(s.Metadata)
	for i := range f.Metadata {
		c := &f.Metadata[i]
		for _, path := range template.Placeholders(string(c.Value)) {
			if value, _ := values.Lookup(path); template.Plain(value) == "" {
				f.Names, f.Metadata = []string{""}, nil
				return f, err
			}
		}
		if c.Value, _ = template.JSON(c.Value, values); c.Op == "eq" && gjson.ParseBytes(c.Value).IsArray() {
			c.Op = "in"
		}
	}
	return f, err
}

var operators = []string{"eq", "ne", "in", "gt", "gte", "lt", "lte"}

func conditions(metadata schema.Map[json.RawMessage]) (all []retriever.Condition, err error) {
	for _, field := range metadata {
		switch value := gjson.ParseBytes(field.Value); {
		case value.IsArray():
			all = append(all, retriever.Condition{Field: field.Key, Op: "in", Value: field.Value})
		case !value.IsObject():
			all = append(all, retriever.Condition{Field: field.Key, Op: "eq", Value: field.Value})
		default:
			for op, operand := range value.ForEach {
				if !slices.Contains(operators, op.Str) {
					return nil, fmt.Errorf("metadata.%s has the unknown comparison %.40q%s", field.Key, op.Str, schema.Suggest(op.Str, operators))
				}
				all = append(all, retriever.Condition{Field: field.Key, Op: op.Str, Value: json.RawMessage(operand.Raw)})
			}
		}
	}
	return all, nil
}
