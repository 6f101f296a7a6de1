package template

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Values maps each root to its value. A value is nil, a string, a [json.RawMessage], nested Values, a
// [Lazy], or anything that [json.Marshal] takes.
type Values map[string]any

// Lazy is a root that takes work to make, and so is made only when it is read.
type Lazy func() any

// Lookup returns the value at path as JSON, and whether there is one. A null is a value.
func (v Values) Lookup(path []string) (json.RawMessage, bool) {
	value, rest, ok := v.descend(path)
	if !ok {
		return nil, false
	}
	return dig(value, rest)
}

// text returns the value at path as text, which is empty when the value is missing.
func (v Values) text(path []string) string {
	value, rest, ok := v.descend(path)
	if !ok {
		return ""
	}
	if s, ok := value.(string); ok && len(rest) == 0 {
		return s
	}
	doc, _ := dig(value, rest)
	return Plain(doc)
}

// descend follows path for as long as it leads through Values, and returns what is left of it.
func (v Values) descend(path []string) (value any, rest []string, ok bool) {
	if len(path) == 0 {
		return v, nil, true
	}
	value, ok = v[path[0]]
	if lazy, is := value.(Lazy); is {
		value = lazy()
	}
	if inner, nested := value.(Values); nested {
		return inner.descend(path[1:])
	}
	return value, path[1:], ok
}

// dig follows path into the JSON form of value, without decoding what it passes.
func dig(value any, path []string) (json.RawMessage, bool) {
	doc, ok := marshal(value)
	if !ok || len(path) == 0 {
		return doc, ok
	}
	at := gjson.ParseBytes(doc)
	for _, name := range path {
		if at = child(at, name); !at.Exists() {
			return nil, false
		}
	}
	return json.RawMessage(at.Raw), true
}

// child compares names itself, so that nothing in one is taken for gjson's path syntax.
func child(parent gjson.Result, name string) (found gjson.Result) {
	switch {
	case parent.IsObject():
		// The last of repeated keys wins, as in encoding/json: a condition and a template must not
		// see different values.
		parent.ForEach(func(key, value gjson.Result) bool {
			if key.Str == name {
				found = value
			}
			return true
		})
	case parent.IsArray():
		index, err := strconv.ParseUint(name, 10, 32)
		if err != nil {
			break
		}
		parent.ForEach(func(key, value gjson.Result) bool {
			if key.Uint() == index {
				found = value
			}
			return !found.Exists()
		})
	}
	return found
}

func marshal(value any) (json.RawMessage, bool) {
	switch value := value.(type) {
	case json.RawMessage:
		value = bytes.TrimSpace(value)
		return value, len(value) > 0
	case string:
		return appendQuoted(make([]byte, 0, len(value)+2), value), true
	}
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if enc.Encode(value) != nil {
		return nil, false
	}
	return bytes.TrimSpace(buf.Bytes()), true
}

func appendQuoted(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // the only error reports invalid UTF-8, which it has replaced
	return dst
}

// Plain returns a JSON value as text: a string unquoted, null as nothing, and all else as compact JSON
// with every digit.
func Plain(value json.RawMessage) string {
	value = bytes.TrimSpace(value)
	if len(value) == 0 || string(value) == "null" {
		return ""
	}
	switch value[0] {
	case '"':
		text, _ := jsontext.AppendUnquote(make([]byte, 0, len(value)), value) // as in appendQuoted
		return string(text)
	case '{', '[':
		var buf bytes.Buffer
		if json.Compact(&buf, value) == nil {
			return buf.String()
		}
	}
	return string(value)
}
