package index

import (
	"cmp"
	"math"
	"slices"
)

type scored struct {
	chunk int64
	score float64
}

// best keeps the n highest scores that it is offered. Of equals, it keeps the lower ids.
type best struct {
	n    int
	kept []scored
	// floor is a score below which an offer is in vain.
	floor float64
}

func newBest(n int) *best { return &best{n: n, floor: math.Inf(-1)} }

func (b *best) offer(chunk int64, score float64) {
	if score < b.floor || score == b.floor && chunk > b.kept[b.n-1].chunk {
		return
	}
	if b.kept = append(b.kept, scored{chunk, score}); len(b.kept) == 2*b.n {
		b.floor = b.ranked()[b.n-1].score
	}
}

// ranked returns what is kept, highest first.
func (b *best) ranked() []scored {
	slices.SortFunc(b.kept, func(x, y scored) int {
		if x.score != y.score {
			return cmp.Compare(y.score, x.score)
		}
		return cmp.Compare(x.chunk, y.chunk)
	})
	b.kept = b.kept[:min(len(b.kept), b.n)]
	return b.kept
}

func chunksOf(ranked []scored) []int64 {
	chunks := make([]int64, len(ranked))
	for i, r := range ranked {
		chunks[i] = r.chunk
	}
	return chunks
}
