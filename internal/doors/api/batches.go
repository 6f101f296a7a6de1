package api

import (
	"context"
	"net/http"
	"reflect"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/sheet"
	"beadle/internal/work/batch"
)

type batchRowsInput struct {
	PathID
	Page
	Status run.Status `query:"status" enum:"pending,running,waiting,done,failed,cancelled"`
}

type retryBatchInput struct {
	PathID
	Cancelled bool `query:"cancelled" doc:"Run the cancelled rows too."`
}

type batchResultsInput struct {
	PathID
	Format string `query:"format" enum:"xlsx,csv" default:"xlsx"`
}

func (s *Server) batchRoutes() {
	handle(s, call{"POST /batches", "createBatch", "Run a target over every row of a CSV file or sheet", auth.Run}, s.createBatch,
		func(op *huma.Operation) { op.MaxBodyBytes, op.DefaultStatus = MaxUpload, http.StatusAccepted })
	s.describeLargeBody("/batches", reflect.TypeFor[NewBatch](), batchFormFields())

	handle(s, call{"GET /batches", "listBatches", "List batches, newest first", auth.Read},
		func(ctx context.Context, by auth.Caller, in *Page) (*reply[List[batch.Batch]], error) {
			batches, err := s.Batches.List(ctx, by.Project, in.Cursor, in.Limit+1)
			return paged(*in, batches, func(b batch.Batch) string { return b.ID }, err)
		})

	handle(s, call{"GET /batches/{id}", "getBatch", "Get a batch's progress and usage", auth.Read},
		func(ctx context.Context, by auth.Caller, in *PathID) (*reply[batch.Batch], error) {
			return answer(s.Batches.Get(ctx, by.Project, in.ID))
		})

	handle(s, call{"GET /batches/{id}/rows", "listBatchRows", "List a batch's rows, in the file's order", auth.Read},
		func(ctx context.Context, by auth.Caller, in *batchRowsInput) (*reply[List[batch.Row]], error) {
			after, err := in.offset()
			if err != nil {
				return nil, err
			}
			rows, err := s.Batches.Rows(ctx, by, in.ID, in.Status, int64(after), int64(in.Limit+1))
			return paged(in.Page, rows, func(r batch.Row) string { return strconv.FormatInt(r.Number, 10) }, err)
		})

	handle(s, call{"GET /batches/{id}/results", "getBatchResults", "Download a batch's results as they stand", auth.Read}, s.batchResults,
		s.answers(sheet.Formats["xlsx"].ContentType, reflect.TypeFor[string]()), s.answers("text/csv", reflect.TypeFor[string]()))

	handle(s, call{"POST /batches/{id}/cancel", "cancelBatch", "Cancel the rows that have not ended", auth.Run},
		func(ctx context.Context, by auth.Caller, in *PathID) (*reply[batch.Batch], error) {
			return answer(s.Batches.Cancel(ctx, by.Project, in.ID))
		})

	handle(s, call{"POST /batches/{id}/retry", "retryBatch", "Try the failed rows again, where that repeats no change", auth.Run},
		func(ctx context.Context, by auth.Caller, in *retryBatchInput) (*reply[batch.Batch], error) {
			return answer(s.Batches.Retry(ctx, by, in.ID, in.Cancelled))
		})

	handle(s, call{"DELETE /batches/{id}", "deleteBatch", "Delete a batch that has ended, with its rows and results", auth.Run},
		func(ctx context.Context, by auth.Caller, in *PathID) (*nothing, error) {
			return nil, s.Batches.Delete(ctx, by, in.ID)
		})
}

func (s *Server) batchResults(ctx context.Context, by auth.Caller, in *batchResultsInput) (*huma.StreamResponse, error) {
	format := sheet.Formats[in.Format]
	results, err := s.Batches.Results(ctx, by, in.ID, format)
	return &huma.StreamResponse{Body: func(out huma.Context) {
		out.SetHeader("Content-Type", format.ContentType)
		out.SetHeader("Content-Disposition", `attachment; filename="`+in.ID+"."+in.Format+`"`)
		if err := results.Write(ctx, out.BodyWriter()); err != nil {
			s.Log.WarnContext(ctx, "a batch's results broke off", "batch", in.ID, "error", err)
			panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
		}
	}}, err
}
