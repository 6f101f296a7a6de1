package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/ground/schema"
)

// OpenAI's limits on a schema. The depth also ends a schema that refers to itself.
const (
	maxSchemaDepth = 10
	maxSchemaNodes = 5000
	maxEnumValues  = 1000
)

var (
	formats = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}
	// unspoken keywords are rewritten, or say nothing about a value.
	unspoken = []string{
		"type", "description", "title", "enum", "const", "properties", "required", "additionalProperties", "items",
		"$schema", "$id", "$comment", "$defs", "definitions",
	}
	nullSchema = &node{Type: []byte(`"null"`)}
)

// A Closed schema is within the subset to which providers can hold a model.
type Closed struct {
	JSON json.RawMessage
	// Optional and Unions count its properties and its choices, which providers limit.
	Optional, Unions int
}

// Close rewrites a schema into that subset: objects take no other properties, references are
// written out, and other constraints move to the descriptions. With nullable, an optional property
// becomes a required one that may be null. The error says why a schema cannot be rewritten.
func Close(doc []byte, nullable bool) (Closed, error) {
	c := closer{root: gjson.ParseBytes(doc), nullable: nullable}
	root, err := c.close(c.root, 0)
	if err != nil {
		return Closed{}, err
	}
	if string(root.Type) != `"object"` {
		return Closed{}, errors.New("its root is not an object")
	}
	c.JSON, err = schema.Marshal(root)
	return c.Closed, err
}

type node struct {
	Type        json.RawMessage `json:"type,omitzero"`
	Description string          `json:"description,omitzero"`
	Format      string          `json:"format,omitzero"`
	Enum        json.RawMessage `json:"enum,omitzero"`
	AnyOf       []*node         `json:"anyOf,omitzero"`
	Items       *node           `json:"items,omitzero"`
	// Properties keep their order, since a model writes them in it.
	Properties *schema.Map[*node] `json:"properties,omitzero"`
	Required   []string           `json:"required,omitzero"`
	Additional *bool              `json:"additionalProperties,omitzero"`
}

type closer struct {
	Closed
	root          gjson.Result
	nullable      bool
	nodes, values int
}

func (c *closer) close(s gjson.Result, depth int) (n *node, err error) {
	if c.nodes++; depth > maxSchemaDepth || c.nodes > maxSchemaNodes {
		return nil, errors.New("it is too large, too deep or recursive")
	}
	keys := s.Map()
	used := "" // the keyword that gave the shape
	_, hasProperties := keys["properties"]
	switch all := keys["allOf"].Array(); {
	case keys["$ref"].Exists() && !hasProperties:
		used = "$ref"
		n, err = c.close(c.resolve(keys[used].Str), depth+1)
	case len(all) == 1 && !hasProperties:
		used = "allOf"
		n, err = c.close(all[0], depth+1)
	case len(all) > 0 || keys["$ref"].Exists():
		err = errors.New("it joins several schemas into one")
	case (keys["anyOf"].Exists() || keys["oneOf"].Exists()) && !hasProperties:
		if used = "anyOf"; !keys[used].Exists() {
			used = "oneOf"
		}
		n, err = c.union(keys[used].Array(), depth)
	default:
		n, err = c.typed(keys, depth)
	}
	if err != nil {
		return nil, err
	}
	n.Description = cmp.Or(keys["description"].Str, n.Description)
	for key, value := range s.ForEach {
		if key.Str == "format" && slices.Contains(formats, value.Str) && n.AnyOf == nil {
			n.Format = value.Str
		} else if key.Str != used && !slices.Contains(unspoken, key.Str) {
			n.Description = strings.TrimSpace(fmt.Sprintf("%s (%s: %s)", n.Description, key.Str, value.Raw))
		}
	}
	return n, nil
}

