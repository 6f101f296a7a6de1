package api

import (
	"context"
	"time"

	"beadle/internal/ground/auth"
)

// KeyRequest asks for an API key.
type KeyRequest struct {
	Name    string       `json:"name" minLength:"1" doc:"Says in records who acted."`
	Scopes  []auth.Scope `json:"scopes,omitempty" enum:"read,run-reads,run,approve,build,admin,own" uniqueItems:"true" doc:"By default, read and run."`
	Expires time.Time    `json:"expires,omitzero" required:"false" doc:"By default, never. It is cut to the expiry of the key that asks."`
}

func (s *Server) keyRoutes() {
	handle(s, call{"GET /keys", "listKeys", "List API keys", auth.Admin},
		func(ctx context.Context, by auth.Caller, _ *nothing) (*reply[List[auth.Key]], error) {
			return whole(s.Keys.List(ctx, by.Project))
		})

	handle(s, call{"POST /keys", "createKey", "Make an API key, which is shown once", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *struct{ Body KeyRequest }) (*reply[auth.Key], error) {
			if len(in.Body.Scopes) == 0 {
				in.Body.Scopes = []auth.Scope{auth.Read, auth.Run}
			}
			return answer(s.Keys.Create(ctx, by, in.Body.Name, in.Body.Scopes, in.Body.Expires))
		})

	handle(s, call{"DELETE /keys/{id}", "revokeKey", "Revoke an API key", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *PathID) (*nothing, error) {
			return nil, s.Keys.Revoke(ctx, by, in.ID)
		})
}
