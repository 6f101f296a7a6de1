package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// cellGap is the least room between two cells or columns, in font sizes.
const cellGap = 0.85

// phrase is words that are close together on a line, or else a whole ruled table.
type phrase struct {
	Box
	text  string
	size  float64
	words []Word
	table bool
}

// line is the phrases at one height, from left to right.
type line []phrase

func (l line) bounds() Box {
	b := l[0].Box
	for _, p := range l[1:] {
		b = b.Union(p.Box)
	}
	return b
}

// whole returns a line as one phrase.
func (l line) whole() phrase {
	if len(l) == 1 {
		return l[0]
	}
	var words []Word
	for _, p := range l {
		words = append(words, p.words...)
	}
	return newPhrase(words)
}

// phrasesOf follows the order of drawing first, which keeps close columns apart, and leaves it to
// [linesOf] to join what was drawn out of order.
func phrasesOf(words []Word) (phrases []phrase) {
	start := 0
	for i := range words {
		if i+1 == len(words) || !level(words[i].Box, words[i+1].Box) || !near(words[i], words[i+1], cellGap) {
			phrases, start = append(phrases, newPhrase(slices.Clone(words[start:i+1]))), i+1
		}
	}
	return phrases
}

func level(a, b Box) bool {
	return math.Abs(a.Y()-b.Y()) < 0.55*min(max(a.Height(), b.Height()), 2*min(a.Height(), b.Height()))
}

func near(a, b Word, sizes float64) bool { return a.Gap(b.Box) < sizes*min(a.Height(), b.Height()) }

func linesOf(phrases []phrase) (lines []line) {
	slices.SortStableFunc(phrases, func(a, b phrase) int { return cmp.Compare(a.Y(), b.Y()) })
	for _, p := range phrases {
		if last := len(lines) - 1; last >= 0 && !p.table && !lines[last][0].table && level(lines[last][0].Box, p.Box) {
			lines[last] = append(lines[last], p)
		} else {
			lines = append(lines, line{p})
		}
	}
	for i, l := range lines {
		slices.SortStableFunc(l, func(a, b phrase) int { return cmp.Compare(a.Left, b.Left) })
		var joined line
		for start, j := 0, 0; j < len(l); j++ {
			if j+1 == len(l) || l[j].Gap(l[j+1].Box) > l[j].size/2 && !isBullet(l[j].text) && (len(l) > 2 || !isMarker(l[j].text)) {
				joined, start = append(joined, l[start:j+1].whole()), j+1
			}
		}
		lines[i] = joined
	}
	return lines
}

func isBullet(text string) bool {
	return utf8.RuneCountInString(text) == 1 && strings.Contains("•◦▪■●○‣", text) || text == "[x]" || text == "[ ]"
}

// isMarker holds for what begins an item of a list, such as a bullet, "3." or "(b)".
func isMarker(text string) bool {
	label := strings.TrimRight(strings.TrimPrefix(text, "("), ".)")
	return isBullet(text) || text == "-" || text == "–" || text == "*" ||
		label != text && label != "" && (len(label) == 1 || len(label) < 4 && strings.Trim(label, "0123456789.") == "" || strings.Trim(label, "ivx") == "")
}

func newPhrase(words []Word) phrase {
	slices.SortStableFunc(words, func(a, b Word) int { return cmp.Compare(a.Left, b.Left) })
	p, longest := phrase{Box: words[0].Box, words: words}, words[0]
	for _, w := range words {
		if p.Box = p.Union(w.Box); len(w.Text) > len(longest.Text) {
			longest = w
		}
	}
	p.Top, p.Bottom, p.size = longest.Top, longest.Bottom, longest.Height()
	var b strings.Builder
	read := readingOrder(words)
	for i, w := range read {
		if i > 0 && (w.Whole && !startsUnspaced(w.Text) || !w.Whole && !near(read[i-1], w, 0.1) || w.Gap(read[i-1].Box) < -p.size/2) {
			b.WriteByte(' ')
		}
		b.WriteString(w.Text)
	}
	p.text = b.String()
	return p
}

// direction is above zero for text that is mostly written from left to right, and below for the reverse.
func direction(text string) (sum int) {
	for _, r := range text {
		if r >= 0x590 && r <= 0x8FF && unicode.IsLetter(r) {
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

// readingOrder takes words from left to right. PDFium has put the letters within each in order.
func readingOrder(words []Word) []Word {
	if !slices.ContainsFunc(words, func(w Word) bool { return direction(w.Text) < 0 }) {
		return words
	}
	words, base := slices.Clone(words), 1
	if rightToLeft(words) {
		slices.Reverse(words)
		base = -1
	}
	for i := 0; i < len(words); i++ {
		end := i
		for j := i; j < len(words) && direction(words[i].Text)*base < 0 && direction(words[j].Text)*base <= 0; j++ {
			if direction(words[j].Text) != 0 {
				end = j
			}
		}
		slices.Reverse(words[i : end+1])
		i = end
	}
	return words
}
