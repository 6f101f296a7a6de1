package tokenizer

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// A charMap is SentencePiece's table of replacements: a double-array trie, in the format of the
// library darts-clone, whose values point at strings that end in NUL.
type charMap struct {
	units        []byte
	replacements string
}

func charMapOf(encoded string) (func(string) string, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
		return nil, errors.New("its tokenizer has a damaged table of characters")
	}
	end := 4 + binary.LittleEndian.Uint32(data)
	return charMap{data[4:end], string(data[end:])}.apply, nil
}

// apply does as Hugging Face's tokenizers do, which differs from SentencePiece: it replaces a short cluster
// as a whole if any start of it is in the table, and otherwise goes by characters.
func (m charMap) apply(text string) string {
	const shortCluster = 5
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		cluster := text[:1]
		if len(text) > 1 && (text[0]|text[1] >= utf8.RuneSelf || text[0] == '\r') {
			cluster, _, _, _ = uniseg.FirstGraphemeClusterInString(text, -1)
		}
		text = text[len(cluster):]
		if with, found := m.lookup(cluster); found && len(cluster) <= shortCluster {
			out.WriteString(with)
			continue
		}
		for i, r := range cluster {
			with, _ := m.lookup(cluster[i : i+utf8.RuneLen(r)])
			out.WriteString(with)
		}
	}
	return out.String()
}

// lookup returns the replacement for the shortest start of text that has one, or else text.
func (m charMap) lookup(text string) (string, bool) {
	const labelBits, leafBit, valueBits = 1<<31 | 0xFF, 1 << 8, 1<<31 - 1
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	at := offset(m.unit(0))
	for i := 0; i < len(text) && text[i] != 0; i++ {
		at ^= uint32(text[i])
		unit := m.unit(at)
		if unit&labelBits != uint32(text[i]) {
			break
		}
		if at ^= offset(unit); unit&leafBit != 0 {
			with, _, _ := strings.Cut(m.replacements[min(int(m.unit(at)&valueBits), len(m.replacements)):], "\x00")
			return strings.ToValidUTF8(with, ""), true
		}
	}
	return text, false
}

func (m charMap) unit(i uint32) uint32 {
	if i >= uint32(len(m.units)/4) {
		return 0
	}
	return binary.LittleEndian.Uint32(m.units[4*i:])
}
