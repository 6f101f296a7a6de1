package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// progress is a bar on a terminal. Elsewhere it shows nothing.
type progress struct {
	out   *os.File
	total int
}

func newProgress(out io.Writer, total int) progress {
	if _, ok := terminal(out); !ok {
		return progress{}
	}
	return progress{out.(*os.File), total}
}

func (b progress) show(done float64, name string) {
	const width = 24
	if filled := int(done * width / float64(max(b.total, 1))); b.out != nil {
		fmt.Fprintf(b.out, "\r\x1b[K%s%s %d/%d %s", strings.Repeat("█", filled), strings.Repeat("░", width-filled), int(done), b.total, brief(name, 36))
	}
}

func (b progress) clear() {
	if b.out != nil {
		fmt.Fprint(b.out, "\r\x1b[K")
	}
}
