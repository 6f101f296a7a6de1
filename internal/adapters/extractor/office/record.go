package office

import (
	"encoding/binary"
	"unicode/utf16"
)

// record is the content of one of an XLS file's records. A long one goes on in further pieces. Reading
// past its end panics, which the reader reports as damage.
type record struct {
	piece []byte
	more  [][]byte
}

func nextRecord(stream []byte, at int) (kind int, r *record, next int) {
	number := func(at int) int { return int(binary.LittleEndian.Uint16(stream[at:])) }
	var pieces [][]byte
	for next = at; next == at || next+4 <= len(stream) && number(next) == recContinue; {
		end := min(next+4+number(next+2), len(stream))
		pieces, next = append(pieces, stream[next+4:end]), end
	}
	return number(at), &record{pieces[0], pieces[1:]}, next
}

// left is 0 only at the end.
func (r *record) left() int { return len(r.piece) + len(r.more) }

func (r *record) advance() { r.piece, r.more = r.more[0], r.more[1:] }

func (r *record) skip(n int) {
	for ; n > len(r.piece); r.advance() {
		n -= len(r.piece)
	}
	r.piece = r.piece[n:]
}

func (r *record) take(n int) (taken []byte) {
	if len(r.piece) == 0 {
		r.advance()
	}
	taken, r.piece = r.piece[:n], r.piece[n:]
	return taken
}

func (r *record) uint(size int) (value int) {
	for i, b := range r.take(size) {
		value |= int(b) << (8 * i)
	}
	return value
}

// text reads a string of so many characters. Each piece says anew whether they take one byte or two.
func (r *record) text(length int) string {
	const wide, phonetic, rich = 1, 4, 8
	flags, extra := r.uint(1), 0
	if flags&rich != 0 {
		extra += 4 * r.uint(2)
	}
	if flags&phonetic != 0 {
		extra += r.uint(4)
	}
	units := make([]uint16, length)
	for i := range units {
		if len(r.piece) == 0 {
			flags = r.uint(1)
		}
		units[i] = uint16(r.uint(1 + flags&wide))
	}
	r.skip(extra)
	return string(utf16.Decode(units))
}
