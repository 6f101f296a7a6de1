// Package layout finds the columns, tables, paragraphs and headings that a page's words and rules make,
// whether a PDF placed them or OCR found them.
package layout

import (
	"slices"
	"strconv"
	"strings"
)

// Hair is the most that a rule is thick, and that two may be apart and still meet, in points.
const Hair = 3.0

// Word is text with no gap in it.
type Word struct {
	Box
	Text   string
	Spaced bool // a space comes before it, however close the last word is
}

// Line returns the box of a word on a baseline, which is as high as its font's size.
func Line(left, right, baseline, size float64) Box {
	return Box{left, baseline - 0.8*size, right, baseline + 0.2*size}
}

// Page is what is drawn on one.
type Page struct {
	// Words are listed by the quarter turns that make them upright, and are placed as they are after those.
	Words [4][]Word
	Rules []Box
}

// Blocks returns a page's blocks in reading order. Text that is turned another way than most comes last.
func (p *Page) Blocks(number int) (blocks []Block) {
	turns := []int{0, 1, 2, 3}
	slices.SortStableFunc(turns, func(a, b int) int { return len(p.Words[b]) - len(p.Words[a]) })
	for _, turn := range turns {
		if len(p.Words[turn]) > 0 {
			tables, rest := ruledTables(p.Rules, turn, p.Words[turn])
			lines := withoutNumber(linesOf(append(phrasesOf(rest), tables...)), number)
			blocks = append(blocks, arrange(lines, rightToLeft(rest), maxSplits)...)
		}
	}
	return mend(blocks)
}

// withoutNumber drops the page's own number from its foot, where it would break into a sentence.
func withoutNumber(lines []line, number int) []line {
	if last := len(lines) - 1; last > 0 && len(lines[last]) == 1 {
		foot := lines[last][0]
		if strings.Trim(foot.text, "-– ") == strconv.Itoa(number) && foot.Top-lines[last-1].bounds().Bottom > foot.size {
			return lines[:last]
		}
	}
	return lines
}
