package cli

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"beadle/internal/work/flow"

	"beadle/internal/contracts/run"
	"beadle/internal/doors/api"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
)

// Session holds what run and chat share.
type Session struct {
	Target   string            `arg:"" help:"agent/NAME, flow/NAME, prompt/NAME or tool/NAME. A bare NAME is an agent, or else a flow."`
	Thread   string            `help:"The conversation to continue."`
	User     string            `help:"The end user's id."`
	Var      map[string]string `placeholder:"NAME=VALUE" mapsep:"none" help:"A value for {{variables.NAME}}."`
	Metadata map[string]string `placeholder:"NAME=VALUE" mapsep:"none" help:"A value for {{metadata.NAME}}."`
	File     []string          `placeholder:"PATH" sep:"none" help:"A document or an image to attach to the first message."`
	Test     bool              `help:"Simulate the changes. Reads are real."`
	Debug    bool              `help:"Add each agent's configuration, and each node's input, to the trace."`
	Remote

	node   string
	sample *flow.Sample
}

// find gives a bare name its kind, and reports a target that does not exist.
func (s *Session) find(ctx context.Context) error {
	ref, err := definition.ParseRef(s.Target)
	if err != nil {
		return err
	}
	kinds := []string{ref.Kind}
	if ref.Kind == "" {
		kinds = []string{"agent", "flow"}
	}
	var first error
	for _, ref.Kind = range kinds {
		err := s.call(ctx, http.MethodGet, "/definitions/"+ref.Latest().String(), nil, nil)
		if refused, ok := errors.AsType[*api.Failure](err); err == nil || ok && refused.Status == http.StatusForbidden { // a key may run without reading
			s.Target = ref.String()
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

// request describes the run for an input.
func (s *Session) request(input string) (api.RunRequest, error) {
	req := api.RunRequest{
		Target: s.Target, Thread: s.Thread, User: s.User, Input: schema.Quote(input), Test: s.Test, Debug: s.Debug, Node: s.node, Sample: s.sample,
	}
	switch text := strings.TrimSpace(input); {
	case text == "":
	case strings.HasPrefix(s.Target, "tool/"):
		if req.Input = json.RawMessage(text); !json.Valid(req.Input) {
			return req, errors.New(`a tool's input is a JSON object, as in '{"order": "A1"}'`)
		}
	case strings.HasPrefix(s.Target, "flow/") && (text[0] == '{' || text[0] == '[') && json.Valid([]byte(text)):
		req.Input = json.RawMessage(text)
	}
	if len(s.Var) > 0 {
		req.Variables.RawMessage, _ = schema.Marshal(s.Var) // only text
	}
	if len(s.Metadata) > 0 {
		req.Metadata.RawMessage, _ = schema.Marshal(s.Metadata)
	}
	for _, path := range s.File {
		data, err := os.ReadFile(path)
		if err != nil {
			return req, fmt.Errorf("--file: %w", err)
		}
		req.Files = append(req.Files, api.File{Name: filepath.Base(path), Content: base64.StdEncoding.EncodeToString(data)})
	}
	return req, nil
}

// turn makes one run and shows it. With an asker, the run's approvals are decided in place.
func (s *Session) turn(ctx context.Context, p *Program, input string, asker *asker) (*run.Run, error) {
	req, err := s.request(input)
	if s.File = nil; err != nil {
		return nil, err
	}
	view := &screen{Program: p}
	defer view.endLine()
	result, err := s.drive(ctx, req, view.show, asker)
	if result != nil {
		s.Thread = result.Thread
	}
	return result, err
}

// drive starts a run and follows it. It returns an error unless the run is done. An interrupt cancels it.
func (r *Remote) drive(ctx context.Context, req api.RunRequest, show func(run.Event), asker *asker) (*run.Run, error) {
	f := &follower{Remote: r, show: show}
	return f.drive(ctx, func(ctx context.Context) error { return f.start(ctx, req) }, asker)
}

func (f *follower) drive(ctx context.Context, begin func(context.Context) error, asker *asker) (*run.Run, error) {
	interruptible, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	err := begin(interruptible)
	for goesOn := true; err == nil && goesOn && f.result.Status == run.Waiting; {
		seen := f.lastEvent
		if goesOn = false; asker != nil {
			goesOn, err = asker.decideAll(interruptible, f.Remote, f.runID)
		}
		if err == nil && (f.awaitAlarm(interruptible) || goesOn) {
			err = f.follow(interruptible)
			goesOn = f.lastEvent != seen || f.alarmNear()
		}
	}
	if interruptible.Err() != nil && f.runID != "" {
		stop() // a second interrupt ends the program
		err = f.call(ctx, http.MethodPost, "/runs/"+f.runID+"/cancel", nil, &f.result)
	}
	if err != nil {
		return f.result, err
	}
	switch f.result.Status {
	case run.Done:
	case run.Failed:
		err = fmt.Errorf("%s (run %s)", f.result.Error, f.result.ID)
	case run.Waiting:
		err = fmt.Errorf("run %s is waiting %s", f.result.ID, f.awaited())
	default:
		err = fmt.Errorf("run %s is %s", f.result.ID, f.result.Status)
	}
	return f.result, err
}

type runCmd struct {
	Session
	Input  *string `arg:"" optional:"" help:"Text, or JSON for a tool or a flow. With - or a pipe, standard input."`
	Node   string  `help:"Try this one node of a flow, as a test."`
	Sample string  `placeholder:"JSON" help:"The state that the node finds: nodes, scratchpad, context, item, args and error."`
}

func (c *runCmd) Run(ctx context.Context, p *Program) (err error) {
	if c.node = c.Node; c.Sample != "" {
		if err := json.Unmarshal([]byte(c.Sample), &c.sample); err != nil {
			return fmt.Errorf(`--sample is a JSON object, as in '{"nodes": {"read": "some text"}}': %w`, err)
		}
	}
	if !strings.Contains(c.Target, "/") {
		if err := c.find(ctx); err != nil {
			return err
		}
	}
	input, ask := "", p.asker()
	person := ask != nil
	if c.Input == nil && !person || c.Input != nil && *c.Input == "-" {
		if input, err = p.readInput(); err != nil {
			return err
		}
	} else if c.Input != nil {
		input = *c.Input
	}
	_, err = c.turn(ctx, p, input, ask)
	return err
}
