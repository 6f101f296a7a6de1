package index

import (
	"iter"
	"math/bits"
)

// A chunk's id is its block's followed by its slot, and a block's is its base's followed by its number.
// So the rows of a block, and of a base, lie together in every table.
const (
	slotBits  = 12
	blockBits = 20
	blockSize = 1 << slotBits
)

func chunkID(block int64, slot int) int64 { return block<<slotBits | int64(slot) }

func locate(chunk int64) (block int64, slot int) { return chunk >> slotBits, int(chunk % blockSize) }

// blockRange returns the first and last ids that the blocks of a base can have.
func blockRange(base int64) []any { return []any{base << blockBits, (base+1)<<blockBits - 1} }

// slots is a set of a block's slots.
type slots [blockSize / 64]uint64

func (s *slots) add(slot int)      { s[slot>>6] |= 1 << (slot & 63) }
func (s *slots) has(slot int) bool { return s[slot>>6]&(1<<(slot&63)) != 0 }
func (s *slots) empty() bool       { return *s == slots{} }

func (s *slots) keep(other *slots) {
	for i := range s {
		s[i] &= other[i]
	}
}

func (s *slots) drop(other *slots) {
	for i := range s {
		s[i] &^= other[i]
	}
}

func (s *slots) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s *slots) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
