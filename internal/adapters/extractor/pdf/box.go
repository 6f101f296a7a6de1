package pdf

import "github.com/klippa-app/go-pdfium/structs"

// box is a place on a page, in points. Unlike in PDF, y grows downwards.
type box struct{ left, top, right, bottom float64 }

func spanning(x0, y0, x1, y1 float64) box {
	return box{min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)}
}

func boxOf(r structs.FPDF_FS_RECTF) box {
	return spanning(float64(r.Left), -float64(r.Top), float64(r.Right), -float64(r.Bottom))
}

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }
func (b box) x() float64      { return (b.left + b.right) / 2 }
func (b box) y() float64      { return (b.top + b.bottom) / 2 }

func (b box) union(o box) box {
	return box{min(b.left, o.left), min(b.top, o.top), max(b.right, o.right), max(b.bottom, o.bottom)}
}

// gap is the room between two boxes from side to side. It is negative if they overlap.
func (b box) gap(o box) float64 { return max(b.left, o.left) - min(b.right, o.right) }

func (b box) touches(o box, within float64) bool {
	return b.gap(o) <= within && max(b.top, o.top)-min(b.bottom, o.bottom) <= within
}

// turned returns where b is once the page is turned clockwise by so many quarters.
func (b box) turned(quarters int) box {
	for range quarters {
		b = box{-b.bottom, b.left, -b.top, b.right}
	}
	return b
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

func (m matrix) place(x0, y0, x1, y1 float32) box {
	var r structs.FPDF_FS_RECTF
	r.Left, r.Bottom = m.apply(x0, y0)
	r.Right, r.Top = m.apply(x1, y1)
	return boxOf(r)
}
