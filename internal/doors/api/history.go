package api

import (
	"context"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/auth"
)

func (s *Server) historyRoutes() {
	handle(s, call{"GET /runs", "listRuns", "List runs, newest first", auth.Read},
		func(ctx context.Context, by auth.Caller, in *Page) (*reply[List[run.Run]], error) {
			runs, err := s.Runs.List(ctx, by.Project, in.Cursor, in.Limit+1)
			return paged(*in, runs, func(r run.Run) string { return r.ID }, err)
		})

	handle(s, call{"GET /runs/{id}", "getRun", "Get a run", auth.Read},
		func(ctx context.Context, by auth.Caller, in *RunID) (*reply[run.Run], error) {
			return answer(s.Runs.Get(ctx, by.Project, in.ID))
		})
}
