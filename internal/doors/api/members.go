package api

import (
	"cmp"
	"context"
	"time"

	"beadle/internal/doors/console"
	"beadle/internal/ground/auth"
)

// UserEmail is the user in a call's path.
type UserEmail struct {
	Email string `path:"email"`
}

// RoleRequest changes a member's role.
type RoleRequest struct {
	Role auth.Role `json:"role" enum:"viewer,builder,admin,owner"`
}

type setRoleInput struct {
	UserEmail
	Body RoleRequest
}

// InvitationRequest asks for an invitation.
type InvitationRequest struct {
	Email   string    `json:"email"`
	Role    auth.Role `json:"role,omitempty" enum:"viewer,builder,admin,owner" doc:"By default, viewer."`
	Expires time.Time `json:"expires,omitzero" required:"false" doc:"By default in 7 days, and at most in 30."`
}

func (s *Server) memberRoutes() {
	handle(s, call{"GET /members", "listMembers", "List the project's members", auth.Admin},
		func(ctx context.Context, by auth.Caller, _ *nothing) (*reply[List[auth.Member]], error) {
			return whole(s.People.Members(ctx, by.Project))
		})

	handle(s, call{"PUT /members/{email}", "setRole", "Change a member's role", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *setRoleInput) (*nothing, error) {
			return nil, s.People.SetRole(ctx, by, in.Email, in.Body.Role)
		})

	handle(s, call{"DELETE /members/{email}", "removeMember", "Remove a member, and revoke their keys", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *UserEmail) (*nothing, error) {
			return nil, s.People.Remove(ctx, by, in.Email)
		})

	handle(s, call{"GET /invitations", "listInvitations", "List open invitations", auth.Admin},
		func(ctx context.Context, by auth.Caller, _ *nothing) (*reply[List[auth.Invitation]], error) {
			return whole(s.People.Invitations(ctx, by.Project))
		})

	handle(s, call{"POST /invitations", "invite", "Make an invitation, whose token is shown once", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *fromBrowser[InvitationRequest]) (*reply[auth.Invitation], error) {
			invitation, err := s.People.Invite(ctx, by, in.Body.Email, cmp.Or(in.Body.Role, "viewer"), in.Body.Expires)
			invitation.Link = s.Address.Link(console.Origin(in.r), console.JoinPage+"#"+invitation.Token)
			return answer(invitation, err)
		})

	handle(s, call{"DELETE /invitations/{id}", "revokeInvitation", "Revoke an invitation", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *PathID) (*nothing, error) {
			return nil, s.People.RevokeInvitation(ctx, by, in.ID)
		})
}
