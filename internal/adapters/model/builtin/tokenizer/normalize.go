package tokenizer

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"
)

func normalizersOf(config gjson.Result) (all []func(string) string, err error) {
	var one func(string) string
	switch config.Get("type").Str {
	case "":
		return nil, nil
	case "Sequence":
		for _, part := range config.Get("normalizers").Array() {
			more, err := normalizersOf(part)
			if err != nil {
				return nil, err
			}
			all = append(all, more...)
		}
		return all, nil
	case "BertNormalizer":
		lower, strip := config.Get("lowercase").Bool(), config.Get("strip_accents")
		one = bertRules{
			clean: config.Get("clean_text").Bool(), spaceHan: config.Get("handle_chinese_chars").Bool(),
			strip: strip.Bool() || lower && !strip.IsBool(), lower: lower,
		}.apply
	case "Precompiled":
		one, err = charMapOf(config.Get("precompiled_charsmap").Str)
	case "Replace":
		var pattern *regexp.Regexp
		pattern, err = regexp.Compile(config.Get("pattern.Regex").Str + regexp.QuoteMeta(config.Get("pattern.String").Str))
		with := config.Get("content").Str
		one = func(text string) string { return pattern.ReplaceAllLiteralString(text, with) }
	case "Strip":
		if config.Get("strip_left").Bool() {
			all = append(all, func(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) })
		}
		if config.Get("strip_right").Bool() {
			all = append(all, func(text string) string { return strings.TrimRightFunc(text, unicode.IsSpace) })
		}
		return all, nil
	default:
		err = unknown("normalizer", config)
	}
	return append(all, one), err
}

// han is what BERT takes for Chinese characters, each of which is a word.
var han = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

type bertRules struct{ clean, spaceHan, strip, lower bool }

func (b bertRules) apply(text string) string {
	out := make([]byte, 0, len(text))
	for _, r := range text {
		switch {
		case ' ' <= r && r <= '~':
			out = b.appendCased(out, r)
		case b.clean && isNoise(r):
		case b.clean && unicode.IsSpace(r):
			out = append(out, ' ')
		case b.spaceHan && unicode.Is(han, r):
			out = append(b.appendBare(append(out, ' '), r), ' ')
		default:
			out = b.appendBare(out, r)
		}
	}
	return string(out)
}

func isNoise(r rune) bool {
	return r == utf8.RuneError || r != '\t' && r != '\n' && r != '\r' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

func (b bertRules) appendBare(out []byte, r rune) []byte {
	if !b.strip {
		return b.appendCased(out, r)
	}
	for _, part := range norm.NFD.String(string(r)) {
		if !unicode.Is(unicode.Mn, part) {
			out = b.appendCased(out, part)
		}
	}
	return out
}

func (b bertRules) appendCased(out []byte, r rune) []byte {
	switch {
	case !b.lower:
		return utf8.AppendRune(out, r)
	case r == 'İ': // the only letter whose lower case is two
		return append(out, "i\u0307"...)
	}
	return utf8.AppendRune(out, unicode.ToLower(r))
}
