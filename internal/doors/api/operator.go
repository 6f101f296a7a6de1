package api

import (
	"context"

	"beadle/internal/ground/auth"
)

// ProjectRequest asks for a project.
type ProjectRequest struct {
	ID string `json:"id" doc:"Up to 40 lower-case letters, digits and hyphens, a letter first."`
}

// PasswordReset gives an account a new password.
type PasswordReset struct {
	Password string `json:"password"`
}

type resetInput struct {
	UserEmail
	Body PasswordReset
}

// operatorRoutes reach beyond one project, so no scope admits to them: [auth.People] says who may.
func (s *Server) operatorRoutes() {
	handle(s, call{"POST /projects", "createProject", "Make a project (admin key, or a signed-in owner of default)", anyCaller},
		func(ctx context.Context, by auth.Caller, in *struct{ Body ProjectRequest }) (*reply[auth.Project], error) {
			return answer(s.People.CreateProject(ctx, by, in.Body.ID))
		})

	handle(s, call{"POST /users", "createUser", "Make a user (admin key only)", auth.Own},
		func(ctx context.Context, by auth.Caller, in *struct{ Body auth.NewUser }) (*reply[auth.Member], error) {
			return answer(s.People.CreateUser(ctx, by, in.Body))
		})

	handle(s, call{"PUT /users/{email}/password", "resetPassword", "Reset a user's password (admin key only)", auth.Own},
		func(ctx context.Context, by auth.Caller, in *resetInput) (*nothing, error) {
			return nil, s.People.ResetPassword(ctx, by, in.Email, in.Body.Password)
		})
}
