package knowledge

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/model"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/ground/schema"
	"beadle/internal/work/chunk"
)

// Row is one row of a table. Each is an entry of its own in the index, so it can change alone.
type Row struct {
	ID    string             `json:"id"`
	Cells schema.Map[string] `json:"cells"`
}

// maxRows bounds a table, whose vectors are all in memory before it is stored.
const maxRows = 250_000

// rowMark parts a document's name from a row's id in a key of the index. Neither can hold it.
const rowMark = "\n"

func rowKeys(name string, ids []string) []string {
	keys := make([]string, len(ids))
	for i, rowID := range ids {
		keys[i] = name + rowMark + rowID
	}
	return keys
}

func idsOf(rows []query.ListRowDigestsRow) []string {
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	return ids
}

// readRows returns the chosen columns of a file's sheets. A sheet that lacks any of them is passed over.
func (b Base) readRows(ctx context.Context, source document.Source) (columns []string, rows []Row, err error) {
	tables, err := b.library.Reader.Tables(ctx, source, document.Options{}) // each row is masked below
	if err != nil {
		return nil, nil, err
	}
	columns, seen := []string{}, map[string]bool{}
	for _, table := range tables {
		var places []int
		if places, err = b.Rows.places(table.Columns); err != nil {
			continue
		}
		for _, place := range places {
			if !slices.Contains(columns, table.Columns[place]) {
				columns = append(columns, table.Columns[place])
			}
		}
		for _, cells := range table.Rows {
			var row Row
			for _, place := range places {
				if place < len(cells) && cells[place] != "" {
					row.Cells.Add(table.Columns[place], cells[place])
				}
			}
			if row.Cells == nil {
				continue
			} else if row.ID, err = b.Rows.identify(row.Cells); err != nil {
				return nil, nil, err
			} else if seen[row.ID] && b.Rows.Key != "" {
				return nil, nil, fmt.Errorf("two rows have the %s %q; make it unique, or choose another rows.key", b.Rows.Key, b.Masked(row.ID))
			}
			rows, seen[row.ID] = append(rows, row), true
		}
	}
	if len(columns) > 0 {
		err = nil
	}
	if len(rows) > maxRows {
		return nil, nil, document.TooMany(maxRows, "rows")
	}
	return columns, b.maskRows(rows), err
}

// rereadRows reads the rows that were kept, as the base now wants them.
func (b Base) rereadRows(ctx context.Context, in *intake) (err error) {
	if in.rows, err = b.ListRows(ctx, in.Name, "", math.MaxInt32); fault.KindOf(err) == fault.NotFound {
		return errMoved
	}
	if o := b.Rows; o != nil && o.Columns != nil {
		dropped := func(column string) bool {
			return !strings.EqualFold(column, o.Key) && !slices.ContainsFunc(o.Columns, func(c string) bool { return strings.EqualFold(c, column) })
		}
		in.content.Columns = slices.DeleteFunc(in.content.Columns, dropped)
		for i := range in.rows {
			in.rows[i].Cells = slices.DeleteFunc(in.rows[i].Cells, func(cell schema.Member[string]) bool { return dropped(cell.Key) })
		}
	}
	in.rows = b.maskRows(in.rows)
	return err
}

// maskRows masks rows in place, and drops those that are then the same as another.
func (b Base) maskRows(rows []Row) []Row {
	seen := make(map[string]bool, len(rows))
	for i := range rows {
		b.mask(&rows[i])
	}
	return slices.DeleteFunc(rows, func(row Row) bool {
		repeated := seen[row.ID]
		seen[row.ID] = true
		return repeated
	})
}

// mask masks a row's cells. If its id could give away what was masked, it takes another from what is left.
func (b Base) mask(row *Row) {
	if b.Mask == nil {
		return
	}
	telling := row.ID == shortDigest(row.Cells)
	for i, cell := range row.Cells {
		row.Cells[i].Value = b.MaskedCell(cell.Key, cell.Value)
		telling = telling || cell.Value == row.ID && row.Cells[i].Value != cell.Value
	}
	if telling {
		row.ID = shortDigest(row.Cells)
	}
}

// places finds the chosen columns, in any case, among those of a table.
func (o *RowOptions) places(columns []string) (places []int, err error) {
	chosen := o.Columns
	if chosen == nil {
		chosen = columns
	}
	if o.Key != "" {
		chosen = append([]string{o.Key}, chosen...)
	}
	for _, name := range chosen {
		place := slices.Index(columns, name)
		if place < 0 {
			place = slices.IndexFunc(columns, func(column string) bool { return strings.EqualFold(column, name) })
		}
		if place < 0 {
			return nil, fmt.Errorf("it has no column %q; its columns are %.300s", name, strings.Join(columns, ", "))
		} else if !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places, nil
}

// identify returns the id of a new row.
func (o *RowOptions) identify(cells schema.Map[string]) (string, error) {
	if o == nil || o.Key == "" {
		return shortDigest(cells), nil
	}
	for _, cell := range cells {
		if strings.EqualFold(cell.Key, o.Key) {
			return cell.Value, id.Check("a row's "+o.Key, cell.Value)
		}
	}
	return "", fmt.Errorf("a row has no %s; give each one, or choose another rows.key", o.Key)
}

func line(cells schema.Map[string]) string {
	parts := make([]string, len(cells))
	for i, cell := range cells {
		parts[i] = cell.Key + ": " + strings.Join(strings.Fields(cell.Value), " ")
	}
	return strings.Join(parts, " | ")
}

// entryOf makes a row's cells its text, and its metadata too.
func (b Base) entryOf(name string, labels Labels, row Row, ruler model.Ruler) entry {
	var metadata schema.Map[json.RawMessage]
	_ = json.Unmarshal(labels.Metadata, &metadata) // there may be none
	for _, cell := range row.Cells {
		if _, taken := metadata.Get(cell.Key); !taken && len(cell.Value) <= id.MaxLength {
			metadata.Add(cell.Key, schema.Quote(cell.Value))
		}
	}
	labels.Metadata, _ = schema.Marshal(metadata) // made of parsed JSON
	chunks := chunk.Split(document.Document{Pages: []document.Page{{Text: line(row.Cells)}}}, b.Chunks, ruler)
	return entry{key: name + rowMark + row.ID, name: name, Labels: labels, chunks: chunks}
}
