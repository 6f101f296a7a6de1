package index

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// sketches stand in memory for the vectors of one space in one block, at a bit for each dimension.
//
// With c the centre, q·x = q·c + c·(x−c) + (q−c)·(x−c). The first term is the block's and the second is stored.
// The third is estimated from the signs of x−c after a rotation, as in RaBitQ (Gao and Long, 2024).
type sketches struct {
	space  string
	centre []float32
	// credit is how many more vectors may be added before the centre is found again.
	credit int32
	// data has for each vector a header, with its slot, scale and offset, and then its signs.
	data []uint64
}

func signWords(dimensions int) int { return (dimensions + 63) / 64 }

func (k *sketches) stride() int { return 1 + signWords(len(k.centre)) }

// A header keeps the top 26 bits of each of its two floats.
func header(slot int, scale, offset float32) uint64 {
	return uint64(math.Float32bits(scale)>>6)<<38 | uint64(math.Float32bits(offset)>>6)<<slotBits | uint64(slot)
}

func slotOf(header uint64) int       { return int(header % blockSize) }
func scaleOf(header uint64) float32  { return math.Float32frombits(uint32(header>>38) << 6) }
func offsetOf(header uint64) float32 { return math.Float32frombits(uint32(header>>slotBits) << 6) }

func (k *sketches) slots() (set slots) {
	for i := 0; i < len(k.data); i += k.stride() {
		set.add(slotOf(k.data[i]))
	}
	return set
}

func (k *sketches) remove(gone *slots) {
	kept := k.data[:0]
	for i, n := 0, k.stride(); i < len(k.data); i += n {
		if !gone.has(slotOf(k.data[i])) {
			kept = append(kept, k.data[i:i+n]...)
		}
	}
	k.data = kept
}

func (k *sketches) add(slot int, vector []float32) {
	rest := k.residue(vector)
	var squares, sizes float32
	signs := make([]uint64, len(rest)/64)
	for i, f := range rest {
		squares += f * f
		sizes += abs(f)
		signs[i>>6] |= uint64(math.Float32bits(f)>>31) << (i & 63)
	}
	offset := dot(k.centre, vector) - dot(k.centre, k.centre)
	k.data = append(append(k.data, header(slot, squares/max(sizes, 1e-20), offset)), signs...)
}

// rebuild centres the sketches on vectors, which are by slot, and makes them all again.
func (k *sketches) rebuild(vectors map[int][]float32) {
	clear(k.centre)
	var order slots // a map's order would let rounding differ between databases
	for slot := range vectors {
		order.add(slot)
	}
	share := 1 / float32(len(vectors))
	for slot := range order.all() {
		for i, f := range vectors[slot] {
			k.centre[i] += f * share
		}
	}
	k.data, k.credit = k.data[:0], int32(len(vectors))
	for slot := range order.all() {
		k.add(slot, vectors[slot])
	}
}

// scan offers to top an estimate of the query's cosine with each vector in a chosen slot.
func (k *sketches) scan(query []float32, block int64, chosen *slots, top *best) {
	// The query is rounded to four levels, the best for a bell curve, so that counting bits multiplies it.
	rest := k.residue(query)
	spread := float32(math.Sqrt(float64(dot(rest, rest)) / float64(len(rest))))
	small, extra := 0.453*spread, 1.057*spread
	planes := make([]struct{ signs, large uint64 }, len(rest)/64)
	var agreed float32 // the product with a sketch whose signs are all the query's
	for i, f := range rest {
		planes[i>>6].signs |= uint64(math.Float32bits(f)>>31) << (i & 63)
		if agreed += small; abs(f) > 0.982*spread {
			planes[i>>6].large |= 1 << (i & 63)
			agreed += extra
		}
	}
	shared := dot(query, k.centre)
	for data, n := k.data, k.stride(); len(data) >= n; data = data[n:] {
		head, signs := data[0], data[1:][:len(planes)]
		if !chosen.has(slotOf(head)) {
			continue
		}
		var differ, differLarge int
		for i, p := range planes {
			d := signs[i] ^ p.signs
			differ += bits.OnesCount64(d)
			differLarge += bits.OnesCount64(d & p.large)
		}
		product := agreed - 2*(small*float32(differ)+extra*float32(differLarge))
		// Rounding shrinks a product to 0.88 of itself.
		if estimate := float64(shared + offsetOf(head) + scaleOf(head)*product*(1/0.88)); estimate >= top.floor {
			top.offer(chunkID(block, slotOf(head)), estimate)
		}
	}
}

// residue returns vector less the centre, rotated so that no few dimensions hold most of it.
func (k *sketches) residue(vector []float32) []float32 {
	rest := make([]float32, 64*signWords(len(vector)))
	for i, f := range vector {
		rest[i] = f - k.centre[i]
	}
	// The transform needs a power of two, so it covers the start and then the end. Stored sketches depend on the seed.
	size := 1 << (bits.Len(uint(len(rest))) - 1)
	flips := rand.NewPCG(1, 2)
	for _, part := range [][]float32{rest[:size], rest[len(rest)-size:]} {
		hadamard(part, flips)
	}
	return rest
}

// hadamard flips signs at random and applies the Walsh-Hadamard transform, which together keep lengths and angles.
func hadamard(v []float32, flips *rand.PCG) {
	shrink := float32(1 / math.Sqrt(float64(len(v))))
	var word uint64
	for i, f := range v {
		if i%64 == 0 {
			word = flips.Uint64()
		}
		v[i] = math.Float32frombits(math.Float32bits(f*shrink) ^ uint32(word>>(i%64))<<31)
	}
	for half := 1; half < len(v); half *= 2 {
		for start := 0; start < len(v); start += 2 * half {
			left, right := v[start:start+half], v[start+half:][:half]
			for i, a := range left {
				left[i], right[i] = a+right[i], a-right[i]
			}
		}
	}
}

func dot(a, b []float32) (sum float32) {
	for i, f := range b {
		sum += a[i] * f
	}
	return sum
}

func abs(f float32) float32 { return math.Float32frombits(math.Float32bits(f) &^ (1 << 31)) }
