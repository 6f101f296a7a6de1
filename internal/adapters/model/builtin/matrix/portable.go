package matrix

import "math"

var portable = kernels{
	name: "portable", products: []func(*tile){product2x4}, rows: 2, cols: 4,
	gelu: gelu, softmax: softmax, normalize: normalize,
}

// product2x4 keeps its sums in variables, since the compiler leaves an array in memory.
func product2x4(t *tile) {
	p0, q0 := t.bias[0], t.bias[1]
	p1, p2, p3, q1, q2, q3 := p0, p0, p0, q0, q0, q0
	for k := range t.terms {
		p, q, b := t.a[k*t.across], t.a[k*t.across+t.down], (*[4]float32)(t.b[k*t.bStride:])
		p0, p1, p2, p3 = p0+p*b[0], p1+p*b[1], p2+p*b[2], p3+p*b[3]
		q0, q1, q2, q3 = q0+q*b[0], q1+q*b[1], q2+q*b[2], q3+q*b[3]
	}
	for i, sum := range [...]float32{p0, p1, p2, p3, q0, q1, q2, q3} {
		c := &t.c[i/4*t.cStride+i%4]
		if t.keep {
			sum += *c
		}
		*c = sum
	}
}

func gelu(row []float32) {
	for i, x := range row {
		row[i] = x / 2 * float32(1+math.Erf(float64(x)/math.Sqrt2))
	}
}

func softmax(m Matrix, scale float32) {
	for col := range m.Cols {
		top, sum := m.Data[col], float32(0)
		for i := col; i < len(m.Data); i += m.Stride {
			top = max(top, m.Data[i])
		}
		for i := col; i < len(m.Data); i += m.Stride {
			m.Data[i] = float32(math.Exp(float64((m.Data[i] - top) * scale)))
			sum += m.Data[i]
		}
		for i := col; i < len(m.Data); i += m.Stride {
			m.Data[i] /= sum
		}
	}
}

func normalize(m Matrix, gain, bias []float32, epsilon float32) {
	for col := range m.Cols {
		var mean, squares float32
		for i := col; i < len(m.Data); i += m.Stride {
			mean += m.Data[i]
		}
		mean /= float32(m.Rows)
		for i := col; i < len(m.Data); i += m.Stride {
			squares += (m.Data[i] - mean) * (m.Data[i] - mean)
		}
		deviation := float32(math.Sqrt(float64(squares/float32(m.Rows) + epsilon)))
		for row := range m.Rows {
			x := &m.Data[row*m.Stride+col]
			*x = (*x-mean)/deviation*gain[row] + bias[row]
		}
	}
}
