package batch

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"beadle/internal/contracts/document"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
)

// readTable returns the chosen sheet, if a batch can be made of it.
func (s *Service) readTable(ctx context.Context, file document.Source, sheet string) (t document.Table, err error) {
	tables, err := s.runs.Reader.Tables(ctx, file, document.Options{})
	if err != nil {
		return t, err
	}
	var names []string
	for _, table := range tables {
		names = append(names, table.Name)
	}
	switch i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(sheet)) }); {
	case len(tables) == 1 && sheet == "":
		t = tables[0]
	case i >= 0:
		t = tables[i]
	case sheet == "":
		return t, fault.New(fault.Invalid, "the file has several sheets (%.400s); choose one with sheet, or --sheet", strings.Join(names, ", "))
	case names[0] == "":
		return t, fault.New(fault.Invalid, "a CSV file has no sheets; leave sheet out")
	default:
		return t, fault.New(fault.Invalid, "the file has no sheet %.60q%s", sheet, schema.Suggest(sheet, names))
	}
	switch {
	case len(t.Rows) == 0:
		return t, fault.New(fault.Invalid, "the file has no rows below its header; its first row must name the columns")
	case len(t.Rows) > MaxRows:
		return t, fault.New(fault.TooLarge, "the file has %d rows, and the limit is %d; split it", len(t.Rows), MaxRows)
	case len(t.Columns) > MaxColumns:
		return t, fault.New(fault.TooLarge, "the file has %d columns, and the limit is %d; remove some", len(t.Columns), MaxColumns)
	}
	return t, checkWidth(t)
}

// checkWidth refuses a row that is longer than the header. Most often a value such as 1,5 has been split in two,
// and the row would run on half of it.
func checkWidth(t document.Table) error {
	// In a CSV file, such rows can make the header look like a title. A title is one cell of several words.
	for _, cells := range t.Titles {
		if t.Name == "" && (len(cells) > 1 || !strings.Contains(cells[0], " ")) {
			return fault.New(fault.Invalid, "the rows have more cells than the line %.80q above them; "+
				"if that is the header, put quotes around each value that holds the separator, and if not, remove it", strings.Join(cells, ","))
		}
	}
	named := len(t.Columns)
	for named > 0 && t.Columns[named-1] == "Column "+strconv.Itoa(named) { // as the reader calls one with no name
		named--
	}
	for i := 0; named > 0 && i < len(t.Rows); i++ {
		if strings.Join(t.Rows[i][named:], "") != "" {
			return fault.New(fault.Invalid, "row %d has more cells than the header has names; "+
				"name every column, and put quotes around a value that holds the separator", i+1)
		}
	}
	return nil
}
