// Package local is the sandbox on the server's own machine. Each job is a process that is made from Beadle's own
// binary: a jail around the system's Python, or a JavaScript engine.
package local

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"beadle/internal/contracts/sandbox"
	"beadle/internal/ground/crew"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/schema"
)

// Config is the operator's.
type Config struct {
	// Python is the interpreter's name or path.
	Python string
	Net    *egress.Guard
	// Private is a folder that no script may see, even if it lies among the interpreter's files.
	Private string
}

type local struct {
	Config
	slots chan struct{}

	mu     sync.Mutex
	python *installation // once found
}

// New returns the sandbox. It looks for nothing until a job needs it.
func New(c Config) sandbox.Sandbox {
	return &local{Config: c, slots: make(chan struct{}, 4*crew.Cores())}
}

// attempt is one job under way. Ending its context ends its process.
type attempt struct {
	sandbox.Job
	net  *egress.Guard // nil if it has no network
	stop context.CancelCauseFunc

	mu      sync.Mutex
	printed bytes.Buffer
	outcome sandbox.Outcome
}

func (l *local) Run(ctx context.Context, job sandbox.Job) (_ sandbox.Outcome, err error) {
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-ctx.Done():
		return sandbox.Outcome{}, context.Cause(ctx)
	}
	a := &attempt{Job: job}
	ctx, cancel := context.WithTimeoutCause(ctx, job.Timeout, job.OutOfTime())
	defer cancel()
	ctx, a.stop = context.WithCancelCause(ctx)
	if job.Network != nil {
		a.net = l.Net.Within(job.Network.Reach)
		defer a.net.Close()
	}
	if job.Language == sandbox.Python {
		err = l.runPython(ctx, a)
	} else {
		err = runJavaScript(ctx, a)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.outcome.Printed = strings.ToValidUTF8(a.printed.String(), "\uFFFD")
	return a.outcome, err
}

// child returns a command that runs this binary under another name, with none of its environment.
func child(ctx context.Context, name string) (*exec.Cmd, error) {
	self := "/proc/self/exe" // which is still this release after an upgrade has replaced the file
	if runtime.GOOS != "linux" {
		var err error
		if self, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	cmd := exec.CommandContext(ctx, self)
	cmd.Args, cmd.Env, cmd.WaitDelay = []string{name}, []string{"GOMAXPROCS=1", "GOGC=400"}, time.Second
	return cmd, nil
}

// Write takes what the script prints.
func (a *attempt) Write(text []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	room := sandbox.MaxPrinted - a.printed.Len()
	if a.printed.Write(text[:min(len(text), room)]); len(text) > room {
		a.stop(sandbox.ErrPrintedMuch)
	}
	return len(text), nil
}

// given is what either language's host is told of the job, beside its code.
func (a *attempt) given() json.RawMessage {
	doc, _ := schema.Marshal(struct { // made of parsed JSON
		Method    string          `json:"method"`
		Payload   json.RawMessage `json:"payload,omitzero"`
		Arguments json.RawMessage `json:"arguments,omitzero"`
	}{a.Method, a.Payload, a.Arguments})
	return doc
}

func (a *attempt) setResult(result []byte) error {
	switch {
	case len(result) > sandbox.MaxResult:
		return sandbox.ErrLargeResult
	case len(result) == 0:
	case !json.Valid(result):
		return errors.New("the code's result is not JSON")
	default:
		a.outcome.Result = result
	}
	return nil
}

// connecting notes a use of the network, and why it failed if it did.
func (a *attempt) connecting(err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.outcome.Connected = true; err != nil && a.outcome.Refused == "" {
		a.outcome.Refused = err.Error()
	}
}
