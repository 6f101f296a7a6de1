package compose

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"beadle/internal/ground/sheet"
)

// tables returns the content's, each with the text of the heading before it.
func (s Source) tables() (tables []Block, err error) {
	s.Load = nil
	blocks, err := s.Blocks()
	var heading Text
	for _, b := range blocks {
		if b.Kind == Heading {
			heading = b.Text
		}
		if b.Kind == Table {
			b.Text, heading = heading, nil
			tables = append(tables, b)
		}
	}
	return tables, err
}

// Sheets returns the format of a spreadsheet. It holds the content's tables or, if there are none, reads it as CSV.
func Sheets(format sheet.Format) Format {
	return func(s Source) ([]byte, error) {
		tables, err := s.tables()
		if err == nil && tables == nil && !s.isHTML() {
			tables, err = fromCSV(s.unfenced())
		}
		if err != nil {
			return nil, err
		} else if tables == nil {
			return nil, errors.New("the content has no table")
		}
		var file bytes.Buffer
		w := format.NewWriter(&file)
		for _, t := range tables {
			widths, _ := t.Widths()
			w.Begin(t.Text.String(), widths)
			for _, row := range t.Rows {
				cells := texts(row)
				if len(cells) > format.MaxColumns || slices.ContainsFunc(cells, func(cell string) bool { return len(format.Split(cell)) > 1 }) {
					return nil, errors.New("a table has more columns, or a longer cell, than a sheet can hold; write CSV")
				} else if err := w.Write(cells); err != nil {
					return nil, err
				}
			}
		}
		err = w.Close()
		return file.Bytes(), err
	}
}

// separator is whichever parts the heading into the most cells.
func separator(content string) (best rune) {
	most := -1
	for _, comma := range ",\t;" {
		reader := csv.NewReader(strings.NewReader(content))
		reader.Comma = comma
		if heading, _ := reader.Read(); len(heading) > most { // a failure is met again with the whole
			best, most = comma, len(heading)
		}
	}
	return best
}

func fromCSV(content string) ([]Block, error) {
	if strings.HasPrefix(strings.TrimSpace(content), "|") {
		return nil, errors.New("the table lacks the line below its heading, with a --- for each column")
	}
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma = separator(content)
	records, err := reader.ReadAll()
	switch {
	case err != nil:
		return nil, fmt.Errorf("the content has no Markdown table, and is not CSV: %w", err)
	case records == nil:
		return nil, nil
	case len(records)*len(records[0]) > maxCells:
		return nil, errTooManyCells
	}
	table := Block{Kind: Table, Rows: make([][]Cell, len(records))}
	for i, record := range records {
		for _, field := range record {
			table.Rows[i] = append(table.Rows[i], Cell{Text: Text{{Text: field}}})
		}
	}
	return []Block{table}, nil
}
