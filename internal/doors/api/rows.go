package api

import (
	"context"
	"encoding/json"

	"beadle/internal/ground/auth"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
	"beadle/internal/work/knowledge"
)

// TableName is the table in a call's path.
type TableName struct {
	BaseName
	Table string `path:"table" doc:"The document's name, percent-encoded."`
}

// RowID is the row in a call's path.
type RowID struct {
	TableName
	ID string `path:"id"`
}

// TableRow is a row as the API shows it.
type TableRow struct {
	ID    string `json:"id"`
	Cells Object `json:"cells"`
}

// Cells writes a row.
type Cells struct {
	Cells Object `json:"cells" doc:"The row's value in each column."`
}

type listRowsInput struct {
	TableName
	Page
}

type addRowInput struct {
	TableName
	Body Cells
}

type putRowInput struct {
	RowID
	Body Cells
}

func (s *Server) rowRoutes() {
	const rows = " /knowledge/{name}/tables/{table}/rows"
	handle(s, call{"GET" + rows, "listRows", "List a table's rows", auth.Build},
		onBase(s, func(ctx context.Context, _ auth.Caller, b knowledge.Base, in *listRowsInput) (*reply[List[TableRow]], error) {
			stored, err := b.ListRows(ctx, in.Table, in.Cursor, in.Limit+1)
			shown := make([]TableRow, len(stored))
			for i, row := range stored {
				shown[i] = showRow(row)
			}
			return paged(in.Page, shown, func(row TableRow) string { return row.ID }, err)
		}))

	handle(s, call{"POST" + rows, "addRow", "Add a row", auth.Build},
		onBase(s, func(ctx context.Context, _ auth.Caller, b knowledge.Base, in *addRowInput) (*reply[TableRow], error) {
			return putRow(ctx, b, in.Table, "", in.Body)
		}))

	handle(s, call{"PUT" + rows + "/{id}", "replaceRow", "Replace a row", auth.Build},
		onBase(s, func(ctx context.Context, _ auth.Caller, b knowledge.Base, in *putRowInput) (*reply[TableRow], error) {
			return putRow(ctx, b, in.Table, in.ID, in.Body)
		}))

	handle(s, call{"DELETE" + rows + "/{id}", "deleteRow", "Delete a row", auth.Build},
		onBase(s, func(ctx context.Context, _ auth.Caller, b knowledge.Base, in *RowID) (*nothing, error) {
			return nil, b.DeleteRow(ctx, in.Table, in.ID)
		}))
}

func putRow(ctx context.Context, b knowledge.Base, table, rowID string, body Cells) (*reply[TableRow], error) {
	var values schema.Map[json.RawMessage]
	_ = json.Unmarshal(body.Cells.RawMessage, &values) // null gives none, which is refused
	row := knowledge.Row{ID: rowID}
	for _, value := range values {
		row.Cells.Add(value.Key, template.Plain(value.Value))
	}
	row, err := b.PutRow(ctx, table, row)
	return answer(showRow(row), err)
}

func showRow(row knowledge.Row) TableRow {
	cells, _ := schema.Marshal(row.Cells) // only text
	return TableRow{row.ID, Object{cells}}
}
