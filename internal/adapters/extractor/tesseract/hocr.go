package tesseract

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"beadle/internal/contracts/document/layout"
)

// span is a line or a word of hOCR, whose title lists properties such as "bbox 1 2 3 4; x_size 20".
type span struct {
	Title string `xml:"title,attr"`
	Text  string `xml:",chardata"`
	Words []span `xml:"span"`
}

func (s span) property(name string) (values [4]float64) {
	_, rest, _ := strings.Cut(s.Title, name+" ")
	rest, _, _ = strings.Cut(rest, ";")
	for i, value := range strings.Fields(rest) {
		values[i%len(values)], _ = strconv.ParseFloat(value, 64)
	}
	return values
}

func (s span) box() layout.Box {
	corners := s.property("bbox")
	return layout.Spanning(corners[0], corners[1], corners[2], corners[3])
}

// heading is how much larger than most a line must be to count as one. Sizes are too rough to give levels.
const heading = 1.45

// layOut arranges the words itself, because Tesseract reads a table's columns one after another.
func layOut(hocr []byte) (string, error) {
	var found struct {
		Lines []span `xml:"body>div>div>p>span"`
	}
	if err := xml.Unmarshal(hocr, &found); err != nil {
		return "", fmt.Errorf("tesseract: %w", err)
	}
	usual, skew := median(found.Lines, "x_size"), median(found.Lines, "baseline")
	var page layout.Page
	for _, line := range found.Lines {
		turn := int(line.property("textangle")[0]/90) & 3
		at, size := line.box().Turned(turn), max(usual, 1)
		if line.property("x_size")[0] > heading*usual {
			size *= heading
		}
		// The baseline is given at the line's left end. Following the skew back to the page's edge makes a row level.
		baseline := at.Bottom + line.property("baseline")[1] - skew*at.Left
		for _, word := range line.Words {
			if text := strings.TrimSpace(word.Text); text != "" && text != "|" { // a bar is a table's rule
				at := word.box().Turned(turn)
				shift := skew * baseline
				page.Words[turn] = append(page.Words[turn], layout.Word{Box: layout.Line(at.Left+shift, at.Right+shift, baseline, size), Text: text, Spaced: true})
			}
		}
	}
	return layout.Markdown([][]layout.Block{page.Blocks(0)})[0], nil
}

// median counts a line once for each word, so that specks have little say.
func median(lines []span, property string) float64 {
	var values []float64
	for _, line := range lines {
		values = append(values, slices.Repeat([]float64{line.property(property)[0]}, len(line.Words))...)
	}
	if values == nil {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}
