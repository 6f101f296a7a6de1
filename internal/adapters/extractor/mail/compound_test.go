package mail

import (
	"encoding/binary"
	"slices"
)

// The sizes in a compound file, as MS-CFB gives them.
const sector, smallSector, entry = 512, 64, 128

// item is a stream, or else a folder of them.
type item struct {
	name, data string
	inside     []item
}

// compoundMessage returns a message with a recipient, a file and a forwarded message, as Outlook saves it.
func compoundMessage() []byte {
	return compound(
		item{name: valuePrefix + propSubject + "001F", data: "H\x00i\x00"},
		item{name: "__properties_version1.0"},
		item{name: valuePrefix + propHTML + "0102", data: "<p>Hello"},
		item{name: "__recip_0", inside: []item{
			{name: valuePrefix + propDisplayName + "001E", data: "Caf\xE9\x00"},
			{name: valuePrefix + propAddress + "001E", data: "/O=EXCHANGE"},
			{name: "__properties_version1.0", data: "12345678\x03\x00\x15\x0Cflag\x02\x00\x00\x00junk"},
		}},
		item{name: "__attach_0", inside: []item{
			{name: valuePrefix + propFileName + "001E", data: "a.txt"}, {name: valuePrefix + propContent + "0102", data: "Noted"},
		}},
		item{name: "__attach_1", inside: []item{
			{name: valuePrefix + propContent + "000D", inside: []item{{name: valuePrefix + propBody + "001E", data: "Forwarded"}}},
		}})
}

// compound writes up to 15 items, each of one small sector at most. After the header come the table of sectors, four
// of entries, the table of small sectors, and two that hold those.
func compound(items ...item) []byte {
	const free, last, isTable = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
	file := make([]byte, 9*sector)
	put := func(at int, numbers ...uint32) { _, _ = binary.Encode(file[at:], binary.LittleEndian, numbers) }
	copy(file, "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")
	put(24, 3<<16|0x3E, 9<<16|0xFFFE, 6, 0, 0, 1, 1, 0, 4096, 5, 1, last, 0, 0)
	put(80, slices.Repeat([]uint32{free}, 108+sector/4)...)
	put(sector, isTable, 2, 3, 4, last, last, 7, last)
	put(6*sector, slices.Repeat([]uint32{last}, sector/4)...)

	count := 0
	var write func(siblings []item) uint32
	write = func(siblings []item) uint32 {
		if len(siblings) == 0 {
			return free
		}
		it, id := siblings[0], count
		count++
		at, kind := 2*sector+id*entry, uint32(2)
		for i := range len(it.name) {
			file[at+2*i] = it.name[i]
		}
		if it.inside != nil {
			kind = 1
		}
		put(at+0x40, kind<<16|uint32(2*len(it.name)+2), free, write(siblings[1:]), write(it.inside))
		put(at+0x74, uint32(id), uint32(copy(file[7*sector+id*smallSector:], it.data)))
		return uint32(id)
	}
	write([]item{{name: "Root Entry", inside: items}})
	file[2*sector+0x42] = 5
	put(2*sector+0x74, 6, 2*sector)
	return file
}
