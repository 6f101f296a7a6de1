package picture

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// stripped returns a PNG or JPEG with the same pixels and colours, and nothing that says where, when or with what it
// was made. It returns nil for any other format, and for a file that it cannot follow to its end.
func (s source) stripped() []byte {
	switch s.format {
	case "png":
		return stripPNG(s.data)
	case "jpeg":
		return stripJPEG(s.data)
	}
	return nil
}

// drawn are the chunks that a PNG's look depends on.
var drawn = []string{"IHDR", "PLTE", "IDAT", "IEND", "tRNS", "gAMA", "cHRM", "sRGB", "iCCP", "cICP", "sBIT", "pHYs"}

func stripPNG(data []byte) []byte {
	const signature, frame = 8, 12 // a chunk's length, type and checksum
	kept := append(make([]byte, 0, len(data)), data[:signature]...)
	for data = data[signature:]; len(data) >= frame; {
		size, kind := frame+int64(binary.BigEndian.Uint32(data)), string(data[4:8])
		if size > int64(len(data)) {
			break
		} else if slices.Contains(drawn, kind) {
			kept = append(kept, data[:size]...)
		}
		if data = data[size:]; kind == "IEND" {
			return kept
		}
	}
	return nil
}

// JPEG's markers, each of which follows the byte 0xFF.
const (
	firstFrame                = 0xC0
	firstRestart, lastRestart = 0xD0, 0xD7
	endOfImage, startOfScan   = 0xD9, 0xDA
	firstApplication          = 0xE0 // those from here on are not needed to decode it
)

// colouring has the start of each application's segment that a JPEG's colours depend on.
var colouring = map[byte]string{0xE0: "JFIF\x00", 0xE2: "ICC_PROFILE\x00", 0xEE: "Adobe"}

// stripJPEG also drops what follows the end, where phones put further pictures and films.
func stripJPEG(data []byte) []byte {
	kept := append(make([]byte, 0, len(data)), data[:2]...)
	for data = data[2:]; len(data) >= 2 && data[0] == 0xFF; {
		marker := data[1]
		if marker == endOfImage {
			return append(kept, data[:2]...)
		} else if marker == 0xFF { // padding
			data = data[1:]
			continue
		}
		if len(data) < 4 || marker < firstFrame || marker >= firstRestart && marker < endOfImage { // these have no length
			break
		}
		size := 2 + int(binary.BigEndian.Uint16(data[2:]))
		if size < 4 || size > len(data) {
			break
		} else if marker == startOfScan {
			size += scanLength(data[size:])
		}
		if start, known := colouring[marker]; marker < firstApplication || known && bytes.HasPrefix(data[4:size], []byte(start)) {
			kept = append(kept, data[:size]...)
		}
		data = data[size:]
	}
	return nil
}

// scanLength finds the marker that ends a scan's pixels.
func scanLength(data []byte) int {
	for i := range len(data) - 1 {
		if next := data[i+1]; data[i] == 0xFF && next != 0 && (next < firstRestart || next > lastRestart) {
			return i
		}
	}
	return len(data)
}
