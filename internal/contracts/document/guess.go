package document

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	icu "github.com/gogs/chardet"
	mozilla "github.com/wlynxg/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

const (
	maxSample = 32 << 10
	// western is the head start of Windows-1252, by far the commonest, out of ICU's 100 points.
	western = 10
)

// guess returns the likeliest encoding of text that is not Unicode. Mozilla's detector is right about even a
// few words of Cyrillic or Korean, but only ICU's knows Central Europe, Arabic and Windows' Japanese.
func guess(data []byte) encoding.Encoding {
	var sample []byte
	for line := range bytes.Lines(data) {
		if slices.ContainsFunc(line, func(b byte) bool { return b >= utf8.RuneSelf }) {
			if sample = append(sample, line...); len(sample) > maxSample {
				sample = sample[:maxSample]
				break
			}
		}
	}
	first := mozilla.Detect(sample)
	if found := fitting(first.Charset, sample); found != nil && first.Confidence > 0.8 {
		return found
	}
	results, _ := icu.NewTextDetector().DetectAll(sample)
	// Ties come in any order. This one puts Shift_JIS before GB18030, which fits nearly any bytes.
	slices.SortFunc(results, func(a, b icu.Result) int { return strings.Compare(b.Charset, a.Charset) })
	best, most := encoding.Encoding(charmap.Windows1252), 0
	if fitting("windows-1252", sample) != nil {
		most = western
	}
	for _, result := range results {
		found := fitting(result.Charset, sample)
		if found == charmap.Windows1252 {
			result.Confidence += western
		}
		if found != nil && result.Confidence > most {
			best, most = found, result.Confidence
		}
	}
	return best
}

// fitting returns the named encoding, or nil if it makes nonsense of the sample.
func fitting(charset string, sample []byte) encoding.Encoding {
	found, err := htmlindex.Get(charset)
	if err != nil {
		return nil
	}
	text := convert(sample, found)
	if len(sample) == maxSample { // it may have been cut within a character
		text = strings.TrimSuffix(text, "\uFFFD")
	}
	accented := 0 // beyond the plain letters, which outnumber them in any language
	for _, r := range text {
		switch {
		case r == utf8.RuneError || r >= 0x80 && r < 0xa0:
			return nil
		case !unicode.Is(unicode.Latin, r):
		case r < utf8.RuneSelf:
			accented--
		default:
			accented++
		}
	}
	if accented > 2 {
		return nil
	}
	return found
}
