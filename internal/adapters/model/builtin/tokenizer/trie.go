package tokenizer

import (
	"bytes"
	"cmp"
	"slices"
)

// A piece is an entry of a vocabulary.
type piece struct {
	text  string
	token int32
}

const (
	root = 0
	none = -1 // in place of a node or a token
)

// A trie finds the pieces that a text starts with. Its nodes are numbered breadth first, so the children
// of node n are those from first[n] up to first[n+1].
type trie struct {
	label        []byte
	first, token []int32
}

// newTrie sorts pieces.
func newTrie(pieces []piece) *trie {
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Or(cmp.Compare(a.text, b.text), cmp.Compare(a.token, b.token)) })
	t := &trie{label: []byte{0}}
	for depth, level := 0, [][]piece{pieces}; len(level) > 0; depth++ {
		var next [][]piece
		for _, below := range level {
			token := int32(none)
			for len(below) > 0 && len(below[0].text) == depth {
				token, below = below[0].token, below[1:]
			}
			t.first, t.token = append(t.first, int32(len(t.label))), append(t.token, token)
			for len(below) > 0 {
				c, n := below[0].text[depth], 1
				for n < len(below) && below[n].text[depth] == c {
					n++
				}
				t.label, next, below = append(t.label, c), append(next, below[:n]), below[n:]
			}
		}
		level = next
	}
	t.first = append(t.first, int32(len(t.label)))
	return t
}

func (t *trie) child(node int32, c byte) int32 {
	if i := bytes.IndexByte(t.label[t.first[node]:t.first[node+1]], c); i >= 0 {
		return t.first[node] + int32(i)
	}
	return none
}

// longest returns the longest piece below node that text starts with. Its size is 0 if there is none.
func (t *trie) longest(node int32, text string) (token int32, size int) {
	for i := range len(text) {
		if node = t.child(node, text[i]); node == none {
			break
		}
		if t.token[node] != none {
			token, size = t.token[node], i+1
		}
	}
	return token, size
}
