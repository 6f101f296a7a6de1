//go:build unix

package builtin

import (
	"os"
	"syscall"
)

// mapFile returns a file's content without reading it, so that only the pages in use take memory.
func mapFile(path string) (content []byte, release func(), err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return nil, func() {}, err
	}
	content, err = syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	return content, func() { _ = syscall.Munmap(content) }, err
}
