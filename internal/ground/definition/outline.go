package definition

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

// Outline returns the description in a definition of the given kind, and its variant or else its trigger's type.
func (k *Kinds) Outline(kind string, doc json.RawMessage) (description, variant string) {
	key := "trigger.type"
	if i := k.index(kind); i >= 0 && k.list[i].Key != "" {
		key = k.list[i].Key
	}
	return gjson.GetBytes(doc, "description").Str, gjson.GetBytes(doc, key).Str
}

// JSON returns the draft unchecked, or nil if it is not YAML.
func (d Draft) JSON() json.RawMessage {
	if docs, _ := readDocuments(File{Data: []byte(d.Source)}); len(docs) > 0 {
		return docs[0].json
	}
	return nil
}
