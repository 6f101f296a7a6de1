package index

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// optionalMarks are accents, Hebrew and Arabic vowels, and variation selectors. Other marks, such as Thai and
// Indic vowels, make a different word.
var optionalMarks = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0300, Hi: 0x036f, Stride: 1}, {Lo: 0x0591, Hi: 0x05c7, Stride: 1},
	{Lo: 0x064b, Hi: 0x0670, Stride: 1}, {Lo: 0xfe00, Hi: 0xfe0f, Stride: 1},
}}

// plainer has the letters that Unicode does not take apart, and the look-alikes of what joins a word or a code.
var plainer = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe",
	"’", "'", "‐", "-", "‒", "-", "–", "-", "−", "-", "\u00ad", "", "\u2060", "")

// fold removes the differences of case, accent and width.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.So, r):
			return ' ' // ™ would otherwise become the end of a word
		case unicode.Is(optionalMarks, r) && unicode.IsMark(r):
			return -1
		}
		return r
	}, norm.NFD.String(text))
	return plainer.Replace(norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text))))
}
