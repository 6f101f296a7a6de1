// Package tokenizer reads Hugging Face's tokenizer.json, for WordPiece and Unigram vocabularies. All its work
// is linear in the length of a text.
package tokenizer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// Tokenizer turns text into a model's tokens. Any number of goroutines may use it.
type Tokenizer struct {
	// Size is more than any token.
	Size int

	literals    *trie // such as [SEP], which are found before anything else is done
	trims       map[int32]trim
	normalizers []func(string) string
	split       splitter
	cut         func(tokens []int32, word string) []int32
	frame
}

// trim says on which sides a literal swallows spaces.
type trim struct{ left, right bool }

// Parse reads the content of a tokenizer.json.
func Parse(file string) (_ *Tokenizer, err error) {
	if !gjson.Valid(file) {
		return nil, errors.New("its tokenizer.json is not JSON")
	}
	root, t := gjson.Parse(file).Map(), &Tokenizer{trims: map[int32]trim{}}
	var literals, vocabulary []piece
	for _, added := range root["added_tokens"].Array() {
		p := piece{added.Get("content").Str, int32(added.Get("id").Int())}
		literals, t.trims[p.token] = append(literals, p), trim{added.Get("lstrip").Bool(), added.Get("rstrip").Bool()}
	}
	t.literals = newTrie(literals)
	// Older files do not name the type.
	switch model := root["model"].Map(); {
	case model["max_input_chars_per_word"].Exists():
		vocabulary, t.cut, err = wordPiece(model)
	case model["vocab"].IsArray():
		vocabulary, t.cut, err = unigram(model)
	default:
		err = unknown("vocabulary", root["model"])
	}
	if err != nil {
		return nil, err
	}
	if t.normalizers, err = normalizersOf(root["normalizer"]); err != nil {
		return nil, err
	}
	if t.split, err = splitterOf(root["pre_tokenizer"]); err != nil {
		return nil, err
	}
	if t.frame, err = frameOf(root["post_processor"]); err != nil {
		return nil, err
	}
	all := slices.Concat(t.open, t.between, t.end)
	for _, p := range append(vocabulary, literals...) {
		all = append(all, p.token)
	}
	if slices.Min(all) < 0 {
		return nil, errors.New("its tokenizer has a negative token")
	}
	t.Size = int(slices.Max(all)) + 1
	return t, nil
}

func unknown(part string, config gjson.Result) error {
	return fmt.Errorf("its tokenizer has a %s of the type %q, which cannot be run", part, config.Get("type").Str)
}

// Tokens returns the tokens of a text, with no frame around them.
func (t *Tokenizer) Tokens(text string) []int32 {
	text = strings.ToValidUTF8(text, "\uFFFD")
	tokens, from := make([]int32, 0, len(text)/4), 0
	for i := 0; i < len(text); {
		token, size := t.literals.longest(root, text[i:])
		if size == 0 {
			i++
			continue
		}
		before := text[from:i]
		if t.trims[token].left {
			before = strings.TrimRightFunc(before, unicode.IsSpace)
		}
		tokens = append(t.plain(tokens, before), token)
		if i += size; t.trims[token].right {
			i = len(text) - len(strings.TrimLeftFunc(text[i:], unicode.IsSpace))
		}
		from = i
	}
	return t.plain(tokens, text[from:])
}

// plain appends the tokens of a text that holds no literal.
func (t *Tokenizer) plain(tokens []int32, text string) []int32 {
	for _, normalize := range t.normalizers {
		text = normalize(text)
	}
	t.split(text, func(word string) { tokens = t.cut(tokens, word) })
	return tokens
}
