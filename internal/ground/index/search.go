package index

import (
	"context"
	"database/sql"
	"math"
	"slices"

	"beadle/internal/ground/fault"
)

// Each side gives at least so many candidates. Fusion needs the more, since a hit may be middling on both sides.
const (
	leastDepth      = 30
	leastFusedDepth = 100
)

// Search returns the best TopK chunks of the documents that pass the filter, best first.
func (x *Index) Search(ctx context.Context, base Base, q Query) (hits []Hit, err error) {
	if err := q.check(); err != nil {
		return nil, err
	}
	rules, err := q.Filter.rules()
	if err != nil {
		return nil, err
	}
	err = x.read(ctx, base, func(s store, v *view) error {
		chosen, err := s.choose(v, q.Filter.Readers, rules)
		if err != nil || len(chosen) == 0 {
			return err
		}
		e, err := s.gather(v, chosen, &q)
		if err != nil {
			return err
		}
		hits, err = s.hits(e.fuse(&q), e.cosines)
		return err
	})
	return hits, err
}

func (q *Query) check() error {
	if q.TopK < 1 {
		return fault.New(fault.Invalid, "a search must ask for at least one hit")
	}
	for _, weight := range []float64{q.VectorWeight, q.KeywordWeight, q.Boosts.Title, q.Boosts.Heading, q.Boosts.Text} {
		if weight < 0 || math.IsNaN(weight) || math.IsInf(weight, 0) {
			return fault.New(fault.Invalid, "weights and boosts must be numbers of zero or more, not %v", weight)
		}
	}
	return checkVector(q.Vector)
}

// gather has each side find its candidates, and score the other's.
func (s store) gather(v *view, chosen selection, q *Query) (*evidence, error) {
	e := &evidence{depth: max(leastDepth, min(q.TopK, v.chunks)), cosines: map[int64]float64{}}
	if q.KeywordWeight > 0 {
		e.depth = max(e.depth, leastFusedDepth)
	}
	note := func(chunk int64, cosine float64) { e.cosines[chunk] = cosine }
	if q.VectorWeight > 0 && len(q.Vector) > 0 {
		near, err := s.nearest(v, chosen, q, e.depth)
		if err != nil {
			return nil, err
		}
		e.near = chunksOf(near)
		for _, r := range near {
			note(r.chunk, r.score)
		}
	}
	if q.KeywordWeight == 0 {
		return e, nil
	}
	k, err := s.lookUp(v, chosen, q)
	if err != nil {
		return nil, err
	}
	e.matching, e.matches = k.rank(chosen, e.depth, e.near)
	uncompared := slices.DeleteFunc(slices.Clone(e.matching), func(chunk int64) bool {
		_, known := e.cosines[chunk]
		return known
	})
	return e, s.cosines(v.comparable(uncompared, q), q.Vector, note)
}

func (s store) hits(ranked []scored, cosines map[int64]float64) ([]Hit, error) {
	if len(ranked) == 0 {
		return nil, nil
	}
	places := make(map[int64]int, len(ranked))
	for i, r := range ranked {
		places[r.chunk] = i
	}
	var (
		hits     = make([]Hit, len(ranked))
		chunk    int64
		h        Hit
		metadata sql.RawBytes
	)
	// Subqueries, unlike a join, leave Postgres no plan that reads every document.
	of := func(column string) string {
		return ", (SELECT " + column + " FROM index_documents WHERE id = document)"
	}
	err := s.each("SELECT id, position, page, heading, text"+of("key")+of("name")+of("title")+of("metadata")+
		" FROM index_chunks WHERE id "+s.among(1), []any{s.set(chunksOf(ranked))},
		[]any{&chunk, &h.Position, &h.Page, &h.Heading, &h.Text, &h.Key, &h.Name, &h.Title, &metadata}, func() {
			h.Metadata, h.Score, h.Similarity = append([]byte(nil), metadata...), ranked[places[chunk]].score, cosines[chunk]
			hits[places[chunk]] = h
		})
	if err != nil {
		return nil, err
	}
	return hits, nil
}
