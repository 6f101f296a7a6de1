// Package excess goes past Beadle's limits through the real binary, for a test of the refusals and a benchmark of their time.
package excess

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"beadle/internal/apptest"
)

// MemoryCap bounds the writable memory of each process, in KiB. One that passes it dies.
const MemoryCap = 768 << 10

// A Case is one input that is past a limit.
type Case struct {
	Name string
	// Call is a route, or else a command and the name of its file.
	Call  string
	Input func() string
	// Status is a route's answer, and Cause is in the refusal.
	Status int
	Cause  string
	// Type is the body's. A Chunked one does not say its length.
	Type    string
	Chunked bool
}

// Server is a process under [MemoryCap] that has what the cases call.
type Server struct{ *apptest.Process }

// Start starts one, or skips the test where memory cannot be capped.
func Start(t testing.TB) Server {
	if _, err := exec.LookPath("prlimit"); err != nil || runtime.GOOS != "linux" {
		t.Skip("capping memory needs Linux and prlimit")
	}
	p := apptest.Spawn(t, apptest.SQLite(t))
	if out, err := capped("--pid", fmt.Sprint(p.PID())).CombinedOutput(); err != nil {
		t.Fatalf("prlimit: %v: %s", err, out)
	}
	p.Do("PUT /api/v1/secrets/HOOK", apptest.JSON{"value": token}).OK()
	p.Do("POST /api/v1/apply", project()).OK()
	return Server{p}
}

func capped(args ...string) *exec.Cmd {
	return exec.Command("prlimit", append([]string{fmt.Sprintf("--data=%d", MemoryCap<<10)}, args...)...)
}

// Try fails unless the case is refused for its cause. It returns how long that took.
func (s Server) Try(t testing.TB, c Case) time.Duration {
	t.Helper()
	verb, name, _ := strings.Cut(c.Call, " ")
	input := c.Input()
	if verb != "POST" {
		file := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(file, []byte(input), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd, began := capped(apptest.Binary(t), verb, file), time.Now()
		if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), c.Cause) {
			t.Errorf("%s: want %q, but it ended with %v: %.500s", c.Name, c.Cause, err, out)
		}
		return time.Since(began)
	}
	var body any = input
	sending := &stopwatch{Reader: strings.NewReader(input)}
	if sending.restart(); c.Chunked { // which is past its limit only once most of it has been sent
		body = sending
	}
	client := s.With("X-Api-Token", token).With("Content-Type", cmp.Or(c.Type, "application/json"))
	if resp, err := client.Send(c.Call, body); err != nil || resp.Status != c.Status || !strings.Contains(resp.Body, c.Cause) {
		t.Errorf("%s: want %d and %q, but got %v, %d: %.500s", c.Name, c.Status, c.Cause, err, resp.Status, resp.Body)
	}
	return time.Since(*sending.began.Load())
}

// stopwatch begins anew at each read.
type stopwatch struct {
	io.Reader
	began atomic.Pointer[time.Time]
}

func (s *stopwatch) restart() { s.began.Store(new(time.Now())) }

func (s *stopwatch) Read(p []byte) (int, error) {
	s.restart()
	return s.Reader.Read(p)
}
