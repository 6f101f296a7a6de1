package layout

import (
	"maps"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"
)

// maxSplits bounds columns within columns, and so the work on one page.
const maxSplits = 8

// arrange reads what is above a stretch of columns, then each column, then what is below.
func arrange(lines []line, rtl bool, splits int) []Block {
	x, from, to := findGutter(lines)
	if from == to || splits == 0 {
		return blocksOf(lines, rtl)
	}
	first, second := sides(lines[from:to], x)
	if rtl {
		first, second = second, first
	}
	var blocks []Block
	for _, part := range [][]line{lines[:from], linesOf(first), linesOf(second), lines[to:]} {
		blocks = append(blocks, arrange(part, rtl, splits-1)...)
	}
	return blocks
}

func sides(lines []line, x float64) (left, right []phrase) {
	for _, l := range lines {
		for _, p := range l {
			if p.Left < x {
				left = append(left, p)
			} else {
				right = append(right, p)
			}
		}
	}
	return left, right
}

// findGutter returns the gap that has most running text on both sides, and the lines that it runs through.
func findGutter(lines []line) (x float64, from, to int) {
	edges := map[float64]int{}
	for _, l := range lines {
		for _, p := range l {
			if isLong(p) {
				edges[math.Floor(p.Left)-2]++
			}
		}
	}
	most := 0
	for _, edge := range slices.Sorted(maps.Keys(edges)) {
		crosses := func(p phrase) bool { return p.Left < edge && p.Right > edge }
		for start, end := 0, 0; end <= len(lines) && edges[edge] > 1; end++ {
			if end < len(lines) && !slices.ContainsFunc(lines[end], crosses) {
				continue
			}
			first, last := withoutMargins(lines, start, end)
			left, right := sides(lines[first:last], edge)
			if score := min(runningText(left), runningText(right)); score > most {
				most, x, from, to = score, edge, first, last
			}
			start = end + 1
		}
	}
	return x, from, to
}

// withoutMargins leaves out a first or last line that stands apart, as a page's header and footer do.
func withoutMargins(lines []line, from, to int) (int, int) {
	apart := func(i int) bool { return lines[i].bounds().Top-lines[i-1].bounds().Bottom > 1.5*lines[i][0].size }
	if to-from > 2 && apart(from+1) {
		from++
	}
	if to-from > 2 && apart(to-1) {
		to--
	}
	return from, to
}

func isLong(p phrase) bool { return !p.table && p.Width() > 9*p.size }

// runningText counts the long lines, if they are sentences that wrap. A table's cells are short, or begin afresh.
func runningText(phrases []phrase) int {
	long, wrapped, inLong, all := 0, 0, 0, 0
	for _, p := range phrases {
		if all += len(p.words); isLong(p) {
			if long, inLong = long+1, inLong+len(p.words); continues(p.text) {
				wrapped++
			}
		}
	}
	if long < 2 || 2*inLong < all || 4*wrapped < long {
		return 0
	}
	return long
}

// continues holds for text that may be the rest of a sentence.
func continues(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(r) && !unicode.IsUpper(r)
}
