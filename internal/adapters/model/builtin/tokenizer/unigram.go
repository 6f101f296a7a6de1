package tokenizer

import (
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// unknownPenalty is how much less likely than the rarest piece SentencePiece takes an unknown character to be.
const unknownPenalty = 10

// likeliest cuts a word into the pieces whose scores have the greatest sum.
type likeliest struct {
	*trie
	scores       []float64
	unknown      int32
	unknownScore float64
}

func unigram(config map[string]gjson.Result) (pieces []piece, cut func([]int32, string) []int32, err error) {
	var scores []float64
	for _, entry := range config["vocab"].ForEach {
		pieces, scores = append(pieces, piece{entry.Get("0").Str, int32(len(pieces))}), append(scores, entry.Get("1").Num)
	}
	unknown := config["unk_id"]
	if unknown.Type != gjson.Number || unknown.Uint() >= uint64(len(pieces)) || config["byte_fallback"].Bool() {
		return nil, nil, errors.New("its vocabulary does not use one token for unknown characters")
	}
	return pieces, (&likeliest{newTrie(pieces), scores, int32(unknown.Int()), slices.Min(scores) - unknownPenalty}).cut, nil
}

// An ending is the last piece of the best way to reach a place in a word.
type ending struct {
	score       float64
	token, size int32
}

func (l *likeliest) cut(tokens []int32, word string) []int32 {
	best := append(make([]ending, 0, 64), make([]ending, len(word)+1)...) // most words then need no heap
	offer := func(from, to int, token int32, score float64) {
		if score += best[from].score; best[to].size == 0 || score > best[to].score {
			best[to] = ending{score, token, int32(to - from)}
		}
	}
	for from, r := range word {
		next, known := from+utf8.RuneLen(r), false
		for to, node := from+1, int32(root); to <= len(word); to++ {
			if node = l.child(node, word[to-1]); node == none {
				break
			}
			if token := l.token[node]; token != none {
				offer(from, to, token, l.scores[token])
				known = known || to == next
			}
		}
		if !known {
			offer(from, next, l.unknown, l.unknownScore)
		}
	}
	before := len(tokens)
	for at := len(word); at > 0; at -= int(best[at].size) {
		// A run of unknown characters is one token.
		if token := best[at].token; token != l.unknown || at == len(word) || tokens[len(tokens)-1] != token {
			tokens = append(tokens, token)
		}
	}
	slices.Reverse(tokens[before:])
	return tokens
}
