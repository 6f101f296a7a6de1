package index

import (
	"database/sql"
	"encoding/binary"
	"math"
	"slices"
)

const (
	// leastShortlist is how many vectors a search may read, when the sketches tell them apart poorly.
	leastShortlist = 1000
	// doubt is by how many of its usual errors an estimate may fall short, and the vector still be read.
	doubt = 2.5
)

// nearest returns the n chosen chunks of the query's space with the highest cosines.
//
// It reads the vectors with the best estimates, and learns from them how far off the estimates are. Then it reads
// those of the rest that could still be among the query's TopK.
func (s store) nearest(v *view, chosen selection, q *Query, n int) ([]scored, error) {
	estimates := newBest(max(leastShortlist, 4*n))
	for _, id := range chosen.blocks() {
		if k := v.blocks[id].sketchesOf(q.Space, len(q.Vector)); k != nil {
			k.scan(q.Vector, id, chosen[id], estimates)
		}
	}
	shortlist := estimates.ranked()
	first := min(2*n, len(shortlist))
	top, exact := newBest(n), make(map[int64]float64, first)
	err := s.cosines(chunksOf(shortlist[:first]), q.Vector, func(chunk int64, cosine float64) {
		exact[chunk] = cosine
		top.offer(chunk, cosine)
	})
	if err != nil || first == len(shortlist) {
		return top.ranked(), err
	}
	var squares float64
	for _, estimate := range shortlist[:first] {
		off := estimate.score - exact[estimate.chunk]
		squares += off * off
	}
	least := top.ranked()[min(q.TopK, n)-1].score - doubt*math.Sqrt(squares/float64(first))
	doubtful := slices.DeleteFunc(shortlist[first:], func(estimate scored) bool { return estimate.score < least })
	err = s.cosines(chunksOf(doubtful), q.Vector, top.offer)
	return top.ranked(), err
}

// comparable returns those of the chunks that have a vector in the query's space.
func (v *view) comparable(chunks []int64, q *Query) []int64 {
	inSpace := selection{}
	return slices.DeleteFunc(chunks, func(chunk int64) bool {
		block, slot := locate(chunk)
		if inSpace[block] == nil {
			inSpace[block] = new(slots)
			if k := v.blocks[block].sketchesOf(q.Space, len(q.Vector)); k != nil {
				*inSpace[block] = k.slots()
			}
		}
		return !inSpace[block].has(slot)
	})
}

// cosines compares query with the stored vectors of chunks, which must be in its space.
func (s store) cosines(chunks []int64, query []float32, visit func(chunk int64, cosine float64)) error {
	if s.cosine == "" || len(chunks) == 0 {
		return s.eachVector(chunks, func(chunk int64, vector []float32) { visit(chunk, float64(dot(query, vector))) })
	}
	var found scored
	return s.each("SELECT id, "+s.cosine+" FROM index_vectors WHERE id "+s.among(1), []any{s.set(chunks), s.vector(query)},
		[]any{&found.chunk, &found.score}, func() { visit(found.chunk, found.score) })
}

// eachVector visits the stored vectors of chunks. Each is valid only during its visit.
func (s store) eachVector(chunks []int64, visit func(chunk int64, vector []float32)) error {
	if len(chunks) == 0 {
		return nil
	}
	var (
		chunk  int64
		data   sql.RawBytes
		vector []float32
	)
	return s.each("SELECT id, "+s.vectorOut+" FROM index_vectors WHERE id "+s.among(1), []any{s.set(chunks)},
		[]any{&chunk, &data}, func() {
			vector = vector[:0]
			for i := 0; i < len(data); i += 4 {
				vector = append(vector, math.Float32frombits(binary.BigEndian.Uint32(data[i:])))
			}
			visit(chunk, vector)
		})
}
