//go:build !amd64 && !arm64

package matrix

func available() []kernels { return []kernels{portable} }
