package personal

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// fold writes the variants of digits, letters, spaces and dashes in ASCII, and drops invisible
// characters, so that each finder knows one spelling.
func fold(text string) string { return strings.Map(foldRune, text) }

// zeros begin the digits of Arabic, Persian, Devanagari, Bengali and Thai.
var zeros = [...]rune{0x660, 0x6F0, 0x966, 0x9E6, 0xE50}

func foldRune(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r >= '‐' && r <= '―', r == '−', r == 'ー': // Japanese keyboards give the last for a dash
		return '-'
	case r == 0xAD, r >= 0x200B && r <= 0x200F, r >= 0x202A && r <= 0x202E, r >= 0x2060 && r <= 0x2069, r == 0xFEFF:
		return -1
	case unicode.IsSpace(r):
		return ' '
	case r == utf8.RuneError:
		return '?'
	}
	for _, zero := range zeros {
		if r >= zero && r <= zero+9 {
			return r - zero + '0'
		}
	}
	return r
}

// unfold turns ordered spans of the folded text into spans of text.
func unfold(text string, spans []Span) {
	at, folded := 0, 0
	seek := func(offset int) int {
		for folded < offset {
			r, size := utf8.DecodeRuneInString(text[at:])
			at, folded = at+size, folded+max(0, utf8.RuneLen(foldRune(r)))
		}
		return at
	}
	for i, s := range spans {
		// A span starts with its first visible character.
		start := seek(s.Start)
		start += strings.IndexFunc(text[start:], func(r rune) bool { return foldRune(r) >= 0 })
		spans[i].Start, spans[i].End = start, seek(s.End)
	}
}
