package api

import (
	"context"
	"encoding/json"
	"errors"

	"beadle/internal/contracts/approval"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/work/history"
)

// Decision decides a request for approval.
type Decision struct {
	Decision  string          `json:"decision" enum:"approve,deny"`
	Arguments json.RawMessage `json:"arguments,omitempty" doc:"With approve, all the arguments to run with. Hidden and bound ones keep their values."`
	Note      string          `json:"note,omitempty" maxLength:"10000" doc:"For the model."`
}

type listApprovalsInput struct {
	Page
	Status string `query:"status" enum:"pending,approved,denied,expired,cancelled,decided" doc:"Decided is all but pending, with the last to be decided first."`
	Run    string `query:"run" doc:"Only this run's."`
}

type decideInput struct {
	PathID
	Body Decision
}

// Pause is the state of a project's pause switch.
type Pause struct {
	Paused bool `json:"paused"`
}

func (s *Server) approvalRoutes() {
	desk := func(by auth.Caller) approval.Desk { return approval.Desk{Runs: s.Runs, Privy: by.Has(auth.Approve)} }
	handle(s, call{"GET /approvals", "listApprovals", "List requests for approval, oldest first", auth.Read},
		func(ctx context.Context, by auth.Caller, in *listApprovalsInput) (*reply[List[approval.Approval]], error) {
			filter := approval.Filter{Status: approval.Status(in.Status), Run: in.Run, After: in.Cursor}
			approvals, err := desk(by).List(ctx, by.Project, filter, in.Limit+1)
			return paged(in.Page, approvals, func(a approval.Approval) string { return a.ID }, err)
		})

	handle(s, call{"GET /approvals/{id}", "getApproval", "Get a request for approval", auth.Read},
		func(ctx context.Context, by auth.Caller, in *PathID) (*reply[approval.Approval], error) {
			return answer(desk(by).Get(ctx, by.Project, in.ID))
		})

	handle(s, call{"GET /approvals/{id}/outside", "listOutside", "List the outside content that came before a request, latest first", auth.Read},
		func(ctx context.Context, by auth.Caller, in *PathID) (*reply[List[history.OutsideContent]], error) {
			asked, err := desk(by).Get(ctx, by.Project, in.ID)
			if err != nil {
				return nil, err
			}
			return whole(s.history(by).Outside(ctx, asked.Run, asked.Thread, asked.Created))
		})

	handle(s, call{"POST /approvals/{id}", "decide", "Approve or deny a request", auth.Approve},
		func(ctx context.Context, by auth.Caller, in *decideInput) (*reply[approval.Approval], error) {
			given := approval.Answer{Note: in.Body.Note, Edited: in.Body.Arguments}
			decided, err := desk(by).Decide(ctx, by.Project, in.ID, in.Body.Decision == "approve", given)
			if misfit, ok := errors.AsType[approval.Misfit](err); ok {
				refusal := s.problem(ctx, err)
				for _, p := range misfit {
					refusal.Errors = append(refusal.Errors, definition.Problem{Field: p.Field(), Path: p.Path, Message: p.Message})
				}
				err = refusal
			}
			return answer(decided, err)
		})

	handle(s, call{"GET /pause", "getPause", "Read the project's pause switch", auth.Read},
		func(ctx context.Context, by auth.Caller, _ *nothing) (*reply[Pause], error) {
			paused, err := s.Runs.Paused(ctx, by.Project)
			return answer(Pause{paused}, err)
		})

	handle(s, call{"PUT /pause", "setPause", "Stop every model call and tool in the project, or allow them again", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *struct{ Body Pause }) (*reply[Pause], error) {
			return answer(in.Body, s.Runs.Pause(ctx, by.Project, in.Body.Paused))
		})
}
