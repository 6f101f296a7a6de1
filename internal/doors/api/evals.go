package api

import (
	"context"
	"reflect"

	"beadle/internal/doors/respond"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/work/eval"
)

// EvalRequest starts a run of an eval.
type EvalRequest struct {
	eval.Conditions
	Wait bool `json:"wait,omitempty" doc:"Answer once it has ended. By default, the answer comes at once."`
}

// ReplayRequest starts a replay.
type ReplayRequest struct {
	eval.Replay
	Wait bool `json:"wait,omitempty" doc:"Answer once it has ended. By default, the answer comes at once."`
}

// NewCase says where a run is to become a case.
type NewCase struct {
	Eval string `json:"eval,omitempty" doc:"An eval's name, which may be new. By default, the first that tests the run's target, or else a new one."`
}

// CasesFile is a file of cases.
type CasesFile struct {
	Name    string `json:"file_name" doc:"It ends in .csv, .tsv, .xlsx or .jsonl."`
	Content string `json:"file_content" doc:"The file in base64."`
}

type startEvalInput struct {
	Name string `path:"name"`
	Body *EvalRequest
}

type listEvalRunsInput struct {
	Page
	Eval string `query:"eval" doc:"Only this eval's."`
}

type adoptInput struct {
	PathID
	Body *NewCase
}

type junitReply struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (s *Server) evalRoutes() {
	handle(s, call{"POST /evals/{name}/runs", "startEval", "Run an eval", auth.Run},
		func(ctx context.Context, by auth.Caller, in *startEvalInput) (*reply[eval.Scorecard], error) {
			body := orZero(in.Body)
			return s.startEval(ctx, by, body.Candidate, body.Wait, func(e definition.Edit) (string, error) {
				return s.Evals.Start(ctx, e, in.Name, body.Conditions)
			})
		})

	handle(s, call{"POST /replays", "startReplay", "Try recent real conversations again, on their recorded tool results", auth.Run},
		func(ctx context.Context, by auth.Caller, in *struct{ Body ReplayRequest }) (*reply[eval.Scorecard], error) {
			return s.startEval(ctx, by, in.Body.Candidate, in.Body.Wait, func(e definition.Edit) (string, error) {
				return s.Evals.Replay(ctx, e, in.Body.Replay)
			})
		})

	handle(s, call{"GET /eval-runs", "listEvalRuns", "List the runs of evals and replays, newest first", auth.Read},
		func(ctx context.Context, by auth.Caller, in *listEvalRunsInput) (*reply[List[eval.Scorecard]], error) {
			return scanned(s.Evals.List(ctx, by.Project, in.Eval, in.Cursor, in.Limit))
		})

	handle(s, call{"GET /eval-runs/{id}", "getEvalRun", "Get the progress and tally of an eval's run", auth.Read},
		func(ctx context.Context, by auth.Caller, in *PathID) (*reply[eval.Scorecard], error) {
			return answer(s.Evals.Get(ctx, by.Project, in.ID))
		})

	handle(s, call{"GET /eval-runs/{id}/cases", "listEvalCases", "Get how each case has done so far", auth.Read},
		func(ctx context.Context, by auth.Caller, in *PathID) (*reply[List[eval.CaseScore]], error) {
			_, scores, err := s.scores(ctx, by, in.ID)
			return whole(scores, err)
		})

	const xmlType = "application/xml"
	handle(s, call{"GET /eval-runs/{id}/junit", "getEvalJUnit", "Get the results as JUnit XML", auth.Read},
		func(ctx context.Context, by auth.Caller, in *PathID) (*junitReply, error) {
			card, scores, err := s.scores(ctx, by, in.ID)
			if err != nil {
				return nil, err
			}
			doc, err := eval.JUnit(card, scores)
			return &junitReply{xmlType, doc}, err
		}, s.answers(xmlType, reflect.TypeFor[string]()))

	handle(s, call{"POST /runs/{id}/case", "makeCase", "Add a run, with the turns before it, to an eval as a case", auth.Build},
		func(ctx context.Context, by auth.Caller, in *adoptInput) (*reply[eval.Adoption], error) {
			return answer(s.Evals.Adopt(ctx, edit(by, false), in.ID, orZero(in.Body).Eval))
		})

	handle(s, call{"POST /eval-cases", "readCases", "Read a file as cases, and store nothing", auth.Build}, s.readCases)
}

func (s *Server) startEval(
	ctx context.Context,
	by auth.Caller,
	c eval.Candidate,
	wait bool,
	start func(definition.Edit) (string, error),
) (*reply[eval.Scorecard], error) {
	if err := by.Need(auth.Build); err != nil && c.Unpublished() {
		return nil, err
	}
	runID, err := start(edit(by, false))
	if err != nil {
		return nil, err
	} else if wait {
		return answer(s.Evals.Await(ctx, by.Project, runID))
	}
	return answer(s.Evals.Get(ctx, by.Project, runID))
}

func (s *Server) scores(ctx context.Context, by auth.Caller, runID string) (card eval.Scorecard, scores []eval.CaseScore, err error) {
	if card, err = s.Evals.Get(ctx, by.Project, runID); err == nil {
		scores, err = s.Evals.Scores(ctx, card)
	}
	return card, scores, err
}

func (s *Server) readCases(_ context.Context, _ auth.Caller, in *struct{ Body CasesFile }) (*reply[List[Object]], error) {
	data, err := respond.Base64(in.Body.Content)
	if err != nil {
		return nil, fault.New(fault.Invalid, "file_content %w", err)
	} else if !definition.IsData(in.Body.Name) {
		return nil, fault.New(fault.Invalid, "%.80q is not a .csv, .tsv, .xlsx or .jsonl file", in.Body.Name)
	}
	items, problems := eval.ReadCases(s.Runs.Reader, definition.File{Name: in.Body.Name, Data: data})
	cases := make([]Object, len(items))
	for i, item := range items {
		cases[i].RawMessage = item.JSON
	}
	return whole(cases, problems.Err())
}
