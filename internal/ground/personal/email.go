package personal

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// imageTypes end names such as logo@2x.png, and no domain.
var imageTypes = words{"png", "jpg", "jpeg", "gif", "webp", "svg"}

func emails(text string, found func(start, end int)) {
	for from := 0; ; {
		sign := strings.IndexByte(text[from:], '@')
		if sign < 0 {
			return
		}
		sign += from
		from = sign + 1
		if start, end := mailbox(text[:sign]), from+domain(text[from:]); start < sign && end > from {
			found(start, end)
		}
	}
}

// mailbox returns where the name that ends text begins. Punctuation before it is Markdown or a quote.
func mailbox(text string) (start int) {
	start = len(text)
	for i := start; i > 0 && !escaped(text, i-1); {
		r, size := utf8.DecodeLastRuneInString(text[:i])
		switch i -= size; {
		case inWord(r):
			start = i
		case r == '.' && at(text, i-1) == '.':
			return start
		case !strings.ContainsRune("._%+-'’", r) && (r != '\\' || at(text, i+1) != '_'):
			return start
		}
	}
	return start
}

// domain returns the length of the domain that begins text, or zero.
func domain(text string) (length int) {
	for start := 0; ; {
		rest := strings.TrimLeftFunc(text[start:], func(r rune) bool { return inWord(r) || r == '-' })
		end := len(text) - len(rest)
		part := text[start:end]
		top := part[:len(part)-len(strings.TrimLeftFunc(part, unicode.IsLetter))]
		if strings.HasPrefix(part, "xn--") {
			top = part
		}
		if start > 0 && len(top) >= 2 && !slices.Contains(imageTypes, strings.ToLower(top)) {
			length = start + len(top)
		}
		if start = end + 1; part == "" || at(text, end) != '.' {
			return length
		}
	}
}
