package sheets

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// table is one sheet, as its cells are shown.
type table struct {
	id      int64
	name    string // as a range has it
	columns []string
	rows    [][]string // the first is the sheet's second
}

// open reads the sheet, or only the given rows of it, such as 1:1.
func (v *visit) open(ctx context.Context, rows string) (t table, err error) {
	if t, err = v.choose(ctx); err != nil {
		return t, err
	}
	var got struct{ Values [][]string }
	if err = v.get(ctx, "/values/{{item}}", strings.TrimSuffix(t.name+"!"+rows, "!"), &got); err == nil && len(got.Values) > 0 {
		t.columns, t.rows = got.Values[0], got.Values[1:]
	}
	return t, err
}

func (v *visit) choose(ctx context.Context) (table, error) {
	var book struct {
		Sheets []struct {
			Properties struct {
				SheetID int64
				Title   string
				Hidden  bool
			}
		}
	}
	if err := v.get(ctx, "?fields=sheets.properties(sheetId,title,hidden)", "", &book); err != nil {
		return table{}, err
	}
	var titles []string
	for _, sheet := range book.Sheets {
		p := sheet.Properties
		usual := v.tab == "" && !p.Hidden || v.tab == strconv.FormatInt(p.SheetID, 10)
		if titles = append(titles, p.Title); v.Sheet == "" && usual || same(v.Sheet, p.Title) {
			return table{id: p.SheetID, name: "'" + strings.ReplaceAll(p.Title, "'", "''") + "'"}, nil
		}
	}
	sought := fmt.Sprintf("named %.100q", v.Sheet)
	if v.Sheet == "" {
		sought = fmt.Sprintf("with the gid %.20q of its address", v.tab)
	}
	return table{}, fmt.Errorf("the spreadsheet has no sheet %s; its sheets are %.1000s", sought, strings.Join(titles, ", "))
}

func same(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

// places returns the column of each of the cells.
func (t table) places(named cells) (places []int, err error) {
	for _, c := range named {
		matches := func(column string) bool { return column != "" && same(column, c.Key) }
		switch i := slices.IndexFunc(t.columns, matches); {
		case i < 0:
			return nil, fmt.Errorf("the sheet has no column named %.100q; its first row names %.2000q", c.Key, strings.Join(t.columns, ", "))
		case slices.ContainsFunc(t.columns[i+1:], matches):
			return nil, fmt.Errorf("the sheet has two columns named %.100q; rename one", c.Key)
		default:
			places = append(places, i)
		}
	}
	return places, nil
}

// matching returns the places in rows of those that hold all that where names. An empty row never matches.
func (t table) matching(where cells) (found []int, err error) {
	places, err := t.places(where)
	wanted := make([]string, len(where))
	for i, c := range where {
		wanted[i] = template.Plain(c.Value)
	}
	for r, row := range t.rows {
		matches := err == nil && slices.ContainsFunc(row, func(cell string) bool { return cell != "" })
		for i := 0; matches && i < len(places); i++ {
			matches = same(at(row, places[i]), wanted[i])
		}
		if matches {
			found = append(found, r)
		}
	}
	return found, err
}

// at allows for the empty cells at a row's end, which Google leaves out.
func at(row []string, column int) string {
	if column < len(row) {
		return row[column]
	}
	return ""
}

// exact returns a value as a cell is to be given it. A cell keeps 15 digits of a number, so a longer one goes as text.
func exact(value json.RawMessage) json.RawMessage {
	if value[0] != '-' && (value[0] < '0' || value[0] > '9') {
		return value
	}
	digits, _, _ := strings.Cut(strings.ToLower(string(value)), "e")
	if strings.Contains(digits, ".") {
		digits = strings.TrimRight(digits, "0")
	}
	if _, err := strconv.ParseFloat(string(value), 64); err != nil || len(strings.TrimLeft(strings.Replace(digits, ".", "", 1), "-0")) > 15 {
		return schema.Quote(string(value))
	}
	return value
}
