package api

import (
	"context"

	"beadle/internal/ground/auth"
)

// SetupState is what a stranger may know of the ways in.
type SetupState struct {
	Needed bool `json:"needed" doc:"The server has no user yet."`
	OIDC   bool `json:"oidc" doc:"The server has an identity provider."`
}

// SetupRequest makes the first user.
type SetupRequest struct {
	Token    string `json:"token" doc:"What follows the # in the link that the server printed."`
	Email    string `json:"email"`
	Name     string `json:"name,omitempty"`
	Password string `json:"password"`
}

func (s *Server) setupRoutes() {
	handle(s, call{"GET /setup", "getSetup", "Say whether the server needs its first user", anyone},
		func(ctx context.Context, _ auth.Caller, _ *nothing) (*reply[SetupState], error) {
			needed, err := s.Setup.Needed(ctx)
			return answer(SetupState{needed, s.OIDC != nil}, err)
		})

	handle(s, call{"POST /setup", "setUp", "Make the first user, who owns the project default, and sign in", anyone},
		func(ctx context.Context, _ auth.Caller, in *fromBrowser[SetupRequest]) (*reply[auth.Session], error) {
			session, err := s.Setup.Finish(ctx, in.Body.Token, in.Body.Email, in.Body.Name, in.Body.Password)
			return s.signedIn(in.Exchange, session, err)
		})
}
