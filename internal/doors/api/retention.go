package api

import (
	"context"

	"beadle/internal/ground/auth"
	"beadle/internal/work/retention"
)

// Pruning says how far to go.
type Pruning struct {
	Compact bool `json:"compact,omitempty" doc:"On Postgres, also rewrite the largest tables, which locks them (admin key only)."`
}

func (s *Server) retentionRoutes() {
	handle(s, call{"POST /prune", "prune", "Apply the settings for retention now, and not within the hour", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *struct{ Body *Pruning }) (*reply[retention.Pruned], error) {
			compact := orZero(in.Body).Compact
			if err := by.NeedOperator(); err != nil && compact {
				return nil, err
			}
			done, err := s.Retention.Prune(ctx, by.Project)
			if err == nil && compact {
				err = s.Runs.DB.Compact(ctx)
			}
			return answer(done, err)
		})
}
