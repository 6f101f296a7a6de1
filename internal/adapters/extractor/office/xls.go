package office

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/richardlehane/mscfb"

	"beadle/internal/contracts/document"
)

// XLS reads the workbooks of Excel 97 to 2003.
var XLS = document.Extractor{Format: document.XLS, Sheets: readXLS}

// The kinds of record that matter here, by their names in Microsoft's specification, MS-XLS.
const (
	recFormula     = 0x06
	recEOF         = 0x0A
	recDate1904    = 0x22
	recFilePass    = 0x2F
	recContinue    = 0x3C
	recBoundSheet8 = 0x85
	recMulRk       = 0xBD
	recXF          = 0xE0
	recMergeCells  = 0xE5
	recSST         = 0xFC
	recLabelSst    = 0xFD
	recNumber      = 0x203
	recLabel       = 0x204
	recBoolErr     = 0x205
	recString      = 0x207
	recRK          = 0x27E
	recFormat      = 0x41E
	recBOF         = 0x809
)

// binaryBook is a workbook that is being read from its records.
type binaryBook struct {
	*workbook
	names  map[int]string // of the sheets, by where each begins
	shared []string
	// The place of the latest cell. A formula's text comes in a record after it.
	row, column int
}

func readXLS(ctx context.Context, f *document.File) ([]document.Sheet, error) {
	stream, err := workbookStream(f.Data)
	if err != nil {
		return nil, document.Damaged(err)
	}
	b := binaryBook{workbook: newWorkbook(), names: map[int]string{}}
	depth := 0
	for at := 0; at+4 <= len(stream) && b.err == nil; {
		kind, r, next := nextRecord(stream, at)
		switch {
		case kind == recBOF:
			if name, ok := b.names[at]; ok {
				b.addSheet(name)
			}
			depth++
		case kind == recEOF:
			depth--
		case kind == recFilePass:
			return nil, document.ErrPassword
		case depth != 1: // a chart within a sheet
		case len(b.sheets) == 0:
			b.global(kind, r)
		default:
			b.cell(kind, r)
		}
		if at = next; ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if b.err == nil && (depth != 0 || len(b.sheets) < max(len(b.names), 1)) {
		return nil, document.Damaged(errors.New("a sheet is missing or cut short"))
	}
	return b.sheets, b.err
}

func workbookStream(data []byte) ([]byte, error) {
	compound, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	for _, stream := range compound.File {
		if len(stream.Path) == 0 && strings.EqualFold(stream.Name, "Workbook") && stream.Size <= int64(len(data)) {
			return io.ReadAll(stream)
		}
	}
	return nil, errors.New("it lacks its workbook")
}

func (b *binaryBook) global(kind int, r *record) {
	switch kind {
	case recDate1904:
		b.from1904 = r.uint(2) == 1
	case recBoundSheet8:
		at := r.uint(4)
		const module = 6 // of macros, which has no records
		if r.skip(1); r.uint(1) != module {
			b.names[at] = r.text(r.uint(1))
		}
	case recFormat:
		id := r.uint(2)
		b.codes[id] = r.text(r.uint(2))
	case recXF:
		r.skip(2)
		b.styles = append(b.styles, r.uint(2))
	case recSST:
		for r.skip(8); r.left() > 0; {
			b.shared = append(b.shared, r.text(r.uint(2)))
		}
	}
}

func (b *binaryBook) cell(kind int, r *record) {
	switch kind {
	case recMergeCells:
		for range r.uint(2) {
			top, bottom, left, right := r.uint(2), r.uint(2), r.uint(2), r.uint(2)
			b.merge(top, left, bottom, right)
		}
	case recString:
		b.set(b.row, b.column, r.text(r.uint(2)))
	case recRK, recMulRk:
		for row, column := r.uint(2), r.uint(2); r.left() >= 6; column++ {
			style := r.uint(2)
			b.set(row, column, b.show(packedNumber(uint32(r.uint(4))), style))
		}
	case recLabelSst, recLabel, recNumber, recBoolErr, recFormula:
		b.row, b.column = r.uint(2), r.uint(2)
		b.set(b.row, b.column, b.value(kind, r.uint(2), r))
	}
}

func (b *binaryBook) value(kind, style int, r *record) string {
	switch kind {
	case recLabelSst:
		return b.shared[r.uint(4)]
	case recLabel:
		return r.text(r.uint(2))
	case recBoolErr:
		return truthOrError(r.uint(1), r.uint(1) == 1)
	}
	raw := r.take(8)
	if kind == recNumber || raw[6] != 0xFF || raw[7] != 0xFF {
		return b.show(math.Float64frombits(binary.LittleEndian.Uint64(raw)), style)
	} else if raw[0] == 1 || raw[0] == 2 {
		return truthOrError(int(raw[2]), raw[0] == 2)
	}
	return ""
}

func truthOrError(value int, isError bool) string {
	if isError {
		return map[int]string{0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}[value]
	}
	return truth(value != 0)
}

// packedNumber reads 30 bits of an integer or a float, with a flag for hundredths.
func packedNumber(rk uint32) float64 {
	value := math.Float64frombits(uint64(rk&^3) << 32)
	if rk&2 != 0 {
		value = float64(int32(rk) >> 2)
	}
	if rk&1 != 0 {
		value /= 100
	}
	return value
}
