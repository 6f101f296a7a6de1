package model

import (
	"slices"
	"testing"
)

func TestFlusherFindsAMarkThatIsSplitBetweenPieces(t *testing.T) {
	var sent []string
	f := &flusher{on: []string{". ", "。"}, send: func(text string) { sent = append(sent, text) }}
	for _, piece := range []string{"3.", "5 kg.", " Yes. No. ", "好", "。!"} {
		f.add(piece)
	}
	f.flush()
	if want := []string{"3.5 kg. Yes. No. ", "好。", "!"}; !slices.Equal(sent, want) {
		t.Errorf("sent %q, want %q", sent, want)
	}
}
