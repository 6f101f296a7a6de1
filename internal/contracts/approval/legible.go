package approval

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Legible writes as JSON's escapes the characters in doc that could hide or reorder what an approver reads, and those of markup.
func Legible(doc []byte, markup string) string {
	var shown strings.Builder
	for _, r := range string(doc) {
		unseen := !unicode.IsPrint(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
		if r == '\n' || !unseen && !strings.ContainsRune(markup, r) {
			shown.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&shown, `\u%04x`, unit)
		}
	}
	return shown.String()
}
