package pdf

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/document/layout"
)

// maxCharacters is for one page, and is several times what the smallest print could fill.
const maxCharacters = 500_000

// glyph is one shape, and the characters that it stands for.
type glyph struct {
	layout.Box // upright
	runes      []rune
}

// speller gathers a page's characters into words.
type speller struct {
	*file
	text references.FPDF_TEXTPAGE
	page *page

	mixed bool // the page has text from right to left

	glyphs   []glyph
	spaced   bool // a space came before them
	baseline float64
	last     layout.Box // of the latest character, as drawn
	size     float64
	turn     int
}

func (f *file) readWords(ref requests.Page, p *page) {
	s := speller{file: f, page: p, text: must(f.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: ref})).TextPage}
	count := must(f.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: s.text})).Count
	if count > maxCharacters {
		panic(document.TooMany(maxCharacters, "characters on a page"))
	}
	runes := s.characters(max(count, 0))
	s.mixed = slices.ContainsFunc(runes, layout.FromRight)
	for i, r := range runes {
		switch {
		case unicode.IsSpace(r):
			s.end()
			s.spaced = r == ' ' && !s.mixed
		case r == '\x02' || r == '\u00ad' || r == '\ufffe': // a hyphen at the end of a line
			s.add(i, '-')
		case r == '\uf0b7' || r == '\uf0a7': // Word's bullets, in the Symbol fonts
			s.add(i, '•')
		case r < ' ' || r == unicode.ReplacementChar || unicode.Is(unicode.Co, r),
			r > unicode.MaxASCII && must(f.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: s.text, Index: i})).HasUnicodeMapError:
			p.unmapped++
		case !s.mixed && len(s.glyphs) > 0 && i+1 < count && isAlphabetic(runes[i-1]) && isAlphabetic(r) && isAlphabetic(runes[i+1]):
			// Calls are what a page costs, and a word's ends are enough to place it.
			last := &s.glyphs[len(s.glyphs)-1]
			last.runes = append(last.runes, r)
		default:
			s.add(i, r)
		}
	}
	s.end()
	must(f.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: s.text}))
}

// characters asks for each in turn only if PDFium's text leaves some out, so that its indexes do not match.
func (s *speller) characters(count int) []rune {
	all, err := s.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: s.text, Count: count})
	if err == nil && utf8.RuneCountInString(all.Text) == count {
		return []rune(all.Text)
	}
	runes := make([]rune, count)
	for i := range runes {
		runes[i] = rune(must(s.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: s.text, Index: i})).Unicode)
	}
	return runes
}

func isAlphabetic(r rune) bool { return r > ' ' && r < 0x530 && unicode.IsPrint(r) }

func (s *speller) add(i int, r rune) {
	drawn := boxOf(must(s.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: s.text, Index: i})).Rect)
	if n := len(s.glyphs); n > 0 && drawn == s.last {
		g := &s.glyphs[n-1]
		if last := len(g.runes) - 1; utf16.IsSurrogate(g.runes[last]) {
			g.runes, r = g.runes[:last], utf16.DecodeRune(g.runes[last], r)
		}
		g.runes = append(g.runes, r)
		return
	} else if at := drawn.Turned(s.turn); n > 0 && !unicode.IsMark(r) {
		apart := at.Gap(s.glyphs[n-1].Box) > s.size*(1.5*float64(len(s.glyphs[n-1].runes))-1) && (!s.mixed || at.Gap(around(s.glyphs[max(0, n-30):])) > s.size/2)
		if apart || at.Top > s.baseline || at.Bottom < s.baseline-s.size/3 {
			s.end()
		}
	}
	// A character at the same height as the last is on its baseline, and one as tall is in its font.
	if len(s.glyphs) == 0 && (s.size == 0 || s.turn != 0 || drawn.Top != s.last.Top || drawn.Bottom != s.last.Bottom) {
		if s.size == 0 || s.turn != 0 || math.Abs(drawn.Height()-s.last.Height()) > 0.01 {
			s.readFont(i, drawn)
		}
		origin := must(s.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: s.text, Index: i}))
		s.baseline = layout.Spanning(origin.X, -origin.Y, origin.X, -origin.Y).Turned(s.turn).Top
	}
	s.glyphs, s.last = append(s.glyphs, glyph{drawn.Turned(s.turn), []rune{r}}), drawn
}

func around(glyphs []glyph) layout.Box {
	all := glyphs[0].Box
	for _, g := range glyphs {
		all = all.Union(g.Box)
	}
	return all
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

func (s *speller) end() {
	words := [][]glyph{s.glyphs}
	if s.mixed {
		words = byDirection(s.glyphs)
	}
	for _, word := range words {
		if len(word) == 0 {
			continue
		}
		var runes []rune
		for _, g := range word {
			runes = append(runes, g.runes...)
		}
		text, at := string(runes), around(word)
		if slices.ContainsFunc(runes, isPresentationForm) {
			text = norm.NFKC.String(text)
		}
		s.page.add(s.turn, layout.Word{Box: layout.Line(at.Left, at.Right, s.baseline, s.size), Text: text, Spaced: s.spaced})
		s.spaced = false
	}
	s.glyphs = s.glyphs[:0]
}

func (p *page) add(turn int, w layout.Word) {
	p.Words[turn] = append(p.Words[turn], w)
	p.letters += len(w.Text)
}

// isPresentationForm holds for ligatures, shaped Arabic letters and the radicals that fonts give for ideographs.
func isPresentationForm(r rune) bool {
	return r >= 0xFB00 && r <= 0xFDFF || r >= 0xFE70 && r <= 0xFEFC || r >= 0x2F00 && r <= 0x2FDF
}
