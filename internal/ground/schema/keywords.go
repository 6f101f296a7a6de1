package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Keywords are those of JSON Schema that describe a value by themselves.
var Keywords = strings.Fields(`type title description default examples enum const format pattern minLength
	maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf items prefixItems contains minItems
	maxItems uniqueItems properties required additionalProperties patternProperties propertyNames minProperties
	maxProperties dependentRequired allOf anyOf oneOf not if then else deprecated $comment`)

// UnknownKeywords reports the members of a schema's root that are not JSON Schema. A validator passes over
// them, so a bare list of fields would be a schema that everything fits.
func UnknownKeywords(doc json.RawMessage) (problems []Problem) {
	rare := strings.Fields("definitions dependentSchemas unevaluatedProperties unevaluatedItems minContains maxContains")
	for key := range gjson.ParseBytes(doc).ForEach {
		if name := key.Str; !slices.Contains(Keywords, name) && !slices.Contains(rare, name) && !strings.HasPrefix(name, "$") {
			problems = append(problems, Problem{[]string{name}, "is not a JSON Schema keyword; fields go under properties"})
		}
	}
	return problems
}
