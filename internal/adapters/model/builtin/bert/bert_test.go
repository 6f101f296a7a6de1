package bert

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"
)

func TestEachFormatOfNumbersIsRead(t *testing.T) {
	header := `{"__metadata__": {"format": "pt"},
		"half":  {"dtype": "F16",  "shape": [3], "data_offsets": [0, 6]},
		"brain": {"dtype": "BF16", "shape": [1], "data_offsets": [6, 8]},
		"whole": {"dtype": "F32",  "shape": [1], "data_offsets": [9, 13]}}`
	data := "\x00\x3c\x00\xc1\x01\x00" + "\xc0\xbf" + "-" + "\x00\x00\x80\x3e"
	file, err := readTensors(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+data...))
	if err != nil {
		t.Fatal(err)
	}
	got, want := slices.Concat(file.get("half", 3), file.get("brain", 1), file.get("whole", 1)), []float32{1, -2.5, 0x1p-24, -1.5, 0.25}
	if !slices.Equal(got, want) {
		t.Errorf("got %v (%v), want %v", got, file.err, want)
	}
}

func TestAnErrorFromPauseEndsTheWork(t *testing.T) {
	zeros := make([]float32, 8)
	// The layers have no weights, so any work in them would panic.
	m := &Model{
		Config: Config{Type: "bert", Width: 8, Inner: 8, Heads: 1}, layers: make([]layer, 2),
		words: zeros, positions: zeros, segments: zeros, norm: norm{zeros, zeros},
	}
	m.layers[0].afterAttention, m.layers[0].afterFeeding = m.norm, m.norm
	stop := errors.New("stop")
	if _, err := m.Vector(Input{Tokens: []int32{0}, Pause: func() error { return stop }}, Mean); !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}
