package layout

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"beadle/internal/contracts/document"
)

// Block is a paragraph, a heading or a table.
type Block struct {
	text string
	size float64 // none if the text is Markdown already
}

// Finished returns Markdown as a block.
func Finished(markdown string) Block { return Block{text: markdown} }

// blocksOf reads the lines of one column.
func blocksOf(lines []line, rtl bool) (blocks []Block) {
	var text []phrase
	for len(lines) > 0 {
		rows, taken := alignedTable(lines)
		switch first := lines[0][0]; {
		case first.table:
			blocks, text = append(append(blocks, paragraphs(text, rtl)...), Block{text: first.text}), nil
		case taken > 0:
			blocks, text = append(append(blocks, paragraphs(text, rtl)...), Block{text: tableOf(rows, rtl)}), nil
		default:
			text = append(text, lines[0].whole())
		}
		lines = lines[max(taken, 1):]
	}
	return append(blocks, paragraphs(text, rtl)...)
}

func paragraphs(lines []phrase, rtl bool) (blocks []Block) {
	if len(lines) == 0 {
		return nil
	}
	column, pitch := line(lines).bounds(), usualPitch(lines)
	// An address or a receipt fills its lines too, but begins each afresh.
	prose := 3*countFunc(lines, func(l phrase) bool { return continues(l.text) }) >= len(lines)-1 || column.Width() > 30*lines[0].size
	for i, l := range lines {
		text, size := l.text, math.Round(l.size*2)/2
		first, rest, _ := strings.Cut(text, " ")
		if isBullet(first) && !strings.HasPrefix(first, "[") {
			text = "- " + rest
		} else if first != "" && strings.Trim(first, "#") == "" {
			text = `\` + text
		}
		if i == 0 || math.Abs(size-blocks[len(blocks)-1].size) > 0.1*size || l.Y()-lines[i-1].Y() > 1.2*pitch*l.size {
			blocks = append(blocks, Block{text, size})
			continue
		}
		above, last := lines[i-1], &blocks[len(blocks)-1]
		room, indent := column.Right-above.Right, l.Left-above.Left
		if rtl {
			room, indent = above.Left-column.Left, above.Right-l.Right
		}
		// A line wrapped if the next one's first word would not have fitted on it.
		full := prose && room < min(l.words[0].Width(), 8*l.size)+2*l.size && above.Width() > 12*l.size
		switch {
		case isMarker(first) || strings.Contains(above.text, " … "):
			last.text += "\n" + text
		case indent > 0.8*l.size && endsSentence(above.text) && !continues(text):
			blocks = append(blocks, Block{text, size})
		case full || isHyphenated(above.text) || unicode.IsLower([]rune(text)[0]) && !endsSentence(above.text) && 2*room < column.Width():
			last.text = joinLines(last.text, text)
		default:
			last.text += "\n" + text
		}
	}
	return blocks
}

// usualPitch is the distance between the lines of a paragraph, in font sizes.
func usualPitch(lines []phrase) float64 {
	var steps []float64
	for i := 1; i < len(lines); i++ {
		if continues(lines[i].text) {
			steps = append(steps, (lines[i].Y()-lines[i-1].Y())/lines[i].size)
		}
	}
	if len(steps) == 0 {
		return 1.3
	}
	slices.Sort(steps)
	return min(max(steps[len(steps)/2], 1.15), 2.4)
}

func endsSentence(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(".!?:。”\"", r)
}

func isHyphenated(text string) bool {
	stem, hyphen := strings.CutSuffix(text, "-")
	last, _ := utf8.DecodeLastRuneInString(stem)
	return hyphen && unicode.IsLetter(last)
}

// joinLines undoes a line break, and the hyphen of a word that it split.
func joinLines(above, below string) string {
	stem, hyphen := strings.CutSuffix(above, "-")
	last, _ := utf8.DecodeLastRuneInString(stem)
	next, _ := utf8.DecodeRuneInString(below)
	switch {
	case hyphen && unicode.IsLower(last) && unicode.IsLower(next) && !strings.Contains(stem[strings.LastIndexByte(stem, ' ')+1:], "-"):
		return stem + below
	case above == "" || hyphen && unicode.In(last, unicode.L, unicode.N) || unspaced(above, below):
		return above + below
	}
	return above + " " + below
}

// unspaced holds for texts that meet in a script which has no spaces.
func unspaced(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return isUnspaced(last) && isUnspaced(next)
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) || r >= 0x3000 && r <= 0x30FF || r >= 0xFF00 && r <= 0xFF60
}

// mend joins a paragraph that runs on into the next column.
func mend(blocks []Block) (mended []Block) {
	for _, b := range blocks {
		if i := len(mended) - 1; i >= 0 && b.size > 0 && b.size == mended[i].size && len(mended[i].text) > 80 &&
			!endsSentence(mended[i].text) && unicode.IsLower([]rune(b.text)[0]) {
			mended[i].text = joinLines(mended[i].text, b.text)
		} else {
			mended = append(mended, b)
		}
	}
	return mended
}

// Markdown writes each page. A heading is short and larger than most of the file's text, and its level is
// the rank of its size.
func Markdown(pages [][]Block) (texts []string) {
	amounts, body := map[float64]int{}, 0.0
	for _, b := range slices.Concat(pages...) {
		if b.size > 0 {
			if amounts[b.size] += len(b.text); amounts[b.size] > amounts[body] {
				body = b.size
			}
		}
	}
	isHeading := func(b Block) bool {
		return b.size > 1.14*body && utf8.RuneCountInString(b.text) < 160 && strings.Count(b.text, "\n") < 3 &&
			strings.ContainsFunc(b.text, unicode.IsLetter) && !strings.HasSuffix(b.text, ".")
	}
	used := map[float64]bool{}
	for _, b := range slices.Concat(pages...) {
		if isHeading(b) {
			used[b.size] = true
		}
	}
	sizes := slices.Sorted(maps.Keys(used))
	for _, blocks := range pages {
		parts := make([]string, len(blocks))
		for i, b := range blocks {
			if parts[i] = b.text; isHeading(b) {
				parts[i] = document.Heading(len(sizes)-slices.Index(sizes, b.size), b.text)
			}
		}
		texts = append(texts, document.Blocks(parts...))
	}
	return texts
}
