// Package scan reads image files by OCR.
package scan

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"

	"beadle/internal/contracts/document"
)

// Image reads PNG, JPEG, GIF, WebP, BMP, and every page of a TIFF.
var Image = document.Extractor{Format: document.Image, Read: read}

func read(ctx context.Context, f *document.File) (doc document.Document, err error) {
	pages := tiffPages(f.Data)
	if len(pages) > document.MaxPages {
		return doc, document.ErrTooManyPages
	} else if len(pages) < 2 {
		text, err := f.Scan(ctx, 0, document.Picture(f.Data))
		return document.Whole("", text), err
	}
	data := slices.Clone(f.Data)
	for i, pointer := range pages {
		copy(data[4:], pointer) // decoders read only the page that the header points to
		text, err := f.Scan(ctx, i+1, document.Picture(data))
		if err != nil {
			return doc, err
		}
		doc.Pages = append(doc.Pages, document.Page{Number: i + 1, Text: text})
	}
	return doc, nil
}

// tiffPages returns the pointer to each page of a TIFF, stopping just past the limit.
func tiffPages(data []byte) (pointers [][]byte) {
	var order binary.ByteOrder = binary.LittleEndian
	if bytes.HasPrefix(data, []byte("MM")) {
		order = binary.BigEndian
	} else if !bytes.HasPrefix(data, []byte("II")) {
		return nil
	}
	const entrySize = 12
	for at := 4; at+4 <= len(data) && len(pointers) <= document.MaxPages; {
		page := int(order.Uint32(data[at:]))
		if page <= 0 || page+2 > len(data) {
			break
		}
		pointers = append(pointers, data[at:at+4])
		at = page + 2 + entrySize*int(order.Uint16(data[page:]))
	}
	return pointers
}
