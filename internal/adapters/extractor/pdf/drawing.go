package pdf

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"beadle/internal/contracts/document/layout"
)

const (
	// A page with more than these is a map or a plot, and its further lines are not a table's.
	maxObjects  = 20_000
	maxRules    = 4_000
	maxSegments = 1_000
)

// surveyor finds a page's images and straight lines.
type surveyor struct {
	*file
	page    *page
	area    float64
	objects int
}

func (f *file) readDrawing(ref requests.Page, p *page) {
	s := surveyor{file: f, page: p, area: must(f.FPDF_GetPageWidth(&requests.FPDF_GetPageWidth{Page: ref})).Width *
		must(f.FPDF_GetPageHeight(&requests.FPDF_GetPageHeight{Page: ref})).Height}
	for i := range min(maxObjects, must(f.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: ref})).Count) {
		s.object(must(f.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: ref, Index: i})).PageObject, matrix{A: 1, D: 1})
	}
}

func (s *surveyor) object(o references.FPDF_PAGEOBJECT, outer matrix) {
	s.objects++
	kind := must(s.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: o})).Type
	if kind != enums.FPDF_PAGEOBJ_IMAGE && kind != enums.FPDF_PAGEOBJ_PATH && kind != enums.FPDF_PAGEOBJ_FORM {
		return
	}
	m := matrix(must(s.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: o})).Matrix).within(outer)
	switch kind {
	case enums.FPDF_PAGEOBJ_IMAGE:
		at := m.place(0, 0, 1, 1)
		s.page.pictured += at.Width() * at.Height() / s.area
	case enums.FPDF_PAGEOBJ_PATH:
		if s.page.shapes++; len(s.page.Rules) < maxRules && s.page.letters > 0 {
			s.path(o, m)
		}
	default:
		count := must(s.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: o})).Count
		for i := 0; i < count && s.objects < maxObjects; i++ {
			s.object(must(s.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: o, Index: uint64(i)})).PageObject, m)
		}
	}
}

// path notes the rules in a path: its level and upright strokes, or all of it if it is filled and thin.
func (s *surveyor) path(o references.FPDF_PAGEOBJECT, m matrix) {
	count := must(s.FPDFPath_CountSegments(&requests.FPDFPath_CountSegments{PageObject: o})).Count
	if count > maxSegments {
		return
	}
	stroked := must(s.FPDFPath_GetDrawMode(&requests.FPDFPath_GetDrawMode{PageObject: o})).Stroke
	var last, figure layout.Box
	for i := range count {
		segment := must(s.FPDFPath_GetPathSegment(&requests.FPDFPath_GetPathSegment{PageObject: o, Index: i})).PathSegment
		kind := must(s.FPDFPathSegment_GetType(&requests.FPDFPathSegment_GetType{PathSegment: segment})).Type
		if kind == enums.FPDF_SEGMENT_BEZIERTO && !stroked {
			return
		}
		point := must(s.FPDFPathSegment_GetPoint(&requests.FPDFPathSegment_GetPoint{PathSegment: segment}))
		at := m.place(point.X, point.Y, point.X, point.Y)
		switch {
		case kind == enums.FPDF_SEGMENT_MOVETO:
			s.rule(figure)
			figure = at
		case !stroked:
			figure = figure.Union(at)
		case kind == enums.FPDF_SEGMENT_LINETO:
			s.rule(last.Union(at))
		}
		last = at
	}
	s.rule(figure)
}

func (s *surveyor) rule(b layout.Box) {
	if min(b.Width(), b.Height()) <= layout.Hair && max(b.Width(), b.Height()) > 2*layout.Hair {
		s.page.Rules = append(s.page.Rules, b)
	}
}
