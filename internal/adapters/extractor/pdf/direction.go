package pdf

import (
	"cmp"
	"slices"
	"unicode"

	"beadle/internal/contracts/document/layout"
)

// byDirection splits a word into parts that each run one way, and the punctuation around them, so that
// their places can order them. PDFium's own order is right only within a run of Arabic or Hebrew letters.
func byDirection(glyphs []glyph) (parts [][]glyph) {
	fromRight := func(g glyph) bool { return slices.ContainsFunc(g.runes, layout.FromRight) }
	isText := func(g glyph) bool { return !unicode.IsPunct(g.runes[0]) || g.runes[0] == '%' }
	for len(glyphs) > 0 {
		n := slices.IndexFunc(glyphs, func(g glyph) bool { return fromRight(g) != fromRight(glyphs[0]) })
		if n < 0 {
			n = len(glyphs)
		}
		run := glyphs[:n]
		if glyphs = glyphs[n:]; fromRight(run[0]) {
			for _, g := range run {
				unreverse(g.runes)
			}
			parts = append(parts, run)
			continue
		}
		slices.SortStableFunc(run, func(a, b glyph) int { return cmp.Compare(a.X(), b.X()) })
		for ; len(run) > 0 && !isText(run[0]); run = run[1:] {
			parts = append(parts, run[:1])
		}
		for ; len(run) > 0 && !isText(run[len(run)-1]); run = run[:len(run)-1] {
			parts = append(parts, run[len(run)-1:])
		}
		parts = append(parts, run)
	}
	return parts
}

// unreverse mends a ligature, whose letters PDFium reverses along with the line unless it spelled them out itself.
func unreverse(letters []rune) {
	if !slices.Contains([]string{"لا", "لأ", "لإ", "لآ", "الله"}, string(letters)) {
		slices.Reverse(letters)
	}
}
