package bert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"unsafe"
)

// inPlace says that the processor reads the file's numbers as they lie: little-endian, and maybe unaligned.
const inPlace = runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64"

// tensors reads a safetensors file. It keeps the first error, so that a loader need check only once.
type tensors struct {
	index map[string]struct {
		Type    string    `json:"dtype"`
		Shape   []int     `json:"shape"`
		Offsets [2]uint64 `json:"data_offsets"`
	}
	data []byte
	err  error
}

func readTensors(file []byte) (*tensors, error) {
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > uint64(len(file)-8) {
		return nil, errors.New("the weights are not in the safetensors format")
	}
	end := 8 + binary.LittleEndian.Uint64(file)
	t := &tensors{data: file[end:]}
	if err := json.Unmarshal(file[8:end], &t.index); err != nil {
		return nil, fmt.Errorf("the weights have a damaged header: %w", err)
	}
	return t, nil
}

func (t *tensors) has(name string) bool { return t.index[name].Type != "" }

var formats = map[string]struct {
	size   uint64
	decode func([]byte) float32
}{
	"F32":  {4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
	"BF16": {2, func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) }},
	"F16": {2, func(b []byte) float32 {
		bits := uint32(binary.LittleEndian.Uint16(b))
		return math.Float32frombits(bits&0x8000<<16|bits&0x7fff<<13) * 0x1p112 // the difference of the exponents' biases
	}},
}

// get returns the numbers of a tensor, which must have the given shape.
func (t *tensors) get(name string, shape ...int) []float32 {
	entry, count := t.index[name], uint64(1)
	for _, n := range shape {
		count *= uint64(n)
	}
	format, known := formats[entry.Type]
	from, to := entry.Offsets[0], entry.Offsets[1]
	switch {
	case t.err != nil:
	case !t.has(name):
		t.err = fmt.Errorf("the weights lack %s", name)
	case !known || !slices.Equal(entry.Shape, shape):
		t.err = fmt.Errorf("%s is %s %v, where floating-point %v is needed", name, entry.Type, entry.Shape, shape)
	case from >= to || to > uint64(len(t.data)) || to-from != count*format.size:
		t.err = fmt.Errorf("the weights are cut short or damaged at %s", name)
	case inPlace && entry.Type == "F32":
		return unsafe.Slice((*float32)(unsafe.Pointer(&t.data[from])), count)
	default:
		numbers := make([]float32, count)
		for i := range count {
			numbers[i] = format.decode(t.data[from+i*format.size:])
		}
		return numbers
	}
	return nil
}
