package guardrail

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// phrases is a tree of words, in which each path from the root to a complete node spells a phrase.
// Unlike a regular expression, it searches as quickly for ten thousand as for one.
type phrases struct {
	next     map[string]*phrases
	complete bool
}

// add reports whether the phrase had any words.
func (p *phrases) add(phrase string) bool {
	at := p
	for word, _, end := wordAt(phrase, 0); word != ""; word, _, end = wordAt(phrase, end) {
		if at.next == nil {
			at.next = map[string]*phrases{}
		}
		if at.next[word] == nil {
			at.next[word] = &phrases{}
		}
		at = at.next[word]
	}
	at.complete = at != p
	return at.complete
}

// find calls found with the longest phrase that starts at each word.
func (p *phrases) find(text string, found func(start, end int)) {
	if p.next == nil {
		return
	}
	for first, start, after := wordAt(text, 0); first != ""; first, start, after = wordAt(text, after) {
		longest := 0
		for at, end := p.next[first], after; at != nil; {
			if at.complete {
				longest = end
			}
			var word string
			word, _, end = wordAt(text, end)
			at = at.next[word]
		}
		if longest > 0 {
			found(start, longest)
		}
	}
}

// unspaced are the scripts that put no spaces between words, so each of their letters counts as one.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func invisible(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) }

func joins(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && (r < utf8.RuneSelf || !unicode.IsOneOf(unspaced, r))
}

// wordAt returns the first word at or after from, in a form that ignores case and width, and where it
// stands. A sign is a word by itself. The word is empty at the end of the text.
func wordAt(text string, from int) (word string, start, end int) {
	start = len(text) - len(strings.TrimLeftFunc(text[from:], func(r rune) bool { return unicode.IsSpace(r) || invisible(r) }))
	first, size := utf8.DecodeRuneInString(text[start:])
	long, ascii := joins(first), first < utf8.RuneSelf
	end = len(text) - len(strings.TrimLeftFunc(text[start+size:], func(r rune) bool {
		more := long && joins(r) || r >= utf8.RuneSelf && (unicode.IsMark(r) || invisible(r))
		ascii = ascii && (!more || r < utf8.RuneSelf)
		return more
	}))
	if word = text[start:end]; ascii {
		return strings.ToLower(word), start, end
	}
	word = strings.Map(func(r rune) rune {
		switch {
		case invisible(r):
			return -1
		case r == '’':
			return '\''
		}
		return r
	}, word)
	return cases.Fold().String(norm.NFKC.String(word)), start, end
}
