package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	validator "github.com/santhosh-tekuri/jsonschema/v6"

	"beadle/internal/ground/pattern"
)

// Limits on a value, checked first because the cost of validation grows faster than they do.
const (
	MaxDepth  = 64
	maxDigits = 1000 // of a number, written or implied by its exponent
)

// maxSubschemas bounds a schema, since the cost of compiling one grows with their square.
const maxSubschemas = 5000

// Validator checks values against one schema. It is safe for concurrent use.
type Validator struct {
	compiled *validator.Schema
	doc      any
	// own marks the program's schemas, whose titles say in words what their patterns ask.
	own   bool
	meter *meter // if the schema has references
}

// address is what a schema is called while it is compiled. Without a path, a $ref to another file
// would resolve to the schema itself.
const address = "beadle://schema/root"

// Compile reads a JSON Schema, or says what is wrong with it. A $ref may point only within it.
func Compile(doc json.RawMessage) (*Validator, []Problem) { return compile(doc, false) }

func compile(doc json.RawMessage, own bool) (*Validator, []Problem) {
	tree, problems := decode(doc)
	if problems != nil {
		return nil, problems
	}
	if subschemas(tree) > maxSubschemas {
		return nil, []Problem{{Message: fmt.Sprintf("the schema has more than %d parts; describe less", maxSubschemas)}}
	}
	c := validator.NewCompiler()
	c.UseLoader(validator.SchemeURLLoader{}) // the default loader reads files
	c.AssertFormat()
	v, patterns := &Validator{doc: tree, own: own}, new(pattern.Set)
	defer func() { patterns = nil }() // from then on the engine only checks values of the format regex
	if !own {
		v.meter = newMeter(c, doc)
		c.UseRegexpEngine(func(expression string) (validator.Regexp, error) {
			return cmp.Or(patterns, new(pattern.Set)).Compile(expression)
		})
	}
	if err := c.AddResource(address, tree); err != nil {
		return nil, []Problem{{Message: err.Error()}}
	}
	compiled, err := c.Compile(address)
	if invalid, ok := errors.AsType[*validator.SchemaValidationError](err); ok {
		return nil, (&Validator{}).explain(invalid.Err)
	}
	if _, ok := errors.AsType[*validator.LoadURLError](err); ok {
		return nil, []Problem{{Message: "a $ref may point only within the schema; write the other schema in its place"}}
	}
	if lost, ok := errors.AsType[*validator.JSONPointerNotFoundError](err); ok {
		message := fmt.Sprintf("the $ref %.80q points at nothing; write that schema in its place", strings.TrimPrefix(lost.URL, address))
		return nil, []Problem{{Message: message}}
	}
	if err != nil {
		return nil, []Problem{{Message: strings.ReplaceAll(err.Error(), address, "")}}
	}
	if v.compiled = compiled; v.meter != nil {
		v.meter.attach()
		if problems := v.meter.unusable(compiled); problems != nil {
			return nil, problems
		}
	}
	return v, nil
}

// subschemas counts the values in a decoded schema that could be schemas themselves.
func subschemas(node any) (n int) {
	switch node := node.(type) {
	case bool:
		n = 1
	case map[string]any:
		n = 1
		for _, inner := range node {
			n += subschemas(inner)
		}
	case []any:
		for _, inner := range node {
			n += subschemas(inner)
		}
	}
	return n
}

// MustCompile is [Compile] for a schema that the program itself made.
func MustCompile(s *Schema) *Validator {
	doc, err := json.Marshal(s)
	if err != nil {
		panic(err)
	}
	v, problems := compile(doc, true)
	if problems != nil {
		panic(fmt.Sprint(problems))
	}
	return v
}

// Check returns what is wrong with doc, or nil.
func (v *Validator) Check(doc json.RawMessage) []Problem {
	value, problems := decode(doc)
	if problems != nil {
		return problems
	}
	return v.explain(v.validate(value, len(doc)))
}

var errUnread = errors.New("its schema was published under a release that read it differently; publish it again to see why")

// validate is the one way to the compiled schema. The nil Validator, which a stored schema may have, passes nothing.
func (v *Validator) validate(value any, size int) error {
	if v == nil {
		return errUnread
	} else if v.meter != nil {
		return v.meter.validate(v.compiled, value, size)
	}
	return v.compiled.Validate(value)
}
