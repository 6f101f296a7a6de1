package index

import (
	"database/sql"
	"encoding/binary"
	"math"
	"slices"
)

// shortlisted is how many vectors are read and compared exactly for each that is wanted.
const shortlisted = 4

// nearest returns the n chosen chunks of the query's space with the highest cosines.
func (s store) nearest(v *view, chosen selection, q *Query, n int) ([]scored, error) {
	shortlist := newBest(n * shortlisted)
	for _, id := range chosen.blocks() {
		if k := v.blocks[id].sketchesOf(q.Space, len(q.Vector)); k != nil {
			k.scan(q.Vector, id, chosen[id], shortlist)
		}
	}
	top := newBest(n)
	err := s.cosines(chunksOf(shortlist.ranked()), q.Vector, top.offer)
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
