package index

import (
	"iter"
	"math/bits"
)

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
