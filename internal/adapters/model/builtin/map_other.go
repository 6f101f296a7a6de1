//go:build !unix

package builtin

import "os"

func mapFile(path string) (content []byte, release func(), err error) {
	content, err = os.ReadFile(path)
	return content, func() {}, err
}
