package layout

import (
	"slices"
	"strings"
	"unicode"
)

// FromRight reports whether r is a letter or a mark of a script that is written from right to left.
func FromRight(r rune) bool {
	return (r >= 0x590 && r <= 0x8FF || r >= 0xFB1D && r <= 0xFDFF || r >= 0xFE70 && r <= 0xFEFC) && unicode.In(r, unicode.L, unicode.M)
}

// direction is above zero for text that is mostly written from left to right, and below for the reverse.
func direction(text string) (sum int) {
	for _, r := range text {
		if FromRight(r) {
			sum--
		} else if unicode.IsLetter(r) {
			sum++
		}
	}
	return sum
}

func rightToLeft(words []Word) bool {
	sum := 0
	for _, w := range words {
		sum += direction(w.Text)
	}
	return sum < 0
}

// readingOrder takes words from left to right, each with its own letters in order.
func readingOrder(words []Word) []Word {
	if !slices.ContainsFunc(words, func(w Word) bool { return direction(w.Text) < 0 }) {
		return words
	}
	words, base := slices.Clone(words), 1
	if rightToLeft(words) {
		slices.Reverse(words)
		base = -1
	}
	against := make([]bool, len(words))
	for i, w := range words {
		against[i] = direction(w.Text)*base < 0
		// The parts of a code or a date are one run, though digits have no direction.
		if base < 0 && i > 1 && isCode(words[i-2:i+1]) {
			against[i-2], against[i] = true, true
		}
	}
	for i := 0; i < len(words); i++ {
		end := i
		for j := i; j < len(words) && against[i] && direction(words[j].Text)*base <= 0; j++ {
			if against[j] {
				end = j
			}
		}
		slices.Reverse(words[i : end+1])
		i = end
	}
	return words
}

// isCode holds for three words that touch, with a mark such as a hyphen between letters or digits.
func isCode(three []Word) bool {
	isPart := func(w Word) bool { return direction(w.Text) > 0 || strings.ContainsFunc(w.Text, unicode.IsDigit) }
	return isPart(three[0]) && isPart(three[2]) && direction(three[1].Text) == 0 && near(three[0], three[1], 0.1) && near(three[1], three[2], 0.1)
}

// faceBrackets turns each bracket towards the word that it touches. From right to left, some programs
// name a bracket by its meaning and others by its shape.
func faceBrackets(text string) string {
	const pairs = "()[]{}"
	runes := []rune(" " + text + " ")
	for i, r := range runes {
		if at := strings.IndexRune(pairs, r); at >= 0 && runes[i-1] == ' ' && runes[i+1] != ' ' {
			runes[i] = rune(pairs[at&^1])
		} else if at >= 0 && runes[i-1] != ' ' && (runes[i+1] == ' ' || unicode.IsPunct(runes[i+1])) {
			runes[i] = rune(pairs[at|1])
		}
	}
	return string(runes[1 : len(runes)-1])
}
