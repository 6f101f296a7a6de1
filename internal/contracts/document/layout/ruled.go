package layout

import (
	"slices"
	"sort"

	"beadle/internal/contracts/document"
)

// ruledTables takes out the words that lie in grids of rules.
func ruledTables(drawn []Box, turn int, words []Word) (tables []phrase, rest []Word) {
	rules := make([]Box, len(drawn))
	for i, rule := range drawn {
		rules[i] = rule.Turned(turn)
	}
	for len(rules) > 0 {
		met := 1 // the first so many rules are joined to each other
		for i := 0; i < met; i++ {
			for j := met; j < len(rules); j++ {
				if rules[i].Touches(rules[j], Hair) {
					rules[met], rules[j] = rules[j], rules[met]
					met++
				}
			}
		}
		if table, outside := newGrid(rules[:met]).fill(words); table.table {
			tables, words = append(tables, table), outside
		}
		rules = rules[met:]
	}
	return tables, words
}

// grid is rules that meet.
type grid struct {
	Box
	xs, ys           []float64
	levels, uprights []Box
}

func newGrid(rules []Box) grid {
	g := grid{Box: rules[0]}
	for _, rule := range rules {
		if g.Box = g.Union(rule); rule.Width() > rule.Height() {
			g.ys, g.levels = append(g.ys, rule.Y()), append(g.levels, rule)
		} else {
			g.xs, g.uprights = append(g.xs, rule.X()), append(g.uprights, rule)
		}
	}
	g.xs, g.ys = distinct(append(g.xs, g.Left, g.Right)), distinct(append(g.ys, g.Top, g.Bottom))
	return g
}

func distinct(places []float64) []float64 {
	slices.Sort(places)
	return slices.CompactFunc(places, func(a, b float64) bool { return max(a-b, b-a) <= Hair })
}

// cell returns where a word belongs: in the first column of a cell that spans several.
func (g grid) cell(w Word) (row, column int) {
	edge := g.Left
	for _, rule := range g.uprights {
		if rule.X() < w.X() && rule.Top <= w.Y() && w.Y() <= rule.Bottom {
			edge = max(edge, rule.X())
		}
	}
	return sort.SearchFloat64s(g.ys[1:len(g.ys)-1], w.Y()), sort.SearchFloat64s(g.xs[1:len(g.xs)-1], edge+Hair)
}

// fill returns no table for a frame, a chart, or rules that leave the rows or the columns unmarked.
func (g grid) fill(words []Word) (table phrase, outside []Word) {
	if len(g.xs) < 3 || len(g.ys) < 3 {
		return table, nil
	}
	cells := map[[2]int][]Word{}
	for _, w := range words {
		if !g.Touches(Spanning(w.X(), w.Y(), w.X(), w.Y()), 0) {
			outside = append(outside, w)
			continue
		}
		row, column := g.cell(w)
		cells[[2]int{row, column}] = append(cells[[2]int{row, column}], w)
		table.words = append(table.words, w)
	}
	rows, stacked := make([][]string, len(g.ys)-1), make([]int, len(g.ys)-1)
	for at, held := range cells {
		if rows[at[0]] == nil {
			rows[at[0]] = make([]string, len(g.xs)-1)
		}
		lines := linesOf(phrasesOf(held))
		if len(lines) > 2 && !slices.ContainsFunc(lines, func(l line) bool { return len(l) == 1 && (continues(l[0].text) || isLong(l[0])) }) {
			stacked[at[0]]++
		}
		for _, l := range lines {
			rows[at[0]][at[1]] = joinLines(rows[at[0]][at[1]], l.whole().text)
		}
	}
	if countFunc(rows, func(row []string) bool { return filled(row) > 1 }) < 2 || len(rows) < 4 && slices.Max(stacked) > 1 {
		return phrase{}, nil
	}
	g.repeatMerged(rows)
	return phrase{Box: g.Box, text: tableOf(rows, rightToLeft(table.words)), table: true}, outside
}

// repeatMerged copies a cell that spans rows into each, so that every row is whole by itself.
func (g grid) repeatMerged(rows [][]string) {
	for column := range len(g.xs) - 1 {
		x, starts := (g.xs[column]+g.xs[column+1])/2, []int{0, len(rows)}
		for _, rule := range g.levels {
			if rule.Left < x && x < rule.Right {
				starts = append(starts, min(sort.SearchFloat64s(g.ys, rule.Y()-Hair), len(rows)))
			}
		}
		slices.Sort(starts)
		for i := 1; i < len(starts); i++ {
			spanned := slices.DeleteFunc(slices.Clone(rows[starts[i-1]:starts[i]]), func(row []string) bool { return row == nil })
			hasText := func(row []string) bool { return row[column] != "" }
			if countFunc(spanned, hasText) == 1 {
				text := spanned[slices.IndexFunc(spanned, hasText)][column]
				for _, row := range spanned {
					row[column] = text
				}
			}
		}
	}
}

func tableOf(rows [][]string, rtl bool) string {
	for _, row := range rows {
		if rtl {
			slices.Reverse(row)
		}
	}
	return document.Grid(rows)
}

func filled(row []string) int { return countFunc(row, func(cell string) bool { return cell != "" }) }

func countFunc[T any](list []T, holds func(T) bool) (n int) {
	for _, item := range list {
		if holds(item) {
			n++
		}
	}
	return n
}
