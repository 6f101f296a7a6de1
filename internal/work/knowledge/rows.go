package knowledge

import (
	"context"
	"errors"
	"slices"
	"strings"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/ground/schema"
)

// maxRow bounds the text of a row that is written by itself.
const maxRow = 1 << 20

// ListRows returns up to most of a table's rows that come after an id.
func (b Base) ListRows(ctx context.Context, table, after string, most int) ([]Row, error) {
	if _, err := b.document(ctx, table); err != nil {
		return nil, err
	} else if err := id.Check("the cursor", after); err != nil {
		return nil, err
	}
	stored, err := b.library.runs.DB.Read.ListRows(ctx, query.ListRowsParams{
		Project: b.Project, Base: b.Name, Name: table, After: after, Most: int64(most),
	})
	rows := make([]Row, len(stored))
	for i := 0; err == nil && i < len(rows); i++ {
		rows[i].ID = stored[i].ID
		err = schema.Unmarshal(stored[i].Cells, &rows[i].Cells)
	}
	return rows, err
}

// PutRow replaces a row or, if it has no id, adds one. It is searchable when PutRow returns.
func (b Base) PutRow(ctx context.Context, table string, row Row) (Row, error) {
	e, err := b.embedder()
	if err != nil {
		return row, err
	}
	ruler, err := e.job.Ruler(ctx)
	if err != nil {
		return row, upstream(err)
	}
	adding, given := row.ID == "", row.Cells
	err = b.editTable(ctx, table, func(in *intake) (err error) {
		if row.Cells, err = tidy(given, in.content.Columns); err != nil {
			return err
		}
		own := Row{Cells: row.Cells}
		if own.ID, err = b.Rows.identify(own.Cells); err != nil {
			return fault.New(fault.Invalid, "%w", err)
		}
		key := own.ID
		if b.mask(&own); adding {
			row.ID = own.ID
		} else if b.Rows != nil && b.Rows.Key != "" && own.ID == key && key != row.ID {
			return fault.New(fault.Invalid, "the row's %s is its id, and cannot change; add a new row and delete this one", b.Rows.Key)
		}
		more := int64(0)
		switch err := b.findRow(ctx, table, row.ID); {
		case adding && err == nil:
			return fault.New(fault.Conflict, "%s already has the row %q; edit that one", table, row.ID)
		case adding && fault.KindOf(err) == fault.NotFound:
			more = 1
		case err != nil:
			return err
		}
		docs, err := b.embedRows(ctx, e, ruler, in, []Row{row}, func(int) error { return nil })
		if err != nil {
			return upstream(err)
		}
		return b.library.index.Write(ctx, b.Base, docs, nil, func(ctx context.Context, tx db.Tx) error {
			if err := b.touch(in, more)(ctx, tx); err != nil {
				return err
			}
			return b.setRows(ctx, tx, e, in, []Row{row})
		})
	})
	return row, err
}

// DeleteRow removes a row.
func (b Base) DeleteRow(ctx context.Context, table, rowID string) error {
	return b.editTable(ctx, table, func(in *intake) error {
		if err := b.findRow(ctx, table, rowID); err != nil {
			return err
		}
		return b.library.index.Write(ctx, b.Base, nil, rowKeys(table, []string{rowID}), func(ctx context.Context, tx db.Tx) error {
			err := b.touch(in, -1)(ctx, tx)
			if err == nil {
				err = deleteRows(ctx, tx, b.Base, table, []string{rowID})
			}
			return err
		})
	})
}

func (b Base) findRow(ctx context.Context, table, rowID string) (err error) {
	if err = id.Check("the row's id", rowID); err == nil {
		_, err = b.library.runs.DB.Read.GetRow(ctx, query.GetRowParams{Project: b.Project, Base: b.Name, Name: table, ID: rowID})
	}
	if db.Missing(err) {
		err = fault.New(fault.NotFound, "%s has no row %q; list its rows to find the id", table, rowID)
	}
	return err
}

// editTable calls edit with a table as it stands, again for as long as another change gets there first.
func (b Base) editTable(ctx context.Context, table string, edit func(*intake) error) (err error) {
	for err = errMoved; errors.Is(err, errMoved); {
		in := &intake{}
		if in.Document, err = b.document(ctx, table); err != nil {
			return err
		} else if in.Status == pending {
			return fault.New(fault.Conflict, "%s is still being read; try again when it is ready", table)
		}
		if in.content, err = b.content(ctx, table); err != nil {
			return err
		} else if in.content.Columns == nil {
			return fault.New(fault.Invalid, "%s is not kept as rows; give %s the field rows, and upload it again", table, b.Name)
		}
		err = edit(in)
	}
	return err
}

func (b Base) touch(in *intake, more int64) db.Change {
	return func(ctx context.Context, tx db.Tx) error {
		return fenced(tx.TouchTable(ctx, query.TouchTableParams{
			Project: b.Project, Base: b.Name, Name: in.Name, Edit: in.Edit, More: more,
		}))
	}
}

// tidy returns cells as an upload's would be: in the table's order, and without the empty ones.
func tidy(given schema.Map[string], columns []string) (cells schema.Map[string], err error) {
	for _, cell := range given {
		if !slices.Contains(columns, cell.Key) {
			return nil, fault.New(fault.Invalid, "the table has no column %.80q%s", cell.Key, schema.Suggest(cell.Key, columns))
		}
	}
	for _, column := range columns {
		if value, _ := given.Get(column); strings.TrimSpace(value) != "" {
			cells.Add(column, clean(strings.TrimSpace(value)))
		}
	}
	if size := len(line(cells)); size == 0 || size > maxRow {
		return nil, fault.New(fault.Invalid, "a row must hold something, and at most %d MiB", maxRow>>20)
	}
	return cells, nil
}
