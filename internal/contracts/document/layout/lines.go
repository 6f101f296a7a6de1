package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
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
	var drawn []line
	for _, run := range splitWhere(words, func(a, b Word) bool { return !level(a.Box, b.Box) }) {
		var l line
		for _, together := range splitWhere(run, func(a, b Word) bool { return !near(a, b, cellGap) }) {
			l = append(l, newPhrase(slices.Clone(together)))
		}
		drawn = append(drawn, l)
	}
	for i, l := range drawn {
		if len(l) > 1 && isStretched(l.whole(), drawn[max(i-4, 0):min(i+5, len(drawn))]) {
			l = line{l.whole()}
		}
		phrases = append(phrases, l...)
	}
	return phrases
}

func splitWhere(words []Word, apart func(a, b Word) bool) (runs [][]Word) {
	start := 0
	for i := range words {
		if i+1 == len(words) || apart(words[i], words[i+1]) {
			runs, start = append(runs, words[start:i+1]), i+1
		}
	}
	return runs
}

// isStretched holds for a line of justified text: its spaces are even, and it ends where an unbroken line does.
func isStretched(p phrase, around []line) bool {
	for i := 2; i < len(p.words); i++ {
		if math.Abs(p.words[i].Gap(p.words[i-1].Box)-p.words[1].Gap(p.words[0].Box)) > p.size/2 {
			return false
		}
	}
	return slices.ContainsFunc(p.words, func(w Word) bool { return continues(w.Text) }) &&
		slices.ContainsFunc(around, func(l line) bool {
			return len(l) == 1 && len(l[0].words) > 2 && math.Abs(l[0].Right-p.Right) < p.size/4 && math.Abs(l[0].Left-p.Left) < 2*p.size
		})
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
	return utf8.RuneCountInString(text) == 1 && strings.ContainsAny(text, "•◦▪■●○‣") || text == "[x]" || text == "[ ]"
}

// isMarker holds for what begins an item of a list, such as a bullet, "3." or "(b)".
func isMarker(text string) bool {
	label := strings.TrimRight(strings.TrimPrefix(text, "("), ".)")
	return isBullet(text) || text == "-" || text == "–" || text == "*" ||
		label != text && label != "" && (len(label) == 1 || len(label) < 4 && strings.Trim(label, "0123456789.") == "" || strings.Trim(label, "ivx") == "")
}

// spaceGap is the least room that stands for a space, in font sizes.
func spaceGap(before, after string) float64 {
	if unspaced(before, after) {
		return 0.45
	}
	return 0.1
}

// withoutLeaders shortens the dots that lead the eye across a table of contents.
func withoutLeaders(text string) string {
	for _, dots := range []string{". . . . .", "......"} {
		if before, after, ok := strings.Cut(text, dots); ok {
			text = strings.TrimSpace(strings.TrimSpace(before) + " … " + strings.TrimLeft(after, ". "))
		}
	}
	return text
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
		if i > 0 && (w.Spaced && !unspaced(read[i-1].Text, w.Text) || !near(read[i-1], w, spaceGap(read[i-1].Text, w.Text)) || w.Gap(read[i-1].Box) < -p.size/2) {
			b.WriteByte(' ')
		}
		b.WriteString(w.Text)
	}
	if p.text = withoutLeaders(b.String()); strings.ContainsFunc(p.text, FromRight) {
		p.text = faceBrackets(p.text)
	}
	return p
}
