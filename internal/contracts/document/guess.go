package document

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	icu "github.com/gogs/chardet"
	mozilla "github.com/wlynxg/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

const maxSample = 32 << 10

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
	best, most := encoding.Encoding(charmap.Windows1252), 0
	if found := fitting(first.Charset, sample); found != nil && first.Confidence > 0.8 {
		return found
	}
	results, _ := icu.NewTextDetector().DetectAll(sample)
	for _, result := range results {
		found := fitting(result.Charset, sample)
		if found == charmap.Windows1252 { // by far the commonest, so a close call goes to it
			result.Confidence += 10
		}
		if found != nil && result.Confidence > most {
			best, most = found, result.Confidence
		}
	}
	return best
}

// fitting returns the named encoding, or nil if it has no character for some of the sample.
func fitting(charset string, sample []byte) encoding.Encoding {
	found, err := htmlindex.Get(charset)
	if err != nil {
		return nil
	}
	text := convert(sample, found)
	if len(sample) == maxSample { // it may have been cut within a character
		text = strings.TrimSuffix(text, "\uFFFD")
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || r >= 0x80 && r < 0xa0 }) {
		return nil
	}
	return found
}
