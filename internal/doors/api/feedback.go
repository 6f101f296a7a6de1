package api

import (
	"context"

	"beadle/internal/ground/auth"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/work/feedback"
	"beadle/internal/work/history"
)

// NewRating is a thumb for a run.
type NewRating struct {
	Thumb   feedback.Thumb `json:"thumb" enum:"up,down,none" doc:"It replaces the caller's earlier one, which none takes back."`
	Comment string         `json:"comment,omitempty"`
	EndUser bool           `json:"end_user,omitempty" doc:"It is from the run's end user, and not the caller's own."`
}

// RatedRun is a run, with what people thought of it.
type RatedRun struct {
	history.RunRecord
	Ratings []feedback.Rating `json:"ratings" nullable:"false"`
}

type rateInput struct {
	PathID
	Body NewRating
}

type listRatedInput struct {
	Page
	Thumb  string `query:"thumb" enum:"up,down"`
	Target string `query:"target" doc:"A kind, KIND/NAME for any version, or KIND/NAME@3."`
}

func (s *Server) feedbackRoutes() {
	ratings := func(ctx context.Context, by auth.Caller, in *PathID) (*reply[List[feedback.Rating]], error) {
		if _, err := s.Runs.Get(ctx, by.Project, in.ID); err != nil {
			return nil, err
		}
		return whole(feedback.Of(ctx, s.Runs.DB, by.Project, in.ID))
	}
	handle(s, call{"GET /runs/{id}/feedback", "listRatings", "List the thumbs that a run was given", auth.Read}, ratings)

	handle(s, call{"PUT /runs/{id}/feedback", "rateRun", "Give a run a thumb up or down", auth.RunReads},
		func(ctx context.Context, by auth.Caller, in *rateInput) (*nothing, error) {
			rater := by.Name
			if in.Body.EndUser { // for whom only someone who may start their runs can speak
				if rater = feedback.EndUser; !by.Has(auth.Run) {
					return nil, by.Need(auth.Run)
				}
			}
			return nil, feedback.Give(ctx, s.Runs, by.Project, in.ID, rater, in.Body.Thumb, in.Body.Comment)
		})

	handle(s, call{"GET /feedback", "listRatedRuns", "List the runs that were given a thumb, newest first", auth.Read}, s.listRated)
}

func (s *Server) listRated(ctx context.Context, by auth.Caller, in *listRatedInput) (*reply[List[RatedRun]], error) {
	if id.Check("", in.Cursor) != nil || id.Check("", in.Target) != nil {
		return nil, fault.New(fault.Invalid, "the cursor or the target is not one that Beadle gave")
	}
	filter := feedback.Filter{Thumb: feedback.Thumb(in.Thumb), Target: in.Target, Before: in.Cursor}
	runIDs, err := feedback.Rated(ctx, s.Runs.DB, by.Project, filter, in.Limit+1)
	rated := make([]RatedRun, len(runIDs))
	for i := 0; err == nil && i < len(runIDs); i++ {
		if rated[i].RunRecord, err = s.history(by).Listed(ctx, runIDs[i]); err == nil {
			rated[i].Ratings, err = feedback.Of(ctx, s.Runs.DB, by.Project, runIDs[i])
		}
	}
	return paged(in.Page, rated, func(r RatedRun) string { return r.ID }, err)
}
