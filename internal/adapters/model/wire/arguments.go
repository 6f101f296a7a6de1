package wire

import "github.com/go-json-experiment/json/jsontext"

// Arguments returns as compact text the arguments that a provider gave as JSON. Null counts as none.
func Arguments(v jsontext.Value) string {
	if v.Kind() == 'n' || v.Compact(Lenient) != nil {
		return ""
	}
	return string(v)
}
