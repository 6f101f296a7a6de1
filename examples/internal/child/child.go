// Package child runs the servers that an example needs as background processes.
package child

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	startLimit = 3 * time.Minute // loading a model from a slow disk takes this long
	stopLimit  = 10 * time.Second
	logLines   = 10
)

// A Server is a program that answers HTTP.
type Server struct {
	Command []string
	Env     []string // nil means this process's environment
	Log     string   // the file that takes its output
	Health  string   // the URL that answers 200 once it is ready
}

// Start starts the server and waits until it is ready. The server then runs until stop is called,
// whatever becomes of ctx.
func (s Server) Start(ctx context.Context) (stop func(), err error) {
	log, err := os.OpenFile(s.Log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600) // it may hold a set-up link
	if err != nil {
		return nil, err
	}
	defer log.Close()

	life, end := context.WithCancel(context.WithoutCancel(ctx))
	cmd := exec.CommandContext(life, s.Command[0], s.Command[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = s.Env, log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of the terminal's Ctrl-C
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = stopLimit
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the log says more than the status
		close(exited)
	}()
	stop = func() {
		end()
		<-exited
	}

	if err := s.await(ctx, exited); err != nil {
		stop()
		return nil, fmt.Errorf("%s did not start: %w. Its log, %s, ends:\n%s",
			filepath.Base(s.Command[0]), err, s.Log, tail(s.Log))
	}
	return stop, nil
}

func (s Server) await(ctx context.Context, exited <-chan struct{}) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("not ready after %v", startLimit))
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.Health, nil)
	if err != nil {
		return err
	}
	for {
		if resp, err := http.DefaultClient.Do(req); err == nil {
			_ = resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
		}
		select {
		case <-exited:
			return errors.New("it exited")
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func tail(file string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	return strings.Join(lines[max(0, len(lines)-logLines):], "\n")
}

// FreePort returns a port of 127.0.0.1 on which nothing listens: one of those preferred, if it can.
func FreePort(ctx context.Context, preferred ...string) (string, error) {
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+append(preferred, "0")[0])
	if err != nil && len(preferred) > 0 {
		return FreePort(ctx, preferred[1:]...)
	} else if err != nil {
		return "", err
	}
	defer l.Close()
	_, port, err := net.SplitHostPort(l.Addr().String())
	return port, err
}
