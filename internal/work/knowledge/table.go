package knowledge

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/model"
	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/id"
	"beadle/internal/ground/index"
	"beadle/internal/ground/schema"
	"beadle/internal/work/chunk"
)

// Row is one row of a table. Each is an entry of its own in the index, so it can change alone.
type Row struct {
	ID    string             `json:"id"`
	Cells schema.Map[string] `json:"cells"`
}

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
	tables, err := b.library.Reader.Tables(ctx, source, b.Options)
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
				return nil, nil, fmt.Errorf("two rows have the %s %q; make it unique, or choose another rows.key", b.Rows.Key, row.ID)
			} else if !seen[row.ID] {
				rows, seen[row.ID] = append(rows, row), true
			}
		}
	}
	if len(columns) > 0 {
		err = nil
	}
	return columns, rows, err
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
	return "", fmt.Errorf("a row has no %s: %.200s", o.Key, line(cells))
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

// ingestTable embeds the rows that have changed, a batch at a time, and then removes those that are gone.
func (b Base) ingestTable(ctx context.Context, e embedder, ruler model.Ruler, in *intake) error {
	stored, err := b.library.runs.DB.Read.ListRowDigests(ctx, b.Project, b.Name, in.Name)
	if err == nil && in.Status != pending {
		in.rows, err = b.ListRows(ctx, in.Name, "", len(stored))
	}
	if err != nil {
		return err
	}
	old := make(map[string][]byte, len(stored))
	for _, row := range stored {
		old[row.ID] = row.Digest
	}
	count, recipe := len(in.rows), e.recipe()
	changed := slices.DeleteFunc(in.rows, func(row Row) bool {
		for i := 0; in.Status != pending && i < len(row.Cells); i++ {
			row.Cells[i].Value = b.Masked(row.Cells[i].Value)
		}
		same := bytes.Equal(old[row.ID], digest(row.Cells, in.content.Labels, recipe))
		delete(old, row.ID)
		return same
	})
	done := 0
	for rows := range slices.Chunk(changed, batchSize) {
		done += len(rows)
		err := b.putRows(ctx, e, ruler, in, rows, func(ctx context.Context, tx db.Tx) error {
			return b.progress(ctx, tx, in, 100*done/len(changed), 0)
		})
		if err != nil {
			return err
		}
	}
	gone := slices.Collect(maps.Keys(old))
	content, _ := schema.Marshal(in.content) // text, and labels that were checked
	return b.library.index.Write(ctx, b.Base, nil, append(rowKeys(in.Name, gone), in.Name), func(ctx context.Context, tx db.Tx) error {
		err := b.finish(ctx, tx, e, in, content, count)
		if err == nil {
			_, err = deleteRows(ctx, tx, b.Base, in.Name, gone)
		}
		return err
	})
}

// putRows embeds and stores rows, unless fence refuses.
func (b Base) putRows(ctx context.Context, e embedder, ruler model.Ruler, in *intake, rows []Row, fence db.Change) error {
	entries, stored := make([]entry, len(rows)), make([]query.SetRowParams, len(rows))
	for i, row := range rows {
		entries[i] = b.entryOf(in.Name, in.content.Labels, row, ruler)
		cells, _ := schema.Marshal(row.Cells) // only text
		stored[i] = query.SetRowParams{
			Project: b.Project, Base: b.Name, Name: in.Name, ID: row.ID, Cells: cells, Digest: digest(row.Cells, in.content.Labels, e.recipe()),
		}
	}
	docs, err := e.embedAll(ctx, entries, func(int) error { return nil })
	if err != nil {
		return err
	}
	return b.library.index.Write(ctx, b.Base, docs, nil, func(ctx context.Context, tx db.Tx) error {
		err := fence(ctx, tx)
		for i := 0; err == nil && i < len(stored); i++ {
			err = tx.SetRow(ctx, stored[i])
		}
		return err
	})
}

func deleteRows(ctx context.Context, tx db.Tx, b index.Base, name string, ids []string) (deleted int64, err error) {
	for i := 0; err == nil && i < len(ids); i++ {
		var n int64
		n, err = tx.DeleteRow(ctx, query.DeleteRowParams{Project: b.Project, Base: b.Name, Name: name, ID: ids[i]})
		deleted += n
	}
	return deleted, err
}
