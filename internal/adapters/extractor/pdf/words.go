package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/document/layout"
)

// maxCharacters is for one page, and is several times what the smallest print could fill.
const maxCharacters = 500_000

// speller gathers a page's characters into words.
type speller struct {
	*file
	text references.FPDF_TEXTPAGE
	page *page

	runes []rune
	glyph int        // where the runes of the latest glyph begin
	word  layout.Box // upright
	last  layout.Box // of the latest character, as drawn
	size  float64
	turn  int
}

func (f *file) readWords(ref requests.Page, p *page) {
	s := speller{file: f, page: p, text: must(f.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: ref})).TextPage}
	count := must(f.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: s.text})).Count
	if count > maxCharacters {
		panic(document.TooMany(maxCharacters, "characters on a page"))
	}
	for i := range count {
		switch r := rune(must(f.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: s.text, Index: i})).Unicode); {
		case unicode.IsSpace(r):
			s.end()
		case r == '\x02' || r == '\u00ad' || r == '\ufffe': // a hyphen at the end of a line
			s.add(i, '-')
		case r == '\uf0b7' || r == '\uf0a7': // Word's bullets, in the Symbol fonts
			s.add(i, '•')
		case r < ' ' || r == unicode.ReplacementChar || unicode.Is(unicode.Co, r),
			r > unicode.MaxASCII && must(f.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: s.text, Index: i})).HasUnicodeMapError:
			p.unmapped++
		default:
			s.add(i, r)
		}
	}
	s.end()
	must(f.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: s.text}))
}

func (s *speller) add(i int, r rune) {
	drawn := boxOf(must(s.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: s.text, Index: i})).Rect)
	at := drawn.Turned(s.turn)
	if drawn != s.last {
		s.endGlyph()
	}
	if at.Gap(s.word) > s.size/2 || at.Top > s.word.Y() || at.Bottom < s.word.Y() {
		s.end()
	}
	if len(s.runes) == 0 {
		// Calls are what a page costs, and a character as high as the last is in the same font.
		if s.size == 0 || s.turn != 0 || math.Abs(drawn.Height()-s.last.Height()) > 0.01 {
			s.readFont(i, drawn)
		}
		origin := must(s.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: s.text, Index: i}))
		baseline := layout.Spanning(origin.X, -origin.Y, origin.X, -origin.Y).Turned(s.turn).Top
		at = drawn.Turned(s.turn)
		s.word = layout.Line(at.Left, at.Right, baseline, s.size)
	}
	s.word.Left, s.word.Right = min(s.word.Left, at.Left), max(s.word.Right, at.Right)
	if last := len(s.runes) - 1; last >= 0 && utf16.IsSurrogate(s.runes[last]) {
		s.runes, r = s.runes[:last], utf16.DecodeRune(s.runes[last], r)
	}
	s.runes, s.last = append(s.runes, r), drawn
}

func (s *speller) readFont(i int, drawn layout.Box) {
	m := must(s.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: s.text, Index: i})).Matrix
	size := must(s.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: s.text, Index: i})).FontSize
	s.turn = int(math.Round(math.Atan2(float64(m.B), float64(m.A))/(math.Pi/2))) & 3
	s.size = math.Abs(size) * math.Hypot(float64(m.C), float64(m.D))
	if high := drawn.Turned(s.turn).Height(); s.size < high/4 { // a bitmap font has a scale of its own
		s.size = high
	}
	s.size = max(s.size, 1)
}

// endGlyph mends a glyph that stands for several letters from right to left. PDFium reverses those along
// with the line, unless it spelled the ligature out itself.
func (s *speller) endGlyph() {
	if letters := s.runes[s.glyph:]; len(letters) > 1 && unicode.In(letters[0], unicode.Arabic, unicode.Hebrew, unicode.Inherited) &&
		unicode.In(letters[len(letters)-1], unicode.Arabic, unicode.Hebrew) && !slices.Contains([]string{"لا", "لأ", "لإ", "لآ", "الله"}, string(letters)) {
		slices.Reverse(letters)
	}
	s.glyph = len(s.runes)
}

func (s *speller) end() {
	if len(s.runes) == 0 {
		return
	}
	s.endGlyph()
	text := string(s.runes)
	if strings.ContainsFunc(text, isPresentationForm) {
		text = norm.NFKC.String(text)
	}
	s.page.add(s.turn, s.word, text)
	s.runes, s.glyph = s.runes[:0], 0
}

func (p *page) add(turn int, at layout.Box, text string) {
	p.Words[turn] = append(p.Words[turn], layout.Word{Box: at, Text: text})
	p.letters += len(text)
}

// isPresentationForm holds for ligatures, shaped Arabic letters and the radicals that fonts give for ideographs.
func isPresentationForm(r rune) bool {
	return r >= 0xFB00 && r <= 0xFDFF || r >= 0xFE70 && r <= 0xFEFC || r >= 0x2F00 && r <= 0x2FDF
}
