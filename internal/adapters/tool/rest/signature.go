package rest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/sjson"

	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/httpcall"
)

// What a model may not write is stated in the inputs' schema, which is checked before anybody is asked
// to approve, and again after an edit.

const (
	override = httpcall.Overrides
	// reserved are the headers that say who sends a request, where it goes and how it is framed. Those
	// that ask for a part or another encoding are among them, since masking could then miss a secret.
	reserved = `authorization|cookie2?|host|idempotency-key|connection|keep-alive|proxy|proxy-.*|te|trailers?|` +
		`transfer-encoding|upgrade|http2-settings|expect|via|forwarded|x-forwarded|x-forwarded-.*|x-original-.*|` +
		`x-rewrite-url|x-host|x-real-ip|x-client-ip|true-client-ip|content-(type|length|encoding)|` +
		`accept-(encoding|charset)|range`
)

type object = map[string]any

// sign gives the tool its inputs.
func (t *Spec) sign(c *definition.Check) {
	described := t.describe()
	var inputs tool.Inputs
	doc, _ := json.Marshal(described) // only maps, lists and text
	_ = json.Unmarshal(doc, &inputs)
	t.Takes(c, inputs)
	// The guards are long, and written in Go's dialect of patterns, so a model is shown descriptions only.
	s := t.Signature()
	for _, input := range inputs {
		s.Parameters, _ = sjson.DeleteBytes(s.Parameters, "properties."+input.Key+".allOf")
	}
}

// describe returns the schema of each input, with its guards under allOf.
func (t *Spec) describe() (inputs schema.Map[json.RawMessage]) {
	add := func(name string, input object, guards ...object) {
		if guards != nil {
			input["allOf"] = guards
		}
		doc, _ := json.Marshal(input) // only maps, lists and text
		inputs.Add(name, doc)
	}
	scalar := object{"type": []string{"string", "number", "boolean"}}
	several := object{"anyOf": []object{scalar, {"type": "array", "items": scalar}}}
	named := func(description string, value object) object {
		return object{"type": "object", "description": description, "additionalProperties": value, "optional": true}
	}

	method := object{"type": "string", "enum": t.Methods}
	if len(t.Methods) == 1 {
		method["default"] = t.Methods[0]
	}
	add("method", method)

	about, guards := "A path such as /orders/{id}", []object{{"pattern": wellFormed().String(), "maxLength": maxPath}}
	if t.Paths != nil {
		about, guards = "One of "+strings.Join(t.Paths, ", "), append(guards, object{"pattern": anyOf(t.Paths)})
	}
	add("path", object{"type": "string", "description": about + " (" + pathRules + ")."}, guards...)
	add("path_params",
		named(`A value for each {name} in the path. It is one segment: not "..", and with no / \ or %.`, scalar),
		object{"additionalProperties": object{"pattern": oneSegment().String(), "maxLength": maxPath}})
	add("query", named("Query parameters, not encoded. A list repeats its name.", several), except(override, t.Query))
	add("headers", named("More headers. Credentials and Content-Type are set for you.", scalar),
		except(override+"|"+reserved, t.Headers),
		object{"patternProperties": object{`^$|[^\w-]`: false}},
		object{"additionalProperties": object{"pattern": `^[^\x00-\x1f\x7f]*$`}})

	if !slices.ContainsFunc(t.Methods, func(method string) bool { return httpcall.EffectOf(method, "").Changes }) {
		return inputs
	}
	// A body of one kind under the other's content type could carry fields that nothing has checked.
	fixed := strings.ToLower(t.Header("Content-Type"))
	if fixed == "" || strings.Contains(fixed, "json") {
		add("json", object{"type": []string{"object", "array"}, "items": object{}, "description": "A JSON body.", "optional": true},
			except(override, nil))
	}
	if fixed == "" || strings.Contains(fixed, "urlencoded") {
		// Many servers read a form and the query as one, and let the form win.
		add("form", named("A form body, in place of json.", several), except(override, t.Query))
	}
	return inputs
}

var separator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\\.|[-_ ]`) })

// except is a schema for objects with none of the given or the fixed names, however a server might
// respell them: in any case, with any separator, or as a list.
func except(names string, fixed fields) object {
	for _, field := range fixed {
		names += "|" + regexp.QuoteMeta(field.Key)
	}
	pattern := `(?is)^\s*(` + separator().ReplaceAllLiteralString(names, `[-_. ]`) + `)\s*([\[\x00].*)?$`
	return object{"patternProperties": object{pattern: false}}
}
