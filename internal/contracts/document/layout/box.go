package layout

// Box is a place on a page. Y grows downwards.
type Box struct{ Left, Top, Right, Bottom float64 }

// Spanning returns the box with these opposite corners.
func Spanning(x0, y0, x1, y1 float64) Box {
	return Box{min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)}
}

// Width is from side to side.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height is from top to bottom.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// X is the middle from side to side.
func (b Box) X() float64 { return (b.Left + b.Right) / 2 }

// Y is the middle from top to bottom.
func (b Box) Y() float64 { return (b.Top + b.Bottom) / 2 }

// Union returns the box around both.
func (b Box) Union(o Box) Box {
	return Box{min(b.Left, o.Left), min(b.Top, o.Top), max(b.Right, o.Right), max(b.Bottom, o.Bottom)}
}

// Gap is the room between two boxes from side to side. It is negative if they overlap.
func (b Box) Gap(o Box) float64 { return max(b.Left, o.Left) - min(b.Right, o.Right) }

// Touches reports whether the boxes are no further apart than within.
func (b Box) Touches(o Box, within float64) bool {
	return b.Gap(o) <= within && max(b.Top, o.Top)-min(b.Bottom, o.Bottom) <= within
}

// Turned returns where b is once the page is turned clockwise by so many quarters.
func (b Box) Turned(quarters int) Box {
	for range quarters {
		b = Box{-b.Bottom, b.Left, -b.Top, b.Right}
	}
	return b
}
