package app

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneRuntime sets it for a server, as far as the operator has not.
func tuneRuntime(postgres bool) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200) // the heap is so small that the default collects dozens of times a second
	}
	// SQLite's writer keeps its processor through much of each wait for the disk, while a core stands idle.
	if os.Getenv("GOMAXPROCS") == "" && !postgres {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	}
}
