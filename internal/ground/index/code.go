package index

import (
	"slices"
	"strings"
	"unicode"
)

// codeMark starts the term of a code, which no word can.
const codeMark = "="

func (t *term) isCode() bool { return strings.HasPrefix(t.key, codeMark) }

// breaks are where a token may be several things run together.
var breaks = strings.NewReplacer("/", " ", ":", " ", "'", " ", "..", " ", "--", " ")

// codes returns the terms for a folded token that is a code, and for the codes that it holds, as
// "parts/zx-4471.pdf" and "zx-4471_manual" do.
func codes(token string) []string {
	token = strings.TrimSuffix(token, "'s")
	forms := []string{token}
	for part := range strings.FieldsSeq(breaks.Replace(token)) {
		part = strings.Trim(part, joiners)
		forms = append(forms, part)
		if dot := strings.LastIndexByte(part, '.'); dot > 0 && len(part)-dot > 2 && allLetters(part[dot+1:]) {
			part = part[:dot]
		}
		forms = append(append(forms, part), strings.Split(part, "_")...)
	}
	forms = slices.DeleteFunc(forms, func(form string) bool { return !isCode(form) })
	slices.Sort(forms)
	forms = slices.Compact(forms)
	for i := range forms {
		forms[i] = codeMark + forms[i]
	}
	return forms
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
