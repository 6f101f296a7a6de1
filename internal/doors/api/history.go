package api

import (
	"context"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/auth"
	"beadle/internal/work/history"
)

// Selection is the filters that runs and threads share.
type Selection struct {
	Page
	Target string `query:"target" doc:"A kind, KIND/NAME for any version, or KIND/NAME@3."`
	User   string `query:"user" doc:"The end user's id."`
	Test   string `query:"test" enum:"true,false" doc:"Only tests, or none."`
	Search string `query:"q" maxLength:"1000" doc:"Text to find in ids, inputs, outputs and errors, in any case."`
}

func (in Selection) filter() history.Filter {
	f := history.Filter{Target: in.Target, User: in.User, Search: in.Search, Before: in.Cursor}
	if in.Test != "" {
		f.Test = new(in.Test == "true")
	}
	return f
}

type listRunsInput struct {
	Selection
	Status string    `query:"status" enum:"running,waiting,done,failed,cancelled"`
	Thread string    `query:"thread" doc:"Only this thread's, with their inputs and outputs whole."`
	Parent string    `query:"parent" doc:"Only those that follow from this run."`
	Since  time.Time `query:"since" doc:"Only those that started at this time or later."`
	Until  time.Time `query:"until" doc:"Only those that started before this time."`
}

type statsInput struct {
	Target string    `query:"target" doc:"A kind, or KIND/NAME."`
	Since  time.Time `query:"since" doc:"Rounded down to the hour. By default, 24 buckets before until."`
	Until  time.Time `query:"until" doc:"Rounded up to the hour. By default, now."`
	Bucket string    `query:"bucket" enum:"hour,day" default:"hour" doc:"Days are counted from since."`
}

func (s *Server) history(by auth.Caller) history.Reader {
	return history.Reader{DB: s.Runs.DB, Project: by.Project}
}

func scanned[T any](page history.Page[T], err error) (*reply[List[T]], error) {
	return answer(List[T](page), err)
}

func (s *Server) historyRoutes() {
	handle(s, call{"GET /runs", "listRuns", "List runs, newest first. A short page may still have a next", auth.Read},
		func(ctx context.Context, by auth.Caller, in *listRunsInput) (*reply[List[history.RunRecord]], error) {
			f := in.filter()
			f.Status, f.Thread, f.Parent, f.Since, f.Until = run.Status(in.Status), in.Thread, in.Parent, in.Since, in.Until
			return scanned(s.history(by).Runs(ctx, f, in.Limit))
		})

	handle(s, call{"GET /runs/{id}", "getRun", "Get a run", auth.Read},
		func(ctx context.Context, by auth.Caller, in *PathID) (*reply[history.RunRecord], error) {
			r, err := s.history(by).Run(ctx, in.ID)
			r.Made = s.Runs.Linked(by.Project, r.Made)
			return answer(r, err)
		})

	handle(s, call{"GET /threads", "listThreads", "List threads, latest activity first. A short page may still have a next", auth.Read},
		func(ctx context.Context, by auth.Caller, in *Selection) (*reply[List[history.Thread]], error) {
			return scanned(s.history(by).Threads(ctx, in.filter(), in.Limit))
		})

	handle(s, call{"GET /errors", "listErrors", "Read the project's error log, newest first", auth.Read},
		func(ctx context.Context, by auth.Caller, in *Page) (*reply[List[history.ErrorEntry]], error) {
			entries, err := s.history(by).Errors(ctx, in.Cursor, in.Limit+1)
			return paged(*in, entries, func(e history.ErrorEntry) string { return e.ID }, err)
		})

	handle(s, call{"GET /stats", "getStats", "Count runs, errors, latency and spend, by time and by target", auth.Read},
		func(ctx context.Context, by auth.Caller, in *statsInput) (*reply[history.Stats], error) {
			period := history.Period{Since: in.Since, Until: in.Until, Daily: in.Bucket == "day"}
			return answer(s.history(by).Stats(ctx, in.Target, period))
		})
}
