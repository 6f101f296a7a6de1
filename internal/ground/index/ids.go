package index

import (
	"crypto/sha256"
	"fmt"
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

func documentID(base int64, key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%d:%x", base, sum[:16])
}

// blockRange, chunkRange and documentRange return the bounds of a base's ids, as arguments for BETWEEN.
func blockRange(base int64) []any { return []any{base << blockBits, (base+1)<<blockBits - 1} }

func chunkRange(base int64) []any {
	return []any{chunkID(base<<blockBits, 0), chunkID((base+1)<<blockBits, 0) - 1}
}

func documentRange(base int64) []any { return []any{fmt.Sprint(base, ":"), fmt.Sprint(base, ":g")} }
