package matrix

import "golang.org/x/sys/cpu"

// available lists the kernels that this processor runs, fastest first.
func available() []kernels {
	avx2 := kernels{
		name: "avx2", products: []func(*tile){product4x8, product4x16, product4x24}, rows: 4, cols: 8,
		gelu: geluAVX2, softmax: softmaxAVX2, normalize: normalizeAVX2,
	}
	avx512 := avx2 // only products take long enough to gain from it
	avx512.name, avx512.rows, avx512.cols = "avx512", 8, 16
	avx512.products = []func(*tile){product8x16, product8x32, product8x48}
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return []kernels{portable}
	case cpu.X86.HasAVX512F:
		return []kernels{avx512, avx2, portable}
	}
	return []kernels{avx2, portable}
}

func product4x8(t *tile)
func product4x16(t *tile)
func product4x24(t *tile)
func product8x16(t *tile)
func product8x32(t *tile)
func product8x48(t *tile)

func geluAVX2(row []float32)
func softmaxAVX2(m Matrix, scale float32)
func normalizeAVX2(m Matrix, gain, bias []float32, epsilon float32)
