package history

import (
	"encoding/base64"
	"encoding/binary"
	"math"
)

// bandRatio is how much slower each band's runs are than the last's. The first is a microsecond.
const bandRatio = 1.04

// bands is a histogram of latencies. Unlike quantiles, histograms can be added up.
type bands []int64

func (b *bands) count(band int, n int64) {
	if band >= len(*b) {
		*b = append(*b, make(bands, band+1-len(*b))...)
	}
	(*b)[band] += n
}

// quantile returns milliseconds, or nil if nothing was counted.
func (b bands) quantile(q float64) *float64 {
	var all, seen int64
	for _, n := range b {
		all += n
	}
	for band, n := range b {
		if seen += n; n > 0 && float64(seen) >= q*float64(all) {
			return new(math.Round(math.Pow(bandRatio, float64(band))) / 1000)
		}
	}
	return nil
}

// MarshalText writes the bands that are not empty, which are few.
func (b bands) MarshalText() ([]byte, error) {
	var pairs []byte
	for band, n := range b {
		if n > 0 {
			pairs = binary.AppendUvarint(binary.AppendUvarint(pairs, uint64(band)), uint64(n))
		}
	}
	return base64.StdEncoding.AppendEncode(nil, pairs), nil
}

// UnmarshalText undoes [bands.MarshalText].
func (b *bands) UnmarshalText(text []byte) error {
	pairs, err := base64.StdEncoding.AppendDecode(nil, text)
	for err == nil && len(pairs) > 0 {
		band, size := binary.Uvarint(pairs)
		n, more := binary.Uvarint(pairs[size:])
		b.count(int(band), int64(n))
		pairs = pairs[size+more:]
	}
	return err
}
