package cli

import (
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

	"beadle/internal/contracts/run"
	"beadle/internal/doors/api"
	"beadle/internal/ground/schema"
)

// Session holds what run and chat share.
type Session struct {
	Target string            `arg:"" help:"agent/NAME, prompt/NAME or tool/NAME. A bare NAME is an agent."`
	Thread string            `help:"The conversation to continue."`
	User   string            `help:"The end user's id."`
	Var    map[string]string `placeholder:"NAME=VALUE" mapsep:"none" help:"A value for {{variables.NAME}}."`
	File   []string          `placeholder:"PATH" sep:"none" help:"An image or a text file to attach to the first message."`
	Test   bool              `help:"Simulate the agent's changes. Its reads are real."`
	Remote
}

// request describes the run for an input.
func (s *Session) request(input string) (api.RunRequest, error) {
	req := api.RunRequest{Target: s.Target, Thread: s.Thread, User: s.User, Input: schema.Quote(input), Test: s.Test}
	if !strings.Contains(s.Target, "/") {
		req.Target = "agent/" + s.Target
	} else if strings.HasPrefix(s.Target, "tool/") && strings.TrimSpace(input) != "" {
		if req.Input = json.RawMessage(input); !json.Valid(req.Input) {
			return req, errors.New(`a tool's input is a JSON object, as in '{"order": "A1"}'`)
		}
	}
	if len(s.Var) > 0 {
		req.Variables.RawMessage, _ = schema.Marshal(s.Var) // only text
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
	interruptible, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	f := &follower{Remote: r, show: show}
	err := f.start(interruptible, req)
	for decided := true; err == nil && decided && asker != nil && f.result.Status == run.Waiting; {
		if decided, err = asker.decideAll(interruptible, r, f.runID); decided && err == nil {
			err = f.follow(interruptible)
		}
	}
	if interruptible.Err() != nil && f.runID != "" {
		stop() // a second interrupt ends the program
		err = r.call(ctx, http.MethodPost, "/runs/"+f.runID+"/cancel", nil, &f.result)
	}
	if err != nil {
		return f.result, err
	}
	switch f.result.Status {
	case run.Done:
	case run.Failed:
		err = fmt.Errorf("%s (run %s)", f.result.Error, f.result.ID)
	case run.Waiting:
		err = fmt.Errorf("run %s is waiting for approval; `beadle approvals` lists what it asks", f.result.ID)
	default:
		err = fmt.Errorf("run %s is %s", f.result.ID, f.result.Status)
	}
	return f.result, err
}

type runCmd struct {
	Session
	Input *string `arg:"" optional:"" help:"Text, or JSON for a tool. With - or a pipe, standard input."`
}

func (c *runCmd) Run(ctx context.Context, p *Program) (err error) {
	var (
		input string
		ask   *asker
	)
	_, person := terminal(p.In)
	if person {
		ask = &asker{p, newLines(p.In)}
	}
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
