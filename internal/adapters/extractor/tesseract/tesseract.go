// Package tesseract reads text from pictures with the Tesseract program.
package tesseract

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"beadle/internal/contracts/document"
	"beadle/internal/ground/crew"
	"beadle/internal/ground/fault"
)

// patience is for one picture. A page of noise can take far longer than any page of text.
const patience = 3 * time.Minute

var running = make(chan struct{}, crew.Cores())

// Recognize implements [document.Recognize].
func Recognize(ctx context.Context, picture func() ([]byte, error), languages []string) (string, error) {
	program, err := exec.LookPath("tesseract")
	if err != nil {
		return "", document.ErrNoOCR
	}
	image, err := picture()
	if err != nil {
		return "", err
	}
	select {
	case running <- struct{}{}:
		defer func() { <-running }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	// Mode 1 also turns a page that was scanned sideways or upside down.
	cmd := exec.CommandContext(ctx, program, "stdin", "stdout", "--psm", "1", "-l", cmp.Or(strings.Join(languages, "+"), "eng"),
		"-c", "tessedit_create_hocr=1")
	var complaints strings.Builder
	cmd.Stdin, cmd.Stderr = bytes.NewReader(enlarged(image)), &complaints
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1") // its threads spin, and are slower than one on a busy machine
	text, err := cmd.Output()
	for line := range strings.Lines(complaints.String()) {
		// With several languages it goes on without the missing one, and misreads.
		if name, ok := strings.CutPrefix(line, "Failed loading language "); ok && !strings.Contains(name, "'osd'") {
			name = strings.Trim(name, "'\r\n")
			return "", fault.New(fault.Invalid, "Tesseract lacks the language %q; install it (apt install tesseract-ocr-%s)",
				name, strings.ReplaceAll(name, "_", "-"))
		}
	}
	if ctx.Err() != nil {
		return "", fault.New(fault.TooLarge, "a picture took Tesseract more than %v; scan it again more cleanly", patience)
	} else if err != nil {
		return "", fmt.Errorf("tesseract: %w: %.300s", err, document.OneLine(complaints.String()))
	}
	return layOut(text)
}
