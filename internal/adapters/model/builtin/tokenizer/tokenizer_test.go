package tokenizer

import (
	"slices"
	"testing"
)

// This is the layout of XLM-RoBERTa's files, which the chosen models do not cover.
const marked = `{
	"added_tokens": [{"id": 7, "content": "<mask>", "lstrip": true}],
	"normalizer": {"type": "Sequence", "normalizers": [
		{"type": "Strip", "strip_right": true}, {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}]},
	"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
	"post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["</s>", 1]},
	"model": {"unk_id": 2, "vocab": [["<s>", 0], ["</s>", 0], ["<unk>", 0], ["▁", -3], ["▁a", -1], ["▁ab", -9], ["b", -1]]}
}`

func TestMarkedSpaces(t *testing.T) {
	tokenizer, err := Parse(marked)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][]int32{
		"ab": {4, 6}, " a   b ": {4, 3, 6}, "a??b ?": {4, 2, 6, 3, 2}, "a <mask>b": {4, 7, 3, 6}, "  ": {},
	} {
		if got := tokenizer.Tokens(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", text, got, want)
		}
	}
	if got, second := tokenizer.Pair([]int32{4, 4, 4, 4}, []int32{6}, 7); !slices.Equal(got, []int32{0, 4, 4, 1, 1, 6, 1}) || second != 5 {
		t.Errorf("the pair is %v, with its second at %d", got, second)
	}
}
