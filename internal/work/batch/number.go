package batch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// The decimal marks.
const point, comma = "point", "comma"

// numeral matches a sign, a whole part that may be grouped, decimals and an exponent.
var numeral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\+|(-))?(\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|[1-9]\d{0,2}(?:[ '’\x{202f}]\d{3})+)(\.\d+)?([eE][+-]?\d+)?$`)
})

var swapMarks = strings.NewReplacer(",", ".", ".", ",")

// number rewrites a cell as a JSON number, without passing it through a float. Unless the decimal mark is
// given, it refuses whatever people in two countries would read differently.
func number(cell, decimal string, amongCommas bool) (json.RawMessage, error) {
	text := strings.Replace(cell, "−", "-", 1)
	if decimal == comma {
		text = swapMarks.Replace(text)
	}
	parts, swapped := numeral().FindStringSubmatch(text), numeral().MatchString(swapMarks.Replace(text))
	valid := parts != nil && parts[2]+parts[3] != ""
	switch {
	case decimal == "" && (strings.Contains(text, ",") && (valid || swapped) || amongCommas && strings.Contains(text, ".") && swapped):
		return nil, fmt.Errorf("holds %.60q, which is ambiguous; say which mark is the decimal one with --decimal point or --decimal comma", cell)
	case !valid && swapped && decimal != "":
		return nil, fmt.Errorf("holds %.60q, which is not a number with a decimal %s; correct it, or change --decimal", cell, decimal)
	case !valid:
		return nil, fmt.Errorf("holds %.60q, which is not a number; write one with no unit or currency", cell)
	}
	whole := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, parts[2])
	return json.RawMessage(parts[1] + cmp.Or(strings.TrimLeft(whole, "0"), "0") + parts[3] + parts[4]), nil
}
