package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// A splitter passes on each word of a text. No token spans two words.
type splitter func(text string, word func(string))

func splitterOf(config gjson.Result) (splitter, error) {
	switch config.Get("type").Str {
	case "BertPreTokenizer":
		return atPunctuation, nil
	case "WhitespaceSplit":
		return atSpaces, nil
	case "Metaspace":
		mark := config.Get("replacement").Str
		always := config.Get("add_prefix_space").Bool() || config.Get("prepend_scheme").Str == "always"
		if mark != "" && always && config.Get("split").Type != gjson.False {
			return marking(mark), nil
		}
	case "Sequence":
		all := splitter(func(text string, word func(string)) { word(text) })
		for _, part := range config.Get("pretokenizers").Array() {
			inner, err := splitterOf(part)
			if err != nil {
				return nil, err
			}
			outer := all
			all = func(text string, word func(string)) { outer(text, func(part string) { inner(part, word) }) }
		}
		return all, nil
	}
	return nil, unknown("pre-tokenizer", config)
}

func atSpaces(text string, word func(string)) {
	for field := range strings.FieldsSeq(text) {
		word(field)
	}
}

// atPunctuation splits at spaces, and makes each mark a word.
func atPunctuation(text string, word func(string)) {
	atSpaces(text, func(field string) {
		from := 0
		for i, r := range field {
			if !isPunctuation(r) {
				continue
			}
			if from < i {
				word(field[from:i])
			}
			from = i + utf8.RuneLen(r)
			word(field[i:from])
		}
		if from < len(field) {
			word(field[from:])
		}
	})
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// marking begins each word with SentencePiece's mark for a space.
func marking(mark string) splitter {
	return func(text string, word func(string)) {
		if text == "" {
			return
		}
		for part := range strings.SplitSeq(strings.TrimPrefix(strings.ReplaceAll(text, " ", mark), mark), mark) {
			word(mark + part)
		}
	}
}
