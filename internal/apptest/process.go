package apptest

import (
	"cmp"
	"net"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"
)

// Process is `beadle serve` as a child process, and an owner's client of it. It can be started
// again after it has ended, on the same data and a new port.
type Process struct {
	*Client
	// Log spans all of its starts.
	Log *Log
	// Args follow "serve", and Env is as in [Command]. Both may be changed between starts.
	Args, Env []string
	// Program, if set, is another binary than this checkout's.
	Program string
	// Script, if set, is run as by [Command.Shell] in place of Args. It must end by exec of the server.
	Script string
	// Dir is as in [Command].
	Dir string

	cmd    *exec.Cmd
	exited chan struct{}
}

// NewProcess prepares a server whose tools may reach loopback, and does not start it.
func NewProcess(t testing.TB, db Database, args ...string) *Process {
	return &Process{Client: NewClient(t, "", AdminKey), Log: newLog(t), Args: args, Env: []string{
		"BEADLE_DATA=" + db.Dir, "BEADLE_DATABASE=" + db.URL, "BEADLE_LISTEN=" + loopback + ":0",
		"BEADLE_ALLOW_NET=" + loopback, "BEADLE_ADMIN_KEY=" + AdminKey, "BEADLE_SECRET_KEY=" + SecretKey,
	}}
}

// Spawn is [NewProcess] and then [Process.Start].
func Spawn(t testing.TB, db Database, args ...string) *Process {
	t.Helper()
	p := NewProcess(t, db, args...)
	p.Start()
	return p
}

var serving = regexp.MustCompile(`serving.*?(http://[0-9.]+:[0-9]+)[" ]`)

// Start starts the server, and returns once its log says that it is serving.
func (p *Process) Start() {
	p.t.Helper()
	cmd, exited := beadle(p.t, p.Env, append([]string{"serve"}, p.Args...)), make(chan struct{})
	if p.Script != "" {
		cmd = bash(p.t, p.Env, p.Script)
	}
	cmd.Path, cmd.Stdout, cmd.Stderr = cmp.Or(p.Program, cmd.Path), p.Log, p.Log
	cmd.Dir = cmp.Or(p.Dir, cmd.Dir)
	earlier := len(p.Log.String())
	check(p.t, cmd.Start())
	go func() {
		_ = cmd.Wait() // the exit code is read from cmd
		close(exited)
		p.Log.writes.add("") // wakes a start that will never be ready
	}()
	p.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-exited
	})
	p.cmd, p.exited = cmd, exited
	p.Log.writes.await(p.t, "the server to start", func([]string) bool {
		select {
		case <-exited:
			p.t.Fatalf("the server ended at its start: %s", cmd.ProcessState)
		default:
		}
		match := serving.FindStringSubmatch(p.Log.String()[earlier:])
		if match != nil {
			p.URL = match[1]
		}
		return match != nil
	})
}

// PID is the id of the latest process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends the server a signal.
func (p *Process) Signal(signal os.Signal) {
	p.t.Helper()
	check(p.t, p.cmd.Process.Signal(signal))
}

// Wait waits for the server to end, and returns its exit code.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.t.Fatal("gave up waiting for the server to end")
	}
	return p.cmd.ProcessState.ExitCode()
}

// Kill ends the server as kill -9 does, and returns once it is gone.
func (p *Process) Kill() {
	p.t.Helper()
	p.Signal(os.Kill)
	p.Wait()
}

// FreeAddress returns a loopback address for a program that cannot pick its own, or must keep one across starts.
func FreeAddress(t testing.TB) string {
	t.Helper()
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", loopback+":0")
	check(t, err)
	defer l.Close()
	return l.Addr().String()
}
