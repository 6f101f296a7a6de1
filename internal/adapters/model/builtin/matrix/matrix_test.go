package matrix

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func numbers(n int, spread float64) []float32 {
	r, all := rand.New(rand.NewPCG(uint64(n), 1)), make([]float32, n)
	for i := range all {
		all[i] = float32(r.NormFloat64() * spread)
	}
	return all
}

func random(rows, cols int, spread float64) (m Matrix) {
	m.Resize(rows, cols)
	copy(m.Data, numbers(len(m.Data), spread))
	return m
}

// expect also compares what lies between the rows, which nothing may touch.
func expect(t *testing.T, what string, got, want []float32, within float64) {
	t.Helper()
	for i := range want {
		if off := math.Abs(float64(got[i] - want[i])); !(off <= within*max(1, math.Abs(float64(want[i])))) {
			t.Fatalf("%s: number %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

func TestProductsEqualThePlainSum(t *testing.T) {
	for _, shape := range [][3]int{{8, 1, 16}, {16, 33, 32}, {24, depth, 48}, {8, 2*depth + 5, 64}, {32, 7, 80}} {
		rows, terms, cols := shape[0], shape[1], shape[2]
		weights, b := numbers(rows*terms, 0.1), random(terms, cols, 1)
		for _, a := range []Factor{{weights, terms, 1, numbers(rows, 1)}, {weights, 1, rows, nil}} {
			for _, keep := range []bool{false, true} {
				want := random(rows, cols, 1)
				for i := range rows {
					row := want.Row(i)
					if !keep {
						clear(row)
					}
					for j := range row {
						if a.Bias != nil {
							row[j] += a.Bias[i]
						}
						for k := range terms {
							row[j] += a.Data[i*a.Down+k*a.Across] * b.Row(k)[j]
						}
					}
				}
				for _, k := range available() {
					got := random(rows, cols, 1)
					k.product(got, a, b, keep)
					expect(t, k.name, got.Data, want.Data, 2e-5)
				}
			}
		}
	}
}

func TestFunctionsEqualThePortableOnes(t *testing.T) {
	fast := slices.DeleteFunc(available(), func(k kernels) bool { return k.name == portable.name })
	if len(fast) == 0 {
		t.Skip("this processor has only the portable kernels")
	}
	for name, apply := range map[string]func(kernels, Matrix){
		"gelu":      func(k kernels, m Matrix) { k.gelu(m.Data) },
		"softmax":   func(k kernels, m Matrix) { k.softmax(m, 0.2) },
		"normalize": func(k kernels, m Matrix) { k.normalize(m, numbers(m.Rows, 1), numbers(m.Rows+1, 1), 1e-12) },
	} {
		for _, spread := range []float64{0, 0.01, 3, 1000} {
			for _, rows := range []int{1, 37} {
				for _, k := range fast {
					got, want := random(rows, 32, spread), random(rows, 32, spread)
					apply(k, got)
					apply(portable, want)
					expect(t, k.name+" "+name, got.Data, want.Data, 2e-6)
				}
			}
		}
	}
}

func TestAProductBeyondItsOperandsPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it read past the weights")
		}
	}()
	Product(random(8, 16, 1), Factor{Data: numbers(8*4-1, 1), Down: 4, Across: 1}, random(4, 16, 1), false)
}

func BenchmarkProduct(b *testing.B) {
	const rows, terms, cols = 384, 1536, 208
	c, a, x := random(rows, cols, 1), Factor{Data: numbers(rows*terms, 1), Down: terms, Across: 1}, random(terms, cols, 1)
	for _, k := range available() {
		b.Run(k.name, func(b *testing.B) {
			for b.Loop() {
				k.product(c, a, x, false)
			}
			b.ReportMetric(2*rows*terms*cols*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}
