// Package pdf reads PDF files. PDFium, in WebAssembly, says where each character and line is drawn, and
// package layout makes Markdown of that.
package pdf

import (
	"bytes"
	"context"
	"image/png"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/document/layout"
	"beadle/internal/ground/fault"
)

// PDF reads each page's text, or else its picture.
var PDF = document.Extractor{Format: document.PDF, Read: read}

// page is what is drawn on one.
type page struct {
	layout.Page
	letters  int
	unmapped int     // characters whose font does not say what they are
	pictured float64 // the share that images cover
	shapes   int
}

// garbled allows for a few symbols. In a font with no map, only some characters show it.
func (p *page) garbled() bool { return p.unmapped > min(p.letters, 20+p.letters/10) }

// needsOCR holds for a page whose content is not in its text. A scan may bear a stamp or a header that is.
func (p *page) needsOCR() bool {
	const stamp, outlinedText = 200, 10
	return p.garbled() || p.letters < stamp && p.pictured > 0.5 ||
		p.letters == 0 && (p.pictured > 0 || p.shapes > outlinedText)
}

func read(ctx context.Context, src *document.File) (doc document.Document, err error) {
	if err := checkStreams(ctx, src.Data); err != nil {
		return doc, err
	}
	f, err := open(ctx, src.Data)
	if err != nil {
		return doc, err
	}
	defer f.close()
	if f.pages > document.MaxPages {
		return doc, document.ErrTooManyPages
	}
	pages, letters := make([][]layout.Block, f.pages), 0
	for i := range pages {
		var p *page
		if err := f.do(ctx, func() { p = f.page(i) }); err != nil {
			return doc, err
		} else if letters += p.letters; letters > document.MaxText {
			return doc, document.ErrTooMuchText
		}
		pages[i] = p.Blocks(i + 1)
		if forced := src.OCR.When == document.Always; forced || p.needsOCR() {
			text, err := src.Scan(ctx, i+1, f.picture(ctx, i))
			if err != nil {
				return doc, err
			} else if len(text) > p.letters || (forced || p.garbled()) && text != "" {
				pages[i] = []layout.Block{layout.Finished(text)}
			}
		}
	}
	doc.Title = f.title
	for i, text := range layout.Markdown(pages) {
		doc.Pages = append(doc.Pages, document.Page{Number: i + 1, Text: text})
	}
	return doc, nil
}

func (f *file) page(index int) *page {
	loaded, err := f.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: f.doc, Index: index})
	if err != nil {
		panic(fault.New(fault.Invalid, "the file is damaged: page %d cannot be read; open it and save it again", index+1))
	}
	ref, p := requests.Page{ByReference: &loaded.Page}, &page{}
	f.readWords(ref, p)
	f.readAnnotations(ref, p)
	f.readDrawing(ref, p)
	must(f.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page}))
	return p
}

func (f *file) picture(ctx context.Context, index int) document.Draw {
	return func(side int) (string, []byte, error) {
		var out bytes.Buffer
		err := f.do(ctx, func() {
			drawn := must(f.RenderPageInPixels(&requests.RenderPageInPixels{
				Page:  requests.Page{ByIndex: &requests.PageByIndex{Document: f.doc, Index: index}},
				Width: side, Height: side, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
			}))
			defer drawn.Cleanup()
			_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, drawn.Result.RenderedImage) // a buffer takes all
		})
		if err != nil || out.Len() < 3<<20 {
			return "image/png", out.Bytes(), err
		}
		return document.Picture(out.Bytes())(side) // a photo is too large for a model as PNG
	}
}
