package api

import (
	"context"
	"time"

	"beadle/internal/ground/auth"
	"beadle/internal/work/trigger"
)

// TriggerState is where a flow's trigger stands.
type TriggerState trigger.State

type triggerInput struct {
	Name string `path:"name"`
}

type cronInput struct {
	Cron     string `query:"cron" required:"true" maxLength:"1000"`
	Timezone string `query:"timezone" default:"UTC"`
}

func (s *Server) triggerRoutes() {
	handle(s, call{"GET /cron", "previewCron", "List the next times at which a schedule would be due", auth.Read},
		func(_ context.Context, _ auth.Caller, in *cronInput) (*reply[List[time.Time]], error) {
			return whole(trigger.Preview(in.Cron, in.Timezone))
		})

	handle(s, call{"GET /flows/{name}/trigger", "getTrigger", "Show a hook's path, or a schedule's next times and last run", auth.Read},
		func(ctx context.Context, by auth.Caller, in *triggerInput) (*reply[TriggerState], error) {
			state, err := trigger.StateOf(ctx, s.Runs, by.Project, in.Name)
			return answer(TriggerState(state), err)
		})
}
