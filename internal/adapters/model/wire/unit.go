package wire

import "math"

// Unit scales a vector to a length of 1. It reports false for one that has no direction.
func Unit(vector []float32) bool {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	length := math.Sqrt(squares)
	for i, x := range vector {
		vector[i] = float32(float64(x) / length)
	}
	return length > 0 && !math.IsInf(length, 0)
}
