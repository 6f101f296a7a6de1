package personal

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// at is text[i], or zero outside the text.
func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// inWord reports whether r continues a word. Only Latin, Greek and Cyrillic letters do, because
// scripts such as Chinese put no space around a number or an address.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return isAlnum(byte(r))
	}
	return (r < 0x530 || r >= 0x1E00 && r < 0x2000) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// skip returns the first offset from i on whose byte is not ok.
func skip(text string, i int, ok func(byte) bool) int {
	for i < len(text) && ok(text[i]) {
		i++
	}
	return i
}

// escaped reports whether text[i] is the letter of a line break or tab as JSON writes it.
func escaped(text string, i int) bool { return at(text, i-1) == '\\' && oneOf(at(text, i), "nrt") }

// wordStarts reports whether no word runs up to i.
func wordStarts(text string, i int) bool { return !isAlnum(at(text, i-1)) || escaped(text, i-1) }

// atWords makes a finder that tries match at the start of each word. Match returns how many bytes
// it takes, or zero.
func atWords(match func(text string, start int) int) finder {
	return func(text string, found func(start, end int)) {
		for i := 0; i < len(text); i++ {
			if isAlnum(text[i]) && wordStarts(text, i) {
				if length := match(text, i); length > 0 {
					found(i, i+length)
					i += length - 1
				}
			}
		}
	}
}

// gap returns the offset past what people type between two groups of one number.
func gap(text string, i int) int {
	for most := i + 3; i < most && oneOf(at(text, i), " -."); i++ {
		if text[i] == '.' && at(text, i+1) == ' ' { // a sentence ends
			break
		}
	}
	return i
}

// gather fills code with letters and digits from the start of text, in upper case and without their
// gaps. It returns the bytes that they took, or zero unless they are enough and end with a word.
func gather(text string, code []byte) (length int) {
	for i := range code {
		if length = gap(text, length); !isAlnum(at(text, length)) {
			return 0
		}
		code[i] = byte(unicode.ToUpper(rune(text[length])))
		length++
	}
	if isAlnum(at(text, length)) {
		return 0
	}
	return length
}
