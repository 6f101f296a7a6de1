package app

import (
	"runtime/debug"
	"sync/atomic"
	"time"

	"beadle/internal/ground/definition"
)

// restAfterFreeing keeps a stream of publications from forcing one collection after another.
const restAfterFreeing = time.Minute

// freeMemory gives back what is left over, now and after each publication.
func freeMemory(definitions *definition.Store) {
	// Starting and publishing leave more garbage than the whole heap holds, and an idle server would keep it for minutes.
	free := func() {
		debug.FreeOSMemory()
		releaseProgram() // second, since a collection reads the program's types
	}
	go free()
	var freed atomic.Int64
	definitions.OnChange(func(*definition.Catalog) {
		if time.Since(time.Unix(freed.Load(), 0)) > restAfterFreeing {
			freed.Store(time.Now().Unix())
			free()
		}
	})
}
