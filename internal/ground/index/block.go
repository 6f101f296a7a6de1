package index

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// block is what a search needs in memory of up to blockSize chunks. Once it is in a view it never changes.
type block struct {
	version int64
	// used has the slots with a chunk, and open those of them that have no ACL.
	used, open slots
	// lengths counts the terms of each slot's chunk, as far as the last slot that has been used.
	lengths []uint16
	spaces  []*sketches
}

// sketchesOf returns the sketches of a space, or nil.
func (b *block) sketchesOf(space string, dimensions int) *sketches {
	for _, k := range b.spaces {
		if k.space == space && len(k.centre) == dimensions {
			return k
		}
	}
	return nil
}

func (b *block) remove(gone *slots) {
	b.used.drop(gone)
	b.open.drop(gone)
	for slot := range gone.all() {
		b.lengths[slot] = 0
	}
	for _, k := range b.spaces {
		k.remove(gone)
	}
	b.spaces = slices.DeleteFunc(b.spaces, func(k *sketches) bool { return len(k.data) == 0 })
}

// fill gives a chunk the slot, which must be the first that is free.
func (b *block) fill(slot int, length uint16, open bool) {
	b.used.add(slot)
	if open {
		b.open.add(slot)
	}
	if slot == len(b.lengths) {
		b.lengths = append(b.lengths, 0)
	}
	b.lengths[slot] = length
}

// transfer moves the fields of a block, in their stored order, to or from its stored form.
func (b *block) transfer(move func(any)) {
	move(b.used[:])
	move(b.open[:])
	move(sized(&b.lengths, move))
	for i := range sized(&b.spaces, move) {
		if b.spaces[i] == nil {
			b.spaces[i] = new(sketches)
		}
		k := b.spaces[i]
		space := []byte(k.space)
		move(sized(&space, move))
		k.space = string(space)
		move(&k.credit)
		move(sized(&k.centre, move))
		move(sized(&k.data, move))
	}
}

// sized moves the length of a slice, and returns the slice with that length.
func sized[T any](s *[]T, move func(any)) []T {
	n := uint32(len(*s))
	if move(&n); int(n) != len(*s) {
		*s = make([]T, n)
	}
	return *s
}

func (b *block) encode() (data []byte) {
	b.transfer(func(field any) { data, _ = binary.Append(data, binary.LittleEndian, field) }) // all have fixed sizes
	return data
}

func (s store) loadBlock(id int64) (*block, error) {
	var data []byte
	b := new(block)
	err := s.row("SELECT version, data FROM index_blocks WHERE id = $1", id).Scan(&b.version, &data)
	stored := bytes.NewReader(data)
	b.transfer(func(field any) {
		if err == nil {
			err = binary.Read(stored, binary.LittleEndian, field)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("reading block %d of the index: %w", id, err)
	}
	return b, nil
}
