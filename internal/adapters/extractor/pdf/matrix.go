package pdf

import (
	"github.com/klippa-app/go-pdfium/structs"

	"beadle/internal/contracts/document/layout"
)

func boxOf(r structs.FPDF_FS_RECTF) layout.Box {
	return layout.Spanning(float64(r.Left), -float64(r.Top), float64(r.Right), -float64(r.Bottom))
}

// matrix maps an object's coordinates to those of what holds it.
type matrix structs.FPDF_FS_MATRIX

func (m matrix) apply(x, y float32) (float32, float32) {
	return m.A*x + m.C*y + m.E, m.B*x + m.D*y + m.F
}

func (m matrix) within(o matrix) matrix {
	e, f := o.apply(m.E, m.F)
	return matrix{m.A*o.A + m.B*o.C, m.A*o.B + m.B*o.D, m.C*o.A + m.D*o.C, m.C*o.B + m.D*o.D, e, f}
}

func (m matrix) place(x0, y0, x1, y1 float32) layout.Box {
	var r structs.FPDF_FS_RECTF
	r.Left, r.Bottom = m.apply(x0, y0)
	r.Right, r.Top = m.apply(x1, y1)
	return boxOf(r)
}
