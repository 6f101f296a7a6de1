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
func valueKey(decoded any) (key string, ok bool) {
	switch v := decoded.(type) {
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
func members(decoded any) []any {
	if list, ok := decoded.([]any); ok {
		return list
	}
	return []any{decoded}
}

// value is a key, parsed for comparing.
type value struct {
	mark    byte
	text    string
	numeric bool
	number  float64
}

func parseValue(key string) value {
	v := value{mark: key[0], text: key[1:]}
	// Go would also read "NaN", "Inf" and hexadecimal.
	if text := strings.TrimSpace(v.text); strings.Trim(text, "0123456789+-.eE") == "" {
		number, err := strconv.ParseFloat(text, 64)
		v.number, v.numeric = number, err == nil
	}
	return v
}

// compare orders two values, if they are of kinds that compare.
func (v value) compare(other value) (order int, ok bool) {
	if (v.mark == boolMark) != (other.mark == boolMark) {
		return 0, false
	}
	if v.mark != numberMark && other.mark != numberMark {
		return strings.Compare(v.text, other.text), true
	}
	if v.number == other.number { // long ids differ beyond the precision of a float
		a, errA := strconv.ParseInt(strings.TrimSpace(v.text), 10, 64)
		b, errB := strconv.ParseInt(strings.TrimSpace(other.text), 10, 64)
		if errA == nil && errB == nil {
			return cmp.Compare(a, b), true
		}
	}
	return cmp.Compare(v.number, other.number), v.numeric && other.numeric
}

// likeness is the same for any two values that are equal.
func (v value) likeness() value {
	if v.numeric {
		return value{number: v.number}
	}
	return value{text: v.text}
}
