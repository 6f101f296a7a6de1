package api

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"strconv"

	"beadle/internal/work/flow"

	"github.com/danielgtaylor/huma/v2"

	"beadle/internal/contracts/run"
	"beadle/internal/doors/respond"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
)

// RunRequest starts a run.
type RunRequest struct {
	Target    string          `json:"target" doc:"agent/NAME, flow/NAME, prompt/NAME or tool/NAME, with @3 to pin a version."`
	Input     json.RawMessage `json:"input,omitempty" doc:"Text, or an object for a tool. A flow takes any value."`
	Files     []File          `json:"files,omitempty" doc:"Documents and images, for an agent, a flow or a prompt."`
	Thread    string          `json:"thread,omitempty" doc:"Any id that you pick. An agent's run without one starts a new thread."`
	User      string          `json:"user,omitempty" doc:"The end user's id."`
	Groups    []string        `json:"groups,omitempty" maxItems:"1000" doc:"The end user's groups."`
	Variables Object          `json:"variables,omitzero" required:"false" doc:"Values for {{variables.NAME}}."`
	Metadata  Object          `json:"metadata,omitzero" required:"false" doc:"Values for {{metadata.NAME}}."`
	ShortTerm string          `json:"short_term_memory,omitempty" doc:"Text that an agent knows for this turn only."`
	Wait      *bool           `json:"wait,omitempty" doc:"With false, the answer comes at once."`
	Stream    bool            `json:"stream,omitempty" doc:"Answer with the run's events."`
	Test      bool            `json:"test,omitempty" doc:"An agent's changes are simulated. A tool's are real, and need confirm."`
	Confirm   bool            `json:"confirm,omitempty" doc:"Yes to the changes of a tool's test."`
	Debug     bool            `json:"debug,omitempty" doc:"Add each agent's configuration, and each node's input, to the trace."`
	Source    string          `json:"source,omitempty" doc:"YAML of the target, to run as a test in place of its published version."`
	Node      string          `json:"node,omitempty" doc:"Try this one node of a flow, as a test."`
	Sample    *flow.Sample    `json:"sample,omitempty" doc:"The state that the node finds."`
}

// File is an attachment.
type File = respond.File

type startInput struct {
	IdempotencyKey string `header:"Idempotency-Key" doc:"A repeat with the same key returns the first run."`
	Body           RunRequest
}

type eventsInput struct {
	PathID
	LastEventID string `header:"Last-Event-ID" doc:"Continue after this event."`
}

func (s *Server) runRoutes() {
	handle(s, call{"POST /runs", "startRun", "Start a run", auth.RunReads}, s.start,
		s.answers("application/json", reflect.TypeFor[run.Run]()), s.answers("text/event-stream", reflect.TypeFor[run.Event]()))

	handle(s, call{"GET /runs/{id}/events", "watchRun", "Stream a run's whole trace, then what follows", auth.Read},
		func(ctx context.Context, by auth.Caller, in *eventsInput) (*huma.StreamResponse, error) {
			after, err := strconv.ParseUint(cmp.Or(in.LastEventID, "0"), 10, 62)
			if err != nil {
				return nil, fault.New(fault.Invalid, "Last-Event-ID must be the id of one of this run's events")
			}
			w, err := s.Runs.Watch(ctx, by.Project, in.ID, int64(after), by.Has(auth.Run))
			return s.stream(w), err
		}, s.answers("text/event-stream", reflect.TypeFor[run.Event]()))

	handle(s, call{"POST /runs/{id}/cancel", "cancelRun", "Cancel a run", auth.Run},
		func(ctx context.Context, by auth.Caller, in *PathID) (*reply[run.Run], error) {
			return answer(s.Runs.Cancel(ctx, by.Project, in.ID))
		})
}

func (s *Server) start(ctx context.Context, by auth.Caller, in *startInput) (*huma.StreamResponse, error) {
	body := &in.Body
	files, err := respond.Attached(body.Files)
	if err != nil {
		return nil, err
	}
	wait := body.Wait == nil || *body.Wait
	req := run.Request{
		Via: "api", IdempotencyKey: in.IdempotencyKey, Unwatched: wait && !body.Stream,
		Target: body.Target, Input: body.Input, Thread: body.Thread, User: body.User, Groups: body.Groups,
		Files: files, ShortTerm: body.ShortTerm,
		Variables: body.Variables.RawMessage, Metadata: body.Metadata.RawMessage, Simulate: body.Test, Confirmed: body.Confirm,
	}
	if req.By(by); body.Sample != nil {
		req.Sample, _ = schema.Marshal(body.Sample) // made of parsed JSON
	}
	req.Debug, req.Node, req.Source = body.Debug, body.Node, body.Source
	if body.Debug || body.Node != "" || body.Source != "" { // which show, skip or replace what builders have set
		if err := by.Need(auth.Build); err != nil {
			return nil, err
		}
	}
	w, err := s.Runs.Start(ctx, req)
	return s.follow(ctx, w, err, wait, body.Stream)
}

// follow answers with a run that has just been set going: as it is, once it ends or waits, or as its events.
func (s *Server) follow(ctx context.Context, w *run.Watcher, err error, wait, stream bool) (*huma.StreamResponse, error) {
	if err != nil || stream {
		return s.stream(w), err
	}
	result := w.Run
	if wait {
		if result, err = w.Wait(ctx); err != nil {
			return nil, err
		}
	}
	doc, err := schema.Marshal(&result)
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		ctx.SetHeader("Content-Type", "application/json")
		_, _ = ctx.BodyWriter().Write(append(doc, '\n'))
	}}, err
}

// errand makes a run on a caller's behalf, and returns its output.
func errand[T any](ctx context.Context, s *Server, by auth.Caller, req run.Request) (output T, err error) {
	req.Via = "api"
	req.By(by)
	_, err = s.Runs.Errand(ctx, req, &output)
	return output, err
}
