package index

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

const (
	// BM25's usual constants.
	saturation = 1.2
	lengthBias = 0.75

	// maxQueryTerms bounds the work for a query that is a whole document. Codes go first.
	maxQueryTerms = 256
	// codeLead is more than any BM25 score, so that a chunk with a code is a candidate before all without.
	codeLead = 1e6
)

// keywords has where the terms of a query occur in a base.
type keywords struct {
	view   *view
	boosts Boosts
	terms  []*occurrences
}

type occurrences struct {
	*term
	chunks  int
	byBlock map[int64]entries
}

// match is how well a chunk matches the keywords.
type match struct {
	bm25  float64
	codes int
}

// lookUp reads the lists of the query's terms. It counts them in the whole base, but keeps only the chosen blocks'.
func (s store) lookUp(v *view, chosen selection, q *Query) (*keywords, error) {
	k := &keywords{view: v, boosts: cmp.Or(q.Boosts, DefaultBoosts())}
	var codes, words []*term
	analyser{}.terms(q.Text, func(t *term) {
		if t.isCode() {
			codes = append(codes, t)
		} else {
			words = append(words, t)
		}
	})
	byKey := map[string]*occurrences{}
	var lists []int64
	for _, t := range append(codes, words...) {
		if byKey[t.key] == nil && len(byKey) < maxQueryTerms {
			byKey[t.key] = &occurrences{term: t, byBlock: map[int64]entries{}}
			k.terms, lists = append(k.terms, byKey[t.key]), append(lists, t.list)
		}
	}
	if len(lists) == 0 {
		return k, nil
	}
	return k, s.eachList(slices.Sorted(maps.Keys(v.blocks)), lists, func(block, _ int64, data list) {
		for key, es := range data.all() {
			if o := byKey[string(key)]; o != nil {
				if o.chunks += es.len(); chosen[block] != nil {
					o.byBlock[block] = slices.Clone(es)
				}
			}
		}
	})
}

// rank returns the n chosen chunks that match best, and the matches of those and of the others that are asked for.
func (k *keywords) rank(chosen selection, n int, others []int64) ([]int64, map[int64]match) {
	asked := map[int64][]int64{}
	for _, chunk := range others {
		block, _ := locate(chunk)
		asked[block] = append(asked[block], chunk)
	}
	matches := map[int64]match{}
	note := func(chunk int64, score float64) {
		matches[chunk] = match{math.Mod(score, codeLead), int(score / codeLead)}
	}
	top := newBest(n)
	scores := new([blockSize]float64)
	for _, block := range chosen.blocks() {
		k.score(block, chosen[block], scores)
		for slot, score := range scores {
			if score > 0 && score >= top.floor {
				top.offer(chunkID(block, slot), score)
			}
		}
		for _, chunk := range asked[block] {
			_, slot := locate(chunk)
			note(chunk, scores[slot])
		}
	}
	ranked := top.ranked()
	for _, r := range ranked {
		note(r.chunk, r.score)
	}
	return chunksOf(ranked), matches
}

// score sets the scores of a block's chosen slots, by BM25 with the boosts applied to the counts.
func (k *keywords) score(block int64, chosen *slots, scores *[blockSize]float64) {
	clear(scores[:])
	lengths := k.view.blocks[block].lengths
	perTerm := saturation * lengthBias * float64(k.view.chunks) / float64(max(k.view.terms, 1))
	for _, o := range k.terms {
		rarity := math.Log(1 + (float64(k.view.chunks-o.chunks)+0.5)/(float64(o.chunks)+0.5))
		var lead float64
		if o.isCode() {
			lead = codeLead
		}
		for e := range o.byBlock[block].all() {
			if !chosen.has(e.slot()) {
				continue
			}
			count := k.boosts.Title*float64(e.count(inTitle)) + k.boosts.Heading*float64(e.count(inHeading)) +
				k.boosts.Text*float64(e.count(inText))
			if count > 0 {
				scores[e.slot()] += lead + rarity*count/(count+saturation*(1-lengthBias)+perTerm*float64(lengths[e.slot()]))
			}
		}
	}
}
