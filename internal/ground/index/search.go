package index

import (
	"context"
	"math"
	"slices"

	"beadle/internal/ground/fault"
)

// leastDepth is how many candidates each side gives. It is fixed so that asking for more hits only adds to the end.
const leastDepth = 100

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
		hits, err = s.hits(v, e.fuse(&q), e.cosines)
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

func (s store) hits(v *view, ranked []scored, cosines map[int64]float64) ([]Hit, error) {
	if len(ranked) == 0 {
		return nil, nil
	}
	var (
		chunk    int64
		digest   string
		digests  []string
		h        Hit
		metadata []byte
	)
	hits := make([]Hit, len(ranked))
	places := make(map[int64]int, len(ranked))
	for i, r := range ranked {
		places[r.chunk] = i
	}
	// A join would leave Postgres free to read every document of a base that its statistics take for small.
	byDocument := map[string][]*Hit{}
	err := s.each("SELECT id, digest, position, page, heading, text FROM index_chunks WHERE id "+s.among(1),
		[]any{s.set(chunksOf(ranked))}, []any{&chunk, &digest, &h.Position, &h.Page, &h.Heading, &h.Text}, func() {
			i := places[chunk]
			h.Score, h.Similarity = ranked[i].score, cosines[chunk]
			hits[i], byDocument[digest], digests = h, append(byDocument[digest], &hits[i]), append(digests, digest)
		})
	if err != nil {
		return nil, err
	}
	return hits, s.each("SELECT digest, key, name, title, metadata FROM index_documents WHERE base = $1 AND digest "+s.among(2),
		[]any{v.base, s.set(digests)}, []any{&digest, &h.Key, &h.Name, &h.Title, &metadata}, func() {
			for _, hit := range byDocument[digest] {
				hit.Key, hit.Name, hit.Title, hit.Metadata = h.Key, h.Name, h.Title, append([]byte(nil), metadata...)
			}
		})
}
