package personal

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// How far, in bytes, a word may be from the number that it explains.
const (
	reachBefore = 48
	reachAfter  = 24
)

// words are in lower case.
type words []string

var (
	// fillers come between a label and its number, as in "call me back on".
	fillers = words{"number", "numbers", "no", "nr", "num", "id", "is", "was", "at", "on", "me", "us", "my", "back", "s", "n",
		"es", "ist", "est", "é", "al", "au"}
	// otherLabels name numbers that are nobody's personal data.
	otherLabels = words{"order", "invoice", "tracking", "ref", "reference", "serial", "sku", "isbn", "imei", "ticket", "part",
		"transaction", "version", "ver", "v", "build", "release", "firmware", "section", "ord", "inv", "po"}
)

// in reports whether one of the words is in text, whole.
func (w words) in(text string) bool {
	for _, word := range w {
		for from := 0; ; {
			i := strings.Index(text[from:], word)
			if i < 0 {
				break
			}
			start, end := from+i, from+i+len(word)
			if word[0] >= utf8.RuneSelf || wordStarts(text, start) && !isLetter(at(text, end)) {
				return true
			}
			from = end
		}
	}
	return false
}

// near reports whether one of the words is close to text[start:end].
func (w words) near(text string, start, end int) bool {
	return w.in(strings.ToLower(text[max(0, start-reachBefore):start])) ||
		w.in(strings.ToLower(text[end:min(len(text), end+reachAfter)]))
}

// label returns the word that introduces what begins at start, in lower case. There is none if another
// number or the end of a sentence lies between.
func label(text string, start int) string {
	before := text[max(0, start-reachBefore):start]
	for {
		rest := strings.TrimRightFunc(before, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		between := before[len(rest):]
		before = strings.TrimRightFunc(rest, unicode.IsLetter)
		word := rest[len(before):]
		if word == "" || len(word) > 3 && (strings.Contains(between, ". ") || strings.Contains(between, ".\n")) {
			return ""
		} else if escaped(rest, len(before)) {
			word = word[1:]
		}
		if lower := strings.ToLower(word); !slices.Contains(fillers, lower) {
			return lastWord(word)
		}
	}
}

// lastWord gives the phone of homePhone and of phoneNumber.
func lastWord(name string) string {
	name = strings.TrimSuffix(name, "Number")
	if i := strings.LastIndexFunc(name, unicode.IsUpper); i > 0 && i+2 < len(name) && name[i-1] >= 'a' {
		name = name[i:]
	}
	return strings.ToLower(name)
}
