package index

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"strconv"
	"strings"
)

// A value of metadata is a key in its field's list: one of these marks, and then its text.
const (
	stringMark = 's'
	numberMark = 'n'
	boolMark   = 'b'
	// longMark is for a string over longestValue bytes. Its start orders it, and a digest tells it from others.
	longMark     = 'l'
	longestValue = 256
)

func decodeJSON(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// valueKey returns the key of a decoded string, number or boolean.
func valueKey(value any) (key string, ok bool) {
	switch v := value.(type) {
	case string:
		if len(v) > longestValue {
			sum := sha256.Sum256([]byte(v))
			return string(longMark) + v[:longestValue] + string(sum[:16]), true
		}
		return string(stringMark) + v, true
	case json.Number:
		return string(numberMark) + v.String(), true
	case bool:
		return string(boolMark) + strconv.FormatBool(v), true
	}
	return "", false
}

// valueJSON undoes valueKey, for all but long strings.
func valueJSON(key string) json.RawMessage {
	if key[0] != stringMark {
		return json.RawMessage(key[1:])
	}
	text, _ := json.Marshal(key[1:]) // a string cannot fail
	return text
}

// members returns the members of a decoded list, and any other value by itself.
func members(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

// compareValues orders two keys, if they are of kinds that compare.
func compareValues(a, b string) (order int, ok bool) {
	if (a[0] == boolMark) != (b[0] == boolMark) {
		return 0, false
	}
	if a[0] != numberMark && b[0] != numberMark {
		return strings.Compare(a[1:], b[1:]), true
	}
	a, b = strings.TrimSpace(a[1:]), strings.TrimSpace(b[1:])
	x, okA := parseNumber(a)
	y, okB := parseNumber(b)
	if x == y && okA && okB { // long ids differ beyond the precision of a float
		i, errA := strconv.ParseInt(a, 10, 64)
		j, errB := strconv.ParseInt(b, 10, 64)
		if errA == nil && errB == nil {
			return cmp.Compare(i, j), true
		}
	}
	return cmp.Compare(x, y), okA && okB
}

func parseNumber(text string) (float64, bool) {
	if strings.ContainsFunc(text, func(r rune) bool { return (r < '0' || r > '9') && !strings.ContainsRune("+-.eE", r) }) {
		return 0, false // Go would also read "NaN", "Inf" and hexadecimal
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}
