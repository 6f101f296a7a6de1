package index

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"slices"
)

// A list is a row of one block that maps keys to entries. Words are dealt among a fixed number of lists,
// which bounds the rows that a write changes. Each thing that a filter tests has one list.
const (
	wordLists = 1024

	readerList = wordLists
	nameList   = wordLists + 1
	tagList    = wordLists + 2
	// fieldList has the names of the metadata's fields. Their values are each in a [valueList].
	fieldList = wordLists + 3
)

// term is a key in a list.
type term struct {
	list int64
	key  string
}

func wordTerm(word string) term {
	return term{int64(crc32.ChecksumIEEE([]byte(word)) % wordLists), word}
}

func valueList(field string) int64 {
	sum := sha256.Sum256([]byte(field))
	return int64(binary.BigEndian.Uint64(sum[:])>>2 | 1<<62)
}

// entry is a slot and, for a word, how often the chunk has it in its title, heading and text.
type entry uint32

// place is where an entry keeps one of its counts.
type place struct{ shift, most entry }

var (
	inTitle   = place{slotBits, 1<<4 - 1}
	inHeading = place{slotBits + 4, 1<<4 - 1}
	inText    = place{slotBits + 8, 1<<12 - 1}
)

func (e entry) slot() int           { return int(e % blockSize) }
func (e entry) count(p place) entry { return e >> p.shift & p.most }

func (e entry) oneMore(p place) entry {
	if e.count(p) == p.most {
		return e
	}
	return e + 1<<p.shift
}

// entries are the stored entries of one key.
type entries []byte

func (es entries) len() int             { return len(es) / 4 }
func (es entries) with(e entry) entries { return binary.LittleEndian.AppendUint32(es, uint32(e)) }

func (es entries) all() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for rest := es; len(rest) >= 4; rest = rest[4:] {
			if !yield(entry(binary.LittleEndian.Uint32(rest))) {
				return
			}
		}
	}
}

// list is the stored form: each key and then its entries, both after their length.
type list []byte

func (l list) with(key string, es entries) list {
	l = append(binary.AppendUvarint(l, uint64(len(key))), key...)
	return append(binary.AppendUvarint(l, uint64(len(es))), es...)
}

func (l list) all() iter.Seq2[[]byte, entries] {
	return func(yield func([]byte, entries) bool) {
		next := func() (part []byte) {
			size, n := binary.Uvarint(l)
			part, l = l[n:n+int(size)], l[n+int(size):]
			return part
		}
		for len(l) > 0 {
			if !yield(next(), next()) {
				return
			}
		}
	}
}

// edited returns l without the slots that are gone, and with the added entries, which it takes out of their map.
func (l list) edited(gone *slots, added map[string]entries) (out list) {
	var kept entries
	for key, es := range l.all() {
		kept = kept[:0]
		for e := range es.all() {
			if !gone.has(e.slot()) {
				kept = kept.with(e)
			}
		}
		if kept = append(kept, added[string(key)]...); len(kept) > 0 {
			out = out.with(string(key), kept)
		}
		delete(added, string(key))
	}
	for key, es := range added {
		out = out.with(key, es)
	}
	return out
}

// eachList visits those of the given lists that the given blocks have. The data is valid only during the visit.
func (s store) eachList(blocks, lists []int64, visit func(block, number int64, data list)) error {
	var (
		block, number int64
		data          sql.RawBytes
	)
	lists = slices.Compact(slices.Sorted(slices.Values(lists)))
	return s.each("SELECT block, list, data FROM index_lists WHERE block "+s.among(1)+" AND list "+s.among(2),
		[]any{s.set(blocks), s.set(lists)}, []any{&block, &number, &data}, func() { visit(block, number, list(data)) })
}

// packNumbers stores a set of numbers, as the steps between them. It sorts numbers.
func packNumbers(numbers []int64) (data []byte) {
	slices.Sort(numbers)
	var last int64
	for _, n := range slices.Compact(numbers) {
		data, last = binary.AppendUvarint(data, uint64(n-last)), n
	}
	return data
}

func unpackNumbers(data []byte) (numbers []int64) {
	for last := int64(0); len(data) > 0; {
		step, n := binary.Uvarint(data)
		data, last = data[n:], last+int64(step)
		numbers = append(numbers, last)
	}
	return numbers
}
