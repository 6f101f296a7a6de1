package matrix

// available lists the kernels that this processor runs, fastest first.
func available() []kernels {
	neon := portable
	neon.name, neon.products, neon.rows, neon.cols = "neon", []func(*tile){product4x16}, 4, 16
	return []kernels{neon, portable}
}

func product4x16(t *tile)
