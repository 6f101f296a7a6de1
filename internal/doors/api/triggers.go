package api

import (
	"context"

	"beadle/internal/ground/auth"
	"beadle/internal/work/trigger"
)

// TriggerState is where a flow's trigger stands.
type TriggerState trigger.State

type triggerInput struct {
	Name string `path:"name"`
}

func (s *Server) triggerRoutes() {
	handle(s, call{"GET /flows/{name}/trigger", "getTrigger", "Show a hook's path, or a schedule's next times and last run", auth.Read},
		func(ctx context.Context, by auth.Caller, in *triggerInput) (*reply[TriggerState], error) {
			state, err := trigger.StateOf(ctx, s.Runs, by.Project, in.Name)
			return answer(TriggerState(state), err)
		})
}
