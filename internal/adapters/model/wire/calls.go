package wire

import (
	"crypto/rand"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/contracts/model"
)

// PortableIDLength is the one length of call id that every server accepts.
const PortableIDLength = 9

// AddCall appends c to a reply's calls, with an id of its own, and {} for blank arguments.
func AddCall(calls []model.Call, c model.Call) []model.Call {
	if Blank(c.Arguments) {
		c.Arguments = "{}"
	}
	for c.ID == "" || slices.ContainsFunc(calls, func(other model.Call) bool { return other.ID == c.ID }) {
		// Random, since some servers want ids that are unique in the whole thread.
		c.ID = rand.Text()[:PortableIDLength]
	}
	return append(calls, c)
}

// Parameters returns the schema of f's arguments, which providers want even when there are none.
func Parameters(f model.Function) jsontext.Value {
	if len(f.Parameters) == 0 {
		return jsontext.Value(`{"type":"object","properties":{}}`)
	}
	return jsontext.Value(f.Parameters)
}

// Count keeps a nonsensical number of tokens from overflowing or going negative in the accounts.
// It takes a float because some servers write 12.0.
func Count(n float64) int64 { return int64(min(max(n, 0), 1<<40)) }

// Arguments returns as compact text the arguments that a provider gave as JSON. Null counts as none.
func Arguments(v jsontext.Value) string {
	if v.Kind() == 'n' || v.Compact(Lenient) != nil {
		return ""
	}
	return string(v)
}
