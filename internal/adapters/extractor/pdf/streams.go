package pdf

import (
	"bytes"
	"compress/flate"
	"context"
	"encoding/ascii85"
	"io"

	"golang.org/x/image/tiff/lzw"

	"beadle/internal/ground/fault"
)

// A stream may unpack to maxRatio times its size, and a file's streams together to maxExcess beyond that. Text and drawings reach about 20.
const (
	maxRatio  = 100
	maxExcess = 64 << 20
	maxStream = 256 << 20
	// maxFilters is how far a chain of them is followed.
	maxFilters = 4
)

var errUnpacks = fault.New(fault.TooLarge,
	"the file is too large once unpacked; a stream in it may grow %d times, up to %d MiB, and all together %d MiB beyond that; print it to a new PDF",
	maxRatio, maxStream>>20, maxExcess>>20)

// checkStreams unpacks them into nothing, since PDFium would hold each whole, and takes far longer. What cannot be
// unpacked here, as when it is encrypted, is left to the limit on PDFium's memory.
func checkStreams(ctx context.Context, data []byte) error {
	var u unpacker
	for excess := 0; ctx.Err() == nil; {
		before, rest, found := bytes.Cut(data, []byte("stream"))
		if !found {
			return nil
		} else if data = rest; !bytes.HasSuffix(bytes.TrimSpace(before), []byte(">>")) {
			continue // only the word
		}
		var packed []byte
		packed, data, _ = bytes.Cut(bytes.TrimLeft(rest, " \r\n"), []byte("endstream"))
		dictionary := before[max(0, bytes.LastIndex(before, []byte("endobj"))):]
		limit := min(maxRatio*len(packed)+maxExcess-excess, maxStream)
		size := u.size(dictionary, packed, limit)
		if size > limit {
			return errUnpacks
		}
		excess += max(0, size-maxRatio*len(packed))
	}
	return ctx.Err()
}

// unpacker keeps its inflaters, which cost more to make than a small stream does to unpack.
type unpacker struct{ inflaters [maxFilters]io.ReadCloser }

// size returns the most that any of a stream's filters gives, stopping just past limit.
func (u *unpacker) size(dictionary, packed []byte, limit int) (size int) {
	var filters []string
	for entry := range bytes.SplitSeq(dictionary, []byte("/")) {
		if end := bytes.IndexAny(entry, " \t\r\n[]<>("); end >= 0 {
			entry = entry[:end]
		}
		switch string(entry) {
		case "Image", "EmbeddedFile": // which reading text does not unpack, and a blank picture packs as well as anything
			return 0
		case "FlateDecode", "Fl", "LZWDecode", "LZW", "ASCII85Decode", "A85":
			filters = append(filters[:min(len(filters), maxFilters-1)], string(entry))
		}
	}
	var in io.Reader = bytes.NewReader(packed)
	stages := make([]io.LimitedReader, len(filters))
	for i, filter := range filters {
		stages[i] = io.LimitedReader{R: u.undo(i, filter, in), N: int64(limit) + 1}
		in = &stages[i]
	}
	_, _ = io.Copy(io.Discard, in) // damage is for PDFium to judge
	for _, stage := range stages {
		size = max(size, limit+1-int(stage.N))
	}
	return size
}

func (u *unpacker) undo(stage int, filter string, in io.Reader) io.Reader {
	switch filter[0] {
	case 'A':
		return ascii85.NewDecoder(in)
	case 'L':
		return lzw.NewReader(in, lzw.MSB, 8)
	}
	const zlibHeader = 2
	_, _ = io.CopyN(io.Discard, in, zlibHeader)
	if u.inflaters[stage] == nil {
		u.inflaters[stage] = flate.NewReader(in)
	} else {
		_ = u.inflaters[stage].(flate.Resetter).Reset(in, nil) // it reads nothing yet
	}
	return u.inflaters[stage]
}
