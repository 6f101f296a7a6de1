// Package delimited reads CSV and its relatives, whatever parts their cells.
package delimited

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"beadle/internal/contracts/document"
)

// CSV reads cells parted by commas, semicolons, tabs or bars.
var CSV = document.Extractor{Format: document.CSV, Sheets: read}

func read(ctx context.Context, f *document.File) ([]document.Sheet, error) {
	text := f.Text()
	if fenced, ok := strings.CutSuffix(strings.TrimSpace(text), "\n```"); ok && strings.HasPrefix(fenced, "```") { // copied from a chat
		_, text, _ = strings.Cut(fenced, "\n")
	}
	var separator rune
	if first, rest, _ := strings.Cut(text, "\n"); len(first) == 5 && strings.EqualFold(first[:4], "sep=") { // Excel's hint
		separator, text = rune(first[4]), rest
	} else {
		separator = likeliest(text[:min(len(text), 1<<16)])
	}
	if cells(text, byte(separator)) > document.MaxCells {
		return nil, document.ErrTooManyCells
	}
	var rows [][]string
	for in := newReader(text, separator); ctx.Err() == nil; {
		row, err := in.Read()
		if errors.Is(err, io.EOF) {
			return []document.Sheet{{Rows: rows}}, nil
		} else if err != nil {
			return nil, document.Damaged(err)
		}
		rows = append(rows, row)
	}
	return nil, ctx.Err()
}

func newReader(text string, separator rune) *csv.Reader {
	in := csv.NewReader(strings.NewReader(text))
	in.Comma, in.FieldsPerRecord, in.LazyQuotes, in.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return in
}

// likeliest returns the separator that gives most rows the same number of cells. A comma loses a tie,
// since it is the one that values most often hold.
func likeliest(sample string) rune {
	best, most := ',', 0
	for _, separator := range "\t;|," {
		rows, _ := newReader(sample, separator).ReadAll()
		widths := map[int]int{}
		for _, row := range rows {
			if widths[len(row)]++; len(row) > 1 && widths[len(row)] > most && 3*widths[len(row)] > len(rows) {
				best, most = separator, widths[len(row)]
			}
		}
	}
	return best
}