// resolve follows a pointer into the same document. Any other reference leads nowhere.
func (c *closer) resolve(ref string) gjson.Result {
	steps := strings.Split(ref, "/")
	if steps[0] != "#" {
		return gjson.Result{}
	}
	s := c.root
	for _, step := range steps[1:] {
		s = s.Get(gjson.Escape(step))
	}
	return s
}

func (c *closer) union(choices []gjson.Result, depth int) (*node, error) {
	c.Unions++
	n := &node{}
	for _, choice := range choices {
		closed, err := c.close(choice, depth+1)
		if err != nil {
			return nil, err
		}
		n.AnyOf = append(n.AnyOf, closed)
	}
	return n, nil
}

func (c *closer) typed(keys map[string]gjson.Result, depth int) (n *node, err error) {
	n = &node{Type: []byte(keys["type"].Raw)}
	if enum, only := keys["enum"], keys["const"]; only.Exists() {
		err = c.enum(n, gjson.Parse("["+only.Raw+"]"))
	} else if enum.Exists() {
		err = c.enum(n, enum)
	} else if len(n.Type) == 0 && keys["properties"].Exists() {
		n.Type = []byte(`"object"`)
	}
	if keys["type"].IsArray() {
		c.Unions++
	}
	switch kind := string(n.Type); {
	case err != nil:
	case kind == "":
		err = errors.New("it allows a value of any type")
	case strings.Contains(kind, "object"):
		err = c.object(n, keys, depth)
	case strings.Contains(kind, "array"):
		n.Items, err = c.close(keys["items"], depth+1)
	}
	return n, err
}

// enum gives n its values, and their type if it has none.
func (c *closer) enum(n *node, values gjson.Result) error {
	names := map[gjson.Type]string{
		gjson.String: "string", gjson.Number: "number", gjson.True: "boolean", gjson.False: "boolean", gjson.Null: "null",
	}
	var types []string
	for _, v := range values.Array() {
		if c.values++; v.Type == gjson.JSON || c.values > maxEnumValues {
			return errors.New("it lists too many values, or ones that are not simple")
		}
		if !slices.Contains(types, names[v.Type]) {
			types = append(types, names[v.Type])
		}
	}
	n.Enum = []byte(values.Raw)
	switch {
	case len(n.Type) > 0:
	case len(types) == 1:
		n.Type = schema.Quote(types[0])
	case len(types) > 1:
		n.Type = []byte(`["` + strings.Join(types, `","`) + `"]`)
	}
	return nil
}

func (c *closer) object(n *node, keys map[string]gjson.Result, depth int) error {
	properties, others := keys["properties"], keys["additionalProperties"]
	// A tool without arguments lists no properties. Anywhere else, that means any.
	unlisted := !properties.Exists() || depth > 0 && len(properties.Map()) == 0
	if others.Type != gjson.False && (others.Exists() || unlisted) || keys["patternProperties"].Exists() {
		return errors.New("it has an object whose properties are not all listed")
	}
	required := map[string]bool{}
	for _, name := range keys["required"].Array() {
		required[name.Str] = true
	}
	n.Properties, n.Required, n.Additional = &schema.Map[*node]{}, []string{}, new(false)
	for name, s := range properties.ForEach {
		property, err := c.close(s, depth+1)
		if err != nil {
			return err
		}
		if !required[name.Str] {
			c.Optional++
			if c.nullable {
				property = orNull(property)
			}
		}
		if required[name.Str] || c.nullable {
			n.Required = append(n.Required, name.Str)
		}
		delete(required, name.Str)
		n.Properties.Add(name.Str, property)
	}
	if len(required) > 0 {
		return errors.New("it requires a property that it does not list")
	}
	return nil
}

func orNull(n *node) *node {
	isNull := func(n *node) bool { return strings.Contains(string(n.Type), "null") && n.Enum == nil }
	if isNull(n) || slices.ContainsFunc(n.AnyOf, isNull) {
		return n
	}
	return &node{AnyOf: []*node{n, nullSchema}}
}
