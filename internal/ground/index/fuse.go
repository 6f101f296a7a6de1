package index

// leastSpread keeps a few nearly equal cosines from being stretched over the whole scale.
const leastSpread = 0.1

// evidence is what the two sides found.
type evidence struct {
	// near and matching are each side's candidates, best first, and at most depth of them.
	near, matching []int64
	depth          int
	// cosines and matches cover the candidates of both sides. A chunk of another space has no cosine.
	cosines map[int64]float64
	matches map[int64]match
}

// scale maps a side's scores from its last candidate's to its best onto 0 to 1.
type scale struct{ low, high float64 }

func (s scale) of(score float64) float64 {
	if s.high <= s.low {
		return 0
	}
	return min(max((score-s.low)/(s.high-s.low), 0), 1)
}

func (e *evidence) scales() (vector, keyword scale) {
	if len(e.near) > 0 {
		vector.high = e.cosines[e.near[0]]
		vector.low = min(e.cosines[e.near[len(e.near)-1]], vector.high-leastSpread)
	}
	for _, chunk := range e.matching {
		keyword.high = max(keyword.high, e.matches[chunk].bm25)
	}
	if len(e.matching) == e.depth { // otherwise the next best is a chunk that does not match
		keyword.low = min(e.matches[e.matching[e.depth-1]].bm25, keyword.high/2)
	}
	return vector, keyword
}

// fuse ranks the candidates by a weighted mean of their scaled scores. Unlike a fusion of ranks, that keeps
// the lead of a hit that one side is sure of. Chunks with more of the query's codes come before all with fewer.
func (e *evidence) fuse(q *Query) []scored {
	vector, keyword := e.scales()
	var share float64 // the vector side's
	if len(e.matching) == 0 {
		share = 1
	} else if len(e.near) > 0 {
		share = q.VectorWeight / (q.VectorWeight + q.KeywordWeight)
	}
	tiers := 1
	candidates := map[int64]bool{}
	for _, chunk := range append(e.near, e.matching...) {
		candidates[chunk], tiers = true, max(tiers, e.matches[chunk].codes+1)
	}
	top := newBest(min(q.TopK, e.depth))
	for chunk := range candidates {
		m := e.matches[chunk]
		score := keyword.of(m.bm25) // all that there is to judge a chunk of another space by
		if cosine, ok := e.cosines[chunk]; ok {
			if q.MinSimilarity != nil && cosine < *q.MinSimilarity && m.codes == 0 {
				continue
			}
			score = share*vector.of(cosine) + (1-share)*score
		}
		// The margin parts the tiers, and keeps the last candidate above zero.
		const margin = 0.01
		top.offer(chunk, (float64(m.codes)+margin+(1-margin)*score)/float64(tiers))
	}
	return top.ranked()
}
