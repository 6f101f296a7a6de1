package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/schema"
)

// Row is the state of one row.
type Row struct {
	Number   int64              `json:"number" doc:"From 1, not counting the header or empty rows."`
	Cells    schema.Map[string] `json:"cells,omitempty" doc:"Only for the batch's creator."`
	Status   run.Status         `json:"status" enum:"pending,running,waiting,done,failed,cancelled"`
	Output   json.RawMessage    `json:"output" doc:"Null until the row is done."`
	Error    string             `json:"error" doc:"On a row that is done, a warning about its output."`
	Withheld bool               `json:"withheld,omitzero" doc:"The output and the error are only for the batch's creator."`
	Run      string             `json:"run" doc:"Its latest run, if it has one."`
}

// Rows returns the rows after a number, in order. A status that is not empty chooses among them.
func (s *Service) Rows(ctx context.Context, by auth.Caller, batchID string, status run.Status, after, most int64) ([]Row, error) {
	b, err := s.find(ctx, by.Project, batchID)
	if err != nil {
		return nil, err
	}
	return b.page(ctx, b.madeBy(by), status, after, most)
}

// madeBy reports whether a caller may see the cells. Any of them may be hidden from the trace, even by a tool
// that a run comes to call, so they are shown only to whoever sent them.
func (b *stored) madeBy(caller auth.Caller) bool { return caller.Identity() == b.Creator }

func (b *stored) page(ctx context.Context, privy bool, status run.Status, after, most int64) (rows []Row, err error) {
	var found []query.BatchRow
	if status == "" {
		found, err = b.runs.DB.Read.ListBatchRows(ctx, b.ID, after, after+most)
	} else {
		found, err = b.runs.DB.Read.ListBatchRowsOf(ctx, query.ListBatchRowsOfParams{Batch: b.ID, Status: string(status), After: after, Most: most})
	}
	rows = make([]Row, len(found))
	for i := 0; err == nil && i < len(found); i++ {
		rows[i], err = b.show(ctx, found[i], privy)
	}
	return rows, err
}

func (b *stored) show(ctx context.Context, row query.BatchRow, privy bool) (shown Row, err error) {
	shown = Row{Number: row.Number, Status: run.Status(row.Status), Run: row.Run, Output: json.RawMessage("null")}
	var (
		cells []string
		kept  result
	)
	switch shown.Status {
	case run.Running:
		shown.Run, err = b.runOf(ctx, row)
		shown.Run = cmp.Or(shown.Run, row.Run)
	case run.Done, run.Failed:
		err = b.unseal(row.Result, &kept)
	}
	if privy && err == nil {
		err = b.unseal(row.Cells, &cells)
	}
	for i, cell := range cells {
		shown.Cells.Add(b.Mapping.Columns[i], cell)
	}
	if shown.Withheld = kept.Private && !privy; shown.Withheld {
		return shown, err
	}
	if shown.Error = kept.Error; kept.Refusal != "" {
		shown.Error = strings.TrimSuffix(kept.Refusal+". It had failed with: "+kept.Error, ". It had failed with: ")
	}
	if kept.Output != nil {
		shown.Output = kept.Output
	}
	return shown, err
}
