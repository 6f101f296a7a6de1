package schema

import (
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"
)

// Map is a JSON object that keeps the order in which its members were written.
type Map[V any] []Member[V]

// Member is one entry of a [Map].
type Member[V any] struct {
	Key   string
	Value V
}

// Add appends a member.
func (m *Map[V]) Add(key string, value V) { *m = append(*m, Member[V]{key, value}) }

// Set replaces the value of key, or adds it.
func (m *Map[V]) Set(key string, value V) {
	for i := range *m {
		if (*m)[i].Key == key {
			(*m)[i].Value = value
			return
		}
	}
	m.Add(key, value)
}

// Get returns the value of key.
func (m Map[V]) Get(key string) (value V, ok bool) {
	for _, member := range m {
		if member.Key == key {
			return member.Value, true
		}
	}
	return value, false
}

// Schema implements [Describer].
func (Map[V]) Schema() *Schema { return For[map[string]V]() }

// UnmarshalJSON implements [json.Unmarshaler].
func (m *Map[V]) UnmarshalJSON(doc []byte) error {
	object := gjson.ParseBytes(doc)
	if !object.IsObject() {
		return fmt.Errorf("%.40s is not an object", doc)
	}
	*m = Map[V]{}
	for key, raw := range object.ForEach {
		member := Member[V]{Key: key.Str}
		if err := json.Unmarshal([]byte(raw.Raw), &member.Value); err != nil {
			return err
		}
		*m = append(*m, member)
	}
	return nil
}

// MarshalJSON implements [json.Marshaler].
func (m Map[V]) MarshalJSON() ([]byte, error) {
	doc := []byte{'{'}
	for i, member := range m {
		if i > 0 {
			doc = append(doc, ',')
		}
		value, err := Marshal(member.Value)
		if err != nil {
			return nil, err
		}
		doc = append(append(append(doc, Quote(member.Key)...), ':'), value...)
	}
	return append(doc, '}'), nil
}
