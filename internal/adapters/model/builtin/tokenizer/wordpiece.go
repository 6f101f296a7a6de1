package tokenizer

import (
	"errors"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// wordPiece cuts a word into the longest pieces that match, from the left.
func wordPiece(config map[string]gjson.Result) (pieces []piece, cut func([]int32, string) []int32, err error) {
	for text, token := range config["vocab"].ForEach {
		pieces = append(pieces, piece{text.Str, int32(token.Int())})
	}
	t, longest := newTrie(pieces), int(config["max_input_chars_per_word"].Int())
	unknown, size := t.longest(root, config["unk_token"].Str)
	if size == 0 {
		return nil, nil, errors.New("its vocabulary has no token for unknown words")
	}
	within := int32(root) // below it are the pieces that do not begin a word
	for _, c := range []byte(config["continuing_subword_prefix"].Str) {
		if within = t.child(within, c); within == none {
			return nil, nil, errors.New("its vocabulary has no pieces that continue a word")
		}
	}
	return pieces, func(tokens []int32, word string) []int32 {
		if len(word) > longest && utf8.RuneCountInString(word) > longest {
			return append(tokens, unknown)
		}
		for node, before := int32(root), len(tokens); word != ""; node = within {
			token, size := t.longest(node, word)
			if size == 0 {
				return append(tokens[:before], unknown)
			}
			tokens, word = append(tokens, token), word[size:]
		}
		return tokens
	}, nil
}
