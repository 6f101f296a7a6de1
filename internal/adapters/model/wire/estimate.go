package wire

import (
	"unicode"
	"unicode/utf8"
)

// Estimate counts tokens with no tokenizer, and errs on the high side for any natural text.
func Estimate(text string) int {
	var sum int
	for _, r := range text {
		sum += thirds(r)
	}
	return (sum + 2) / 3
}

// Cut returns as much of text as is estimated to fit in tokens.
func Cut(text string, tokens int) string {
	left := 3 * tokens
	for i, r := range text {
		if left -= thirds(r); left < 0 {
			return text[:i]
		}
	}
	return text
}

// thirds is what a character may cost, in thirds of a token.
func thirds(r rune) int {
	if r == ' ' || r < utf8.RuneSelf && unicode.IsLetter(r) {
		return 1
	}
	return 3 * max(1, utf8.RuneLen(r)-1)
}
