package api

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/auth"
	"beadle/internal/work/flow"
)

type retryInput struct {
	PathID
	Wait   bool `query:"wait" default:"true" doc:"With false, the answer comes at once."`
	Stream bool `query:"stream" doc:"Answer with the run's events, from its start."`
}

type eventInput struct {
	PathID
	IdempotencyKey string `header:"Idempotency-Key" doc:"A repeat with the same key does nothing."`
	Body           struct {
		Name string          `json:"name" minLength:"1" doc:"As a wait node has it."`
		Data json.RawMessage `json:"data,omitempty" doc:"Any value, which becomes that node's output."`
	}
}

func (s *Server) flowRoutes() {
	handle(s, call{"POST /runs/{id}/retry", "retryRun", "Have a flow's failed run go on from where it failed", auth.Run},
		func(ctx context.Context, by auth.Caller, in *retryInput) (*huma.StreamResponse, error) {
			w, err := s.Runs.Retry(ctx, by.Project, in.ID)
			return s.follow(ctx, w, err, in.Wait, in.Stream)
		}, s.answers("application/json", reflect.TypeFor[run.Run]()), s.answers("text/event-stream", reflect.TypeFor[run.Event]()))

	handle(s, call{"POST /runs/{id}/events", "postEvent", "Post an event for a flow's wait node", auth.Run},
		func(ctx context.Context, by auth.Caller, in *eventInput) (*nothing, error) {
			return nil, flow.Post(ctx, s.Runs, by.Project, in.ID, flow.Event{Name: in.Body.Name, Data: in.Body.Data, Key: in.IdempotencyKey})
		})
}
