package index

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// longestWord is in bytes. Anything longer is data, and only its start is kept.
const longestWord = 128

// analyser turns text into terms, the same way for documents and queries. It remembers each token that it has
// met, since stemming is most of the cost.
type analyser map[string][]*term

// terms calls visit for each term of text.
func (a analyser) terms(text string, visit func(*term)) {
	a.acronyms(text, visit)
	for run := range strings.FieldsFuncSeq(fold(text), func(r rune) bool { return classOf(r) == other }) {
		for run != "" {
			var token string
			token, run = cutWhere(run, func(r rune) bool { return classOf(r) == unspaced })
			if first, _ := utf8.DecodeRuneInString(token); classOf(first) == unspaced {
				a.pairs(token, visit)
			} else {
				a.visit(strings.Trim(token, joiners), words, visit)
			}
		}
	}
}

func (a analyser) visit(token string, split func(string) []string, visit func(*term)) {
	terms, known := a[token]
	if !known {
		for _, word := range split(token) {
			terms = append(terms, new(wordTerm(word[:min(len(word), longestWord)])))
		}
		a[token] = terms
	}
	for _, t := range terms {
		visit(t)
	}
}

// acronyms visits the stop words that are names when they are in capitals.
func (a analyser) acronyms(text string, visit func(*term)) {
	if !strings.Contains(text, "IT") && !strings.Contains(text, "WHO") {
		return
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word == "IT" || word == "WHO" {
			a.visit(word, whole, visit)
		}
	}
}

func whole(token string) []string { return []string{token} }

// pairs visits each two neighbours in text that has no spaces, and each character that can be a word by itself.
func (a analyser) pairs(text string, visit func(*term)) {
	previous := -1
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		if previous >= 0 {
			a.visit(text[previous:end], whole, visit)
		}
		if unicode.In(r, unicode.Han, unicode.Hangul) || end-i == len(text) {
			a.visit(text[i:end], whole, visit)
		}
		previous = i
	}
}

// words returns the codes in a token, and the stems of its runs of letters and of digits.
func words(token string) []string {
	found := codes(token)
	for part := range strings.FieldsFuncSeq(token, func(r rune) bool { return r != '\'' && classOf(r) == joiner }) {
		if len(part) <= 3 && strings.ContainsFunc(part, unicode.IsDigit) && strings.ContainsFunc(part, unicode.IsLetter) {
			found = append(found, part) // A4 and CO2 are too short for codes, and mean little in pieces
		}
		for part != "" {
			var run string
			run, part = cutWhere(part, unicode.IsDigit)
			// The apostrophe parts "l'eau" and "don't" into a word and a scrap.
			for word := range strings.SplitSeq(run, "'") {
				if word != "" && (len(word) > 1 || word == run) && !english.IsStopWord(word) {
					found = append(found, english.Stem(word, false))
				}
			}
		}
	}
	return found
}

// cutWhere cuts text before the first character for which test differs from the one before.
func cutWhere(text string, test func(rune) bool) (before, after string) {
	var first bool
	for i, r := range text {
		if i == 0 {
			first = test(r)
		} else if test(r) != first {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

type class int

const (
	other class = iota
	spaced
	unspaced
	joiner
)

// joiners may stand inside a word or a code.
const joiners = "-_./:'"

// Korean has spaces, but joins its particles to its words.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z', unicode.IsDigit(r):
		return spaced
	case r < utf8.RuneSelf && strings.IndexByte(joiners, byte(r)) >= 0:
		return joiner
	case r < utf8.RuneSelf, !unicode.IsLetter(r) && !unicode.IsMark(r):
		return other
	case r == 'ー', unicode.In(r, unspacedScripts...):
		return unspaced
	}
	return spaced
}
