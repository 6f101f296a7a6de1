package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// lines reads what a person types. A read that is interrupted stays under way for the next.
type lines struct {
	reader  *bufio.Reader
	pending chan line
}

type line struct {
	text string
	err  error
}

func newLines(r io.Reader) *lines { return &lines{reader: bufio.NewReader(r)} }

// next returns a line without its surrounding space. The last may come together with [io.EOF].
func (l *lines) next(ctx context.Context) (string, error) {
	if l.pending == nil {
		read := make(chan line, 1)
		l.pending = read
		go func() {
			text, err := l.reader.ReadString('\n')
			read <- line{strings.TrimSpace(text), err}
		}()
	}
	select {
	case got := <-l.pending:
		l.pending = nil
		return got.text, got.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// readInput reads all of standard input, which a Windows shell may have encoded as UTF-16.
func (p *Program) readInput() (string, error) {
	text, err := io.ReadAll(transform.NewReader(p.In, unicode.BOMOverride(transform.Nop)))
	return string(text), err
}

// readSecret asks for a value without showing it, or reads it from a pipe.
func (p *Program) readSecret(prompt string) (string, error) {
	if fd, ok := terminal(p.In); ok {
		fmt.Fprintf(p.Err, "%s: ", prompt)
		defer fmt.Fprintln(p.Err)
		value, err := term.ReadPassword(fd)
		return string(value), err
	}
	text, err := p.readInput()
	return strings.TrimRight(text, "\r\n"), err
}

// readPassword asks for the password of whom.
func (p *Program) readPassword(whom string) (string, error) {
	password, err := p.readSecret("Password for " + whom)
	if err == nil && password == "" {
		err = errors.New("no password was given; type one at the prompt, or send it to standard input")
	}
	return password, err
}
