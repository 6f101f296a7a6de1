package layout

import (
	"cmp"
	"slices"
)

// alignedTable returns the table without rules that begins at the first line, and how many lines it takes.
func alignedTable(lines []line) (rows [][]string, taken int) {
	if len(lines[0]) < 2 {
		return nil, 0
	}
	var columns, settled []Box
	full, pitch := 0, 0.0
	for i, l := range lines {
		if i > 0 {
			step := l[0].Y() - lines[i-1][0].Y()
			if l[0].table || step > 3.5*l[0].size || full > 1 && step > 1.6*pitch && step > 2*l[0].size {
				break
			}
			pitch = max(pitch, step)
		}
		var fits bool
		if columns, fits = widen(columns, l); !fits || i-taken > 3 {
			break
		}
		if len(l) > 1 {
			full++
		}
		if len(l) > 1 || taken == i && continues(l[0].text) && l[0].Y()-lines[i-1][0].Y() < 1.4*l[0].size {
			taken, settled = i+1, columns
		}
	}
	if full < 2 || full < 3 && len(settled) < 3 || isJustified(lines[:taken]) {
		return nil, 0
	}
	return joinHeaders(cellsOf(lines[:taken], settled, pitch)), taken
}

// widen returns the columns with a line's phrases in them. A phrase that bridges two does not fit.
func widen(columns []Box, l line) (_ []Box, fits bool) {
	columns = slices.Clone(columns)
	for _, p := range l {
		overlaps := func(column Box) bool { return column.Gap(p.Box) < 0 }
		switch countFunc(columns, overlaps) {
		case 0:
			columns = append(columns, p.Box)
		case 1:
			i := slices.IndexFunc(columns, overlaps)
			columns[i] = columns[i].Union(p.Box)
		default:
			return nil, false
		}
	}
	slices.SortFunc(columns, func(a, b Box) int { return cmp.Compare(a.Left, b.Left) })
	return columns, true
}

// isJustified holds for sentences whose spaces were stretched, and happen to lie above each other.
func isJustified(lines []line) bool {
	for i, l := range lines {
		if i > 0 && !continues(l[0].text) {
			return false
		}
		for j := 1; j < len(l); j++ {
			if l[j].Gap(l[j-1].Box) > 1.5*l[j].size {
				return false
			}
		}
	}
	return len(lines) < 4
}

// cellsOf joins a line to the row above if it holds only what wrapped from there.
func cellsOf(lines []line, columns []Box, pitch float64) (rows [][]string) {
	for i, l := range lines {
		wrapped := false
		if i > 0 && len(l) < filled(rows[len(rows)-1]) {
			step := l[0].Y() - lines[i-1][0].Y()
			wrapped = step < 1.4*l[0].size && (step < 0.85*pitch && 2*len(l) <= len(columns) ||
				!slices.ContainsFunc(l, func(p phrase) bool { return !continues(p.text) }))
		}
		if !wrapped {
			rows = append(rows, make([]string, len(columns)))
		}
		row := rows[len(rows)-1]
		for _, p := range l {
			at := slices.IndexFunc(columns, func(column Box) bool { return column.Right >= p.Right })
			row[at] = joinLines(row[at], p.text)
		}
	}
	return rows
}

// joinHeaders moves a name over to its values, where one is set to the left and the others to the right.
func joinHeaders(rows [][]string) [][]string {
	header := rows[0]
	for i := range header {
		if slices.ContainsFunc(rows[1:], func(row []string) bool { return row[i] != "" }) {
			continue
		}
		for _, j := range []int{i + 1, i - 1} {
			if j >= 0 && j < len(header) && header[j] == "" {
				header[i], header[j] = "", header[i]
				break
			}
		}
	}
	return rows
}
