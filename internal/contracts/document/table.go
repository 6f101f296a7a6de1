package document

import (
	"slices"
	"strconv"
	"strings"
)

// Table is rows under named columns. The names are unique, and each row has a cell for each.
type Table struct {
	Name    string
	Columns []string
	Rows    [][]string
	// Titles are the values of each line that was dropped from above the header.
	Titles [][]string
}

// Sheet is cells as they were laid out, with any titles above the header. Rows may differ in length.
type Sheet struct {
	Name string
	Rows [][]string
}

// split returns the lines above the header, and the rows from it on, without those that are empty.
func (s Sheet) split() (titles, rows [][]string) {
	rows = compact(s.Rows)
	sample := rows[:min(len(rows), 50)]
	counts := make([]int, len(sample))
	for i, row := range sample {
		counts[i] = len(values(row))
	}
	if len(rows) < 2 {
		return nil, rows
	}
	usual := slices.Sorted(slices.Values(counts))[len(counts)*3/4]
	for i, row := range sample[:len(sample)-1] {
		// A header may leave a few columns unnamed, most often the first.
		if 2*counts[i] > usual || 2*counts[i] == usual && (row[0] == "" || usual > 4) {
			break
		}
		titles = append(titles, values(row))
	}
	if titles != nil {
		rows = compact(rows[len(titles):])
	}
	return titles, rows
}

// values returns what a row says, counting a merged cell once.
func values(row []string) []string {
	filled := slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" })
	if len(filled) > 1 && !slices.ContainsFunc(filled, func(cell string) bool { return cell != filled[0] }) {
		return filled[:1]
	}
	return filled
}

// compact trims the cells and drops empty rows and columns, in place.
func compact(rows [][]string) [][]string {
	var used []bool
	rows = slices.DeleteFunc(rows, func(row []string) bool {
		empty := true
		for i := range row {
			if row[i] = strings.TrimSpace(row[i]); row[i] != "" {
				used = append(used, make([]bool, max(0, i+1-len(used)))...)
				used[i], empty = true, false
			}
		}
		return empty
	})
	for r, row := range rows {
		rows[r] = row[:0]
		for i, cell := range row[:min(len(row), len(used))] {
			if used[i] {
				rows[r] = append(rows[r], cell)
			}
		}
	}
	return rows
}

func width(rows [][]string) (n int) {
	for _, row := range rows {
		n = max(n, len(row))
	}
	return n
}

// Markdown returns the name as a heading, then any titles, then the table.
func (s Sheet) Markdown() string {
	above, rows := s.split()
	titles := make([]string, len(above))
	for i, cells := range above {
		titles[i] = OneLine(strings.Join(cells, " "))
	}
	if len(rows) == 0 {
		return ""
	}
	return Blocks(Heading(2, s.Name), Blocks(titles...), Grid(rows))
}

// Grid returns rows as a Markdown table, with the first as its header. It may change them. Merged cells and
// padding can multiply a small file, so it stops once it is past [MaxText], for which the file is refused.
func Grid(rows [][]string) string {
	rows = compact(rows)
	columns := width(rows)
	var b strings.Builder
	for r, row := range rows {
		for _, cell := range row {
			b.WriteString("| ")
			b.WriteString(strings.ReplaceAll(OneLine(cell), "|", `\|`))
			b.WriteByte(' ')
		}
		b.WriteString(strings.Repeat("|  ", columns-len(row)))
		if b.WriteString("|\n"); r == 0 {
			b.WriteString(strings.Repeat("| --- ", columns) + "|\n")
		} else if b.Len() > MaxText+1 {
			break
		}
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func newTable(name string, rows [][]string, o Options) Table {
	t := Table{Name: o.Masked(clean(name)), Columns: make([]string, width(rows)), Rows: rows[1:]}
	copy(t.Columns, rows[0])
	taken := map[string]int{}
	for i, column := range t.Columns {
		if column = o.Masked(OneLine(clean(column))); column == "" {
			column = "Column " + strconv.Itoa(i+1)
		}
		for taken[column]++; taken[column] > 1; taken[column]++ {
			column += " " + strconv.Itoa(taken[column])
		}
		t.Columns[i] = column
	}
	for r, row := range t.Rows {
		for i := range row {
			row[i] = clean(row[i])
		}
		if len(o.Mask) > 0 {
			o.maskRow(t.Columns, row)
		}
		t.Rows[r] = append(slices.Clip(row), make([]string, len(t.Columns)-len(row))...)
	}
	return t
}
