package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"beadle/internal/ground/excerpt"
)

// plain drops the control characters with which a model's or a tool's text could drive a terminal, or
// reorder what it shows.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text)
}

// brief makes text fit on part of a line.
func brief(text string, width int) string { return excerpt.Line(plain(text), width) }

// table prints a row for each item, below headings that are separated by tabs.
func table[T any](w io.Writer, headings string, items []T, row func(T) []any) error {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, headings)
	for _, item := range items {
		var cells []string
		for _, cell := range row(item) {
			text := fmt.Sprint(cell)
			if t, ok := cell.(time.Time); ok && t.IsZero() {
				text = "-"
			} else if ok {
				text = t.Local().Format(time.DateTime)
			}
			cells = append(cells, brief(text, 100))
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	return columns.Flush()
}
