// Package matrix is the arithmetic of a transformer.
//
// Activations have a row for each feature and a column for each token. Vector instructions then run
// along the tokens, and weights are read one number at a time, as their file has them, with no repacking.
package matrix

const (
	// Lanes divides the columns of every [Matrix].
	Lanes = 16
	// Band divides the rows of every product.
	Band = 8
	// depth is how many terms of a product are summed in one pass, so that its operands stay in the cache.
	depth = 384
)

// Matrix is a view of numbers in rows, which begin Stride apart.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Resize makes room for at least cols columns, in the same memory if it can. It leaves the contents undefined.
func (m *Matrix) Resize(rows, cols int) {
	m.Rows, m.Cols = rows, (cols+Lanes-1)/Lanes*Lanes
	m.Stride = m.Cols | Lanes // rows an odd number of cache lines apart do not evict each other
	if size := rows * m.Stride; size > len(m.Data) {
		m.Data = make([]float32, size)
	}
}

// Slice returns a view of n rows.
func (m Matrix) Slice(from, n int) Matrix {
	m.Data, m.Rows = m.Data[from*m.Stride:(from+n)*m.Stride], n
	return m
}

// Row returns a view of one row.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Factor is the left side of a product. Its element (i, k) is Data[i*Down+k*Across].
type Factor struct {
	Data         []float32
	Down, Across int
	// Bias, if set, holds a number to add to each row of the product.
	Bias []float32
}

// A tile is one call of a kernel: c = a·b + bias, plus c itself if keep is set. Distances are in numbers.
type tile struct {
	a, b, c, bias                         []float32
	down, across, bStride, cStride, terms int
	keep                                  bool
}

// kernels is the set of routines for one kind of processor.
type kernels struct {
	name string
	// products[i] fills a tile of rows by (i+1)*cols.
	products   []func(*tile)
	rows, cols int

	gelu      func(row []float32)
	softmax   func(m Matrix, scale float32)
	normalize func(m Matrix, gain, bias []float32, epsilon float32)
}

var (
	best   = available()[0]
	noBias [Band]float32
)

// Product sets c to a·b, or with keep adds that to c.
func Product(c Matrix, a Factor, b Matrix, keep bool) { best.product(c, a, b, keep) }

// GELU applies the Gaussian error linear unit to every number.
func GELU(m Matrix) {
	for i := range m.Rows {
		best.gelu(m.Row(i))
	}
}

// Softmax turns each column, times a positive scale, into weights that sum to 1.
func Softmax(m Matrix, scale float32) { best.softmax(m.Slice(0, m.Rows), scale) }

// Normalize gives each column a mean of 0 and a variance of 1, and then applies each row's gain and bias.
func Normalize(m Matrix, gain, bias []float32, epsilon float32) {
	best.normalize(m.Slice(0, m.Rows), gain[:m.Rows], bias[:m.Rows], epsilon)
}

func (k *kernels) product(c Matrix, a Factor, b Matrix, keep bool) {
	// Assembly checks no bounds, so the far corners are checked here.
	if c.Rows%Band != 0 || c.Cols%Lanes != 0 || a.Bias != nil && len(a.Bias) < c.Rows {
		panic("matrix: a product of the wrong shape")
	}
	_, _, _ = a.Data[(c.Rows-1)*a.Down+(b.Rows-1)*a.Across], b.Row(b.Rows - 1)[c.Cols-1], c.Row(c.Rows-1)

	t := tile{down: a.Down, across: a.Across, bStride: b.Stride, cStride: c.Stride}
	for term := 0; term < b.Rows; term += depth {
		t.terms, t.keep = min(depth, b.Rows-term), keep || term > 0
		for row := 0; row < c.Rows; row += k.rows {
			t.a, t.bias = a.Data[row*a.Down+term*a.Across:], noBias[:]
			if term == 0 && a.Bias != nil {
				t.bias = a.Bias[row:]
			}
			for col := 0; col < c.Cols; {
				width := min(len(k.products), (c.Cols-col)/k.cols)
				t.b, t.c = b.Data[term*b.Stride+col:], c.Data[row*c.Stride+col:]
				k.products[width-1](&t)
				col += width * k.cols
			}
		}
	}
}
