package api

import (
	"context"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/work/agent"
)

func (s *Server) followUpRoutes() {
	handle(s, call{"POST /runs/{id}/follow-ups", "suggestFollowUps", "Get questions that may follow the answer of an agent or a chat flow", auth.Run},
		func(ctx context.Context, by auth.Caller, in *PathID) (*reply[List[string]], error) {
			parent, err := s.history(by).Run(ctx, in.ID)
			if err != nil {
				return nil, err
			} else if parent.Ended.IsZero() {
				return nil, fault.New(fault.Conflict, "run %s has not answered yet; ask again when it is done", parent.ID)
			}
			def, err := s.Runs.TargetOf(ctx, by.Project, parent.ID)
			if err != nil {
				return nil, err
			}
			if spec, ok := def.Spec.(agent.Suggester); !ok || !spec.Suggests().On || parent.Status != run.Done || parent.Blocked != "" {
				return whole[string](nil, nil)
			}
			req := run.Request{Target: parent.Target, User: parent.User, Parent: parent.ID, Simulate: parent.Test}
			if def.Version == 0 {
				req.Trial = definition.Trial{Source: def.Source, Limited: def.Limited, Edition: def.Edition}
			}
			return whole(errand[[]string](ctx, s, by, req))
		})
}
