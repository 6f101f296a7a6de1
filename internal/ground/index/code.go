package index

import (
	"slices"
	"strings"
	"unicode"
)

// codeMark starts the term of a code, which no word can.
const codeMark = "="

func (t *term) isCode() bool { return strings.HasPrefix(t.key, codeMark) }

// codes returns the terms for a folded token that is a code, and for the codes that it holds, as
// "parts/zx-4471.pdf" does.
func codes(token string) (found []string) {
	add := func(code string) {
		if isCode(code) && !slices.Contains(found, codeMark+code) {
			found = append(found, codeMark+code)
		}
	}
	token = strings.TrimSuffix(token, "'s")
	add(token)
	for part := range strings.FieldsFuncSeq(token, func(r rune) bool { return r == '/' || r == ':' || r == '\'' }) {
		add(part)
		if dot := strings.LastIndexByte(part, '.'); dot > 0 && len(part)-dot > 2 && allLetters(part[dot+1:]) {
			add(part[:dot])
		}
	}
	return found
}

// isCode tells identifiers from words, years, amounts and measures, whose exact form matters less.
func isCode(token string) bool {
	if len(token) < 4 || len(token) > longestWord-len(codeMark) {
		return false
	}
	if !strings.ContainsFunc(token, unicode.IsDigit) {
		return strings.Contains(token, "_")
	}
	afterNumber := strings.TrimLeft(token, "0123456789")
	digits := len(token) - len(afterNumber)
	if !strings.ContainsFunc(token, unicode.IsLetter) {
		parts := strings.FieldsFunc(token, func(r rune) bool { return classOf(r) == joiner })
		if len(parts) == 2 { // 12-345678, but not 3.14159 or 10-15
			return len(token) > 6 && !strings.Contains(token, ".")
		}
		return len(parts) > 2 || digits > 4
	}
	if digits == 0 {
		return true
	}
	// Not 30-day, 2.5mg, 21st or 1990s.
	unit := strings.TrimLeft(afterNumber, "0123456789.")
	return !allLetters(strings.ReplaceAll(unit, "-", "")) || digits > 3 && unit != "s"
}

func allLetters(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}
