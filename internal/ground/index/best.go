package index

import (
	"math"
	"slices"
)

type scored struct {
	chunk int64
	score float64
}

// before orders by score, and equals by id.
func (s scored) before(other scored) bool {
	return s.score > other.score || s.score == other.score && s.chunk < other.chunk
}

// best keeps the n highest scores that it is offered.
type best struct {
	n int
	// kept becomes a heap, with the worst first, when it is full.
	kept []scored
	// floor is a score below which an offer is in vain.
	floor float64
}

func newBest(n int) *best { return &best{n: n, floor: math.Inf(-1)} }

func (b *best) offer(chunk int64, score float64) {
	switch s := (scored{chunk, score}); {
	case len(b.kept) < b.n:
		if b.kept = append(b.kept, s); len(b.kept) < b.n {
			return
		}
		for i := b.n / 2; i >= 0; i-- {
			b.sink(i)
		}
	case s.before(b.kept[0]):
		b.kept[0] = s
		b.sink(0)
	}
	b.floor = b.kept[0].score
}

func (b *best) sink(i int) {
	for child := 2*i + 1; child < b.n; i, child = child, 2*child+1 {
		if child+1 < b.n && b.kept[child].before(b.kept[child+1]) {
			child++
		}
		if !b.kept[i].before(b.kept[child]) {
			return
		}
		b.kept[i], b.kept[child] = b.kept[child], b.kept[i]
	}
}

// ranked returns what is kept, highest first.
func (b *best) ranked() []scored {
	ranked := slices.Clone(b.kept)
	slices.SortFunc(ranked, func(x, y scored) int {
		if x.before(y) {
			return -1
		}
		return 1
	})
	return ranked
}

func chunksOf(ranked []scored) []int64 {
	chunks := make([]int64, len(ranked))
	for i, r := range ranked {
		chunks[i] = r.chunk
	}
	return chunks
}
