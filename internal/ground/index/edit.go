package index

import (
	"maps"
	"slices"
)

// worthFilling is how many slots a block must have free for a write to seek it out. Filling every small hole
// would spread one write over all the blocks of a large base.
const worthFilling = blockSize / 16

// edit is one write's change to one block.
type edit struct {
	*block
	id   int64
	gone slots
	// lists has each list that changes, with the entries that it gains.
	lists map[int64]map[string]entries
}

func newEdit(id int64) *edit {
	return &edit{block: new(block), id: id, lists: map[int64]map[string]entries{}}
}

func (e *edit) vacate(slot int, lists []int64) {
	e.gone.add(slot)
	for _, number := range lists {
		e.lists[number] = nil
	}
}

// apply stores the block with as many of the chunks as fit, and returns the rest.
func (e *edit) apply(s store, version int64, chunks []*draftChunk) (rest []*draftChunk, err error) {
	e.remove(&e.gone)
	fit := min(len(chunks), blockSize-e.used.count())
	chunks, rest = chunks[:fit], chunks[fit:]
	slot := 0
	for _, c := range chunks {
		for e.used.has(slot) {
			slot++
		}
		c.id = chunkID(e.id, slot)
		e.fill(slot, c.length, len(c.of.ACL) == 0)
		for _, t := range c.terms {
			keys := e.lists[t.list]
			if keys == nil {
				keys = map[string]entries{}
				e.lists[t.list] = keys
			}
			keys[t.key] = keys[t.key].with(t.entry | entry(slot))
		}
	}
	if err := s.insertChunks(chunks); err != nil {
		return nil, err
	}
	if err := e.sketch(s, chunks); err != nil {
		return nil, err
	}
	if err := e.saveLists(s); err != nil {
		return nil, err
	}
	return rest, s.exec(`INSERT INTO index_blocks (id, version, roomy, data) VALUES ($1, $2, $3, $4)
		ON CONFLICT (id) DO UPDATE SET version = excluded.version, roomy = excluded.roomy, data = excluded.data`,
		e.id, version, blockSize-e.used.count() >= worthFilling, e.encode())
}

func (s store) insertChunks(chunks []*draftChunk) error {
	var texts, vectors [][]any
	for _, c := range chunks {
		texts = append(texts, []any{c.id, c.of.id, c.position, c.Page, c.lists, blob(c.Heading), blob(c.Text)})
		if len(c.Vector) > 0 {
			vectors = append(vectors, []any{c.id, s.vector(c.Vector)})
		}
	}
	err := s.insert("INSERT INTO index_chunks (id, document, position, page, lists, heading, text) VALUES %s", columns(7), texts)
	if err != nil {
		return err
	}
	return s.insert("INSERT INTO index_vectors (id, vector) VALUES %s", "$%d,"+s.vectorIn, vectors)
}

// sketch adds the chunks' vectors to their spaces. A space is centred again whenever it has gained as many
// vectors as it had the last time, which costs each vector a constant share.
func (e *edit) sketch(s store, chunks []*draftChunk) error {
	added := map[*sketches]map[int][]float32{}
	for _, c := range chunks {
		if len(c.Vector) == 0 {
			continue
		}
		k := e.sketchesOf(c.of.Space, len(c.Vector))
		if k == nil {
			k = &sketches{space: c.of.Space, centre: make([]float32, len(c.Vector))}
			e.spaces = append(e.spaces, k)
		}
		if added[k] == nil {
			added[k] = map[int][]float32{}
		}
		_, slot := locate(c.id)
		added[k][slot] = c.Vector
	}
	for k, vectors := range added {
		if k.credit -= int32(len(vectors)); k.credit > 0 {
			for slot, vector := range vectors {
				k.add(slot, vector)
			}
			continue
		}
		var others []int64
		for slot := range new(k.slots()).all() {
			others = append(others, chunkID(e.id, slot))
		}
		err := s.eachVector(others, func(chunk int64, vector []float32) {
			_, slot := locate(chunk)
			vectors[slot] = slices.Clone(vector)
		})
		if err != nil {
			return err
		}
		k.rebuild(vectors)
	}
	return nil
}

func (e *edit) saveLists(s store) error {
	numbers := slices.Sorted(maps.Keys(e.lists))
	edited := make(map[int64]list, len(numbers))
	err := s.eachList([]int64{e.id}, numbers, func(_, number int64, data list) {
		edited[number] = data.edited(&e.gone, e.lists[number])
	})
	if err != nil {
		return err
	}
	var (
		rows    [][]any
		emptied []int64
	)
	for _, number := range numbers {
		data, stored := edited[number]
		if !stored {
			data = data.edited(&e.gone, e.lists[number])
		}
		if len(data) == 0 {
			emptied = append(emptied, number)
		} else {
			rows = append(rows, []any{e.id, number, []byte(data)})
		}
	}
	if len(emptied) > 0 {
		if err := s.exec("DELETE FROM index_lists WHERE block = $1 AND list "+s.among(2), e.id, s.set(emptied)); err != nil {
			return err
		}
	}
	return s.insert("INSERT INTO index_lists (block, list, data) VALUES %s ON CONFLICT (block, list) DO UPDATE SET data = excluded.data",
		columns(3), rows)
}
