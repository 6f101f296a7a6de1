package sheets

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"beadle/internal/ground/schema"
	"beadle/internal/ground/sheet"
)

// maxRows bounds the rows that one call returns or changes.
const maxRows = 1000

// asText has Google store each value as it is, and never read one as a formula.
const asText = "RAW"

type object = map[string]any

type found struct {
	Columns []string             `json:"columns"`
	Count   int                  `json:"count"` // of all that match
	Rows    []schema.Map[string] `json:"rows"`
}

func (v *visit) find(ctx context.Context) (any, error) {
	t, err := v.open(ctx, "")
	if err != nil {
		return nil, err
	}
	matches, err := t.matching(v.Where)
	if sought := strings.ToLower(v.Contains); sought != "" {
		matches = slices.DeleteFunc(matches, func(r int) bool {
			return !slices.ContainsFunc(t.rows[r], func(cell string) bool { return strings.Contains(strings.ToLower(cell), sought) })
		})
	}
	f := found{Columns: t.columns, Count: len(matches)}
	matches = matches[min(int(v.Skip), len(matches)):]
	var named []int
	for i, column := range t.columns {
		if column != "" && slices.Index(t.columns, column) == i {
			named = append(named, i)
		}
	}
	for _, r := range matches[:min(int(v.Limit), len(matches))] {
		var row schema.Map[string]
		for _, i := range named {
			row.Add(t.columns[i], at(t.rows[r], i))
		}
		f.Rows = append(f.Rows, row)
	}
	return f, err
}

func (v *visit) add(ctx context.Context) (any, error) {
	t, err := v.open(ctx, "1:1")
	if err != nil {
		return nil, err
	} else if at(t.columns, 0) == "" { // Google would put the row wherever it finds the table to begin
		return nil, errors.New("the sheet's first row must name its columns, from A1 on")
	}
	places, err := t.places(v.Values)
	if err != nil {
		return nil, err
	}
	row := slices.Repeat([]json.RawMessage{schema.Quote("")}, slices.Max(places)+1)
	for i, c := range v.Values {
		row[places[i]] = exact(c.Value)
	}
	path := "/values/{{item}}:append?insertDataOption=INSERT_ROWS&valueInputOption=" + asText
	return object{"added": 1}, v.post(ctx, path, t.name+"!A1", object{"values": []any{row}})
}

// pick returns the rows that a change is for.
func (v *visit) pick(ctx context.Context) (t table, rows []int, err error) {
	if t, err = v.open(ctx, ""); err == nil {
		rows, err = t.matching(v.Where)
	}
	switch {
	case err != nil:
		return t, nil, err
	case len(rows) == 0:
		err = errors.New("no row matches, so nothing was changed")
	case len(rows) > 1 && !v.All:
		err = fmt.Errorf("%d rows match, so nothing was changed; name more columns in where, or set all", len(rows))
	case len(rows) > maxRows:
		err = fmt.Errorf("%d rows match, and one call may change %d, so nothing was changed", len(rows), maxRows)
	}
	v.step.Output, _ = schema.Marshal(object{"matched": len(rows)}) // which tells a resend that Google has answered
	return t, rows, err
}

// update writes cell by cell, so that the row's other cells keep their formulas.
func (v *visit) update(ctx context.Context) (any, error) {
	t, rows, err := v.pick(ctx)
	if err != nil {
		return nil, err
	}
	places, err := t.places(v.Values)
	if err != nil {
		return nil, err
	}
	var data []object
	for _, r := range rows {
		for i, c := range v.Values {
			data = append(data, object{"range": fmt.Sprintf("%s!%s%d", t.name, sheet.Letters(places[i]), r+2), "values": [][]any{{exact(c.Value)}}})
		}
	}
	return object{"updated": len(rows)}, v.post(ctx, "/values:batchUpdate", "", object{"valueInputOption": asText, "data": data})
}

func (v *visit) delete(ctx context.Context) (any, error) {
	t, rows, err := v.pick(ctx)
	if err != nil {
		return nil, err
	}
	var requests []object
	for _, r := range slices.Backward(rows) { // so that none moves those still to go
		span := object{"sheetId": t.id, "dimension": "ROWS", "startIndex": r + 1, "endIndex": r + 2}
		requests = append(requests, object{"deleteDimension": object{"range": span}})
	}
	return object{"deleted": len(rows)}, v.post(ctx, ":batchUpdate", "", object{"requests": requests})
}
