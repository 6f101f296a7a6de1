package crew

import "runtime"

// Cores is how many goroutines can compute at once. A server may set GOMAXPROCS above that.
func Cores() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }
