package schema

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Problem is one way in which a value misses its schema.
type Problem struct {
	// Path leads to the field, by keys and list indexes.
	Path    []string
	Message string
}

// Field writes the path as in steps[0].url.
func (p Problem) Field() string {
	var b strings.Builder
	for i, part := range p.Path {
		if _, err := strconv.ParseUint(part, 10, 32); err == nil {
			b.WriteString("[" + part + "]")
			continue
		}
		if i > 0 {
			b.WriteByte('.')
		}
		// A key may be anything, and a problem must still read as one short line.
		if short := fmt.Sprintf("%.64s", part); short != part {
			part = short + "…"
		}
		if part == "" || strings.ContainsFunc(part, func(r rune) bool { return !unicode.IsPrint(r) }) {
			part = strconv.Quote(part)
		}
		b.WriteString(part)
	}
	return b.String()
}

func (p Problem) String() string {
	if len(p.Path) == 0 {
		return p.Message
	}
	return p.Field() + ": " + p.Message
}

// Join puts problems on one line.
func Join(problems []Problem) string {
	causes := make([]string, len(problems))
	for i, p := range problems {
		causes[i] = p.String()
	}
	return strings.Join(causes, "; ")
}
