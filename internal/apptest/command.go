package apptest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

var binDir string

// Main runs a package's tests, and then removes the binary and the database that they shared. A package that uses
// [Process] or [Command] must call it from TestMain.
func Main(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "beadle-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	defer dropTemplate()
	m.Run()
}

var binary = sync.OnceValues(func() (string, error) {
	if binDir == "" {
		return "", errors.New("call apptest.Main from TestMain")
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binDir, "beadle/cmd/beadle")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building beadle: %w\n%s", err, out)
	}
	return filepath.Join(binDir, "beadle"), nil
})

// beadle prepares the real binary, which is built on first use. The developer's own settings and
// proxies are kept from it, so that it reaches nothing but what the test set up.
func beadle(t testing.TB, env, args []string) *exec.Cmd {
	t.Helper()
	path, err := binary()
	check(t, err)
	cmd := exec.Command(path, args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return strings.HasPrefix(name, "BEADLE_") || strings.HasSuffix(name, "_PROXY")
	}), env...)
	cmd.Dir = t.TempDir()
	dieWithParent(cmd)
	return cmd
}

// Binary returns the path of the real binary.
func Binary(t testing.TB) string { return beadle(t, nil, nil).Path }

// Command is the setting in which the beadle command runs.
type Command struct {
	// Env holds NAME=VALUE pairs. Of two with one name, the later counts.
	Env   []string
	Stdin string
	// Dir is the working folder. By default it is a new, empty one.
	Dir string
}

// Output is how a command ended.
type Output struct {
	Code     int
	Out, Err string
}

// Run runs the command to its end.
func (c Command) Run(t testing.TB, args ...string) Output {
	t.Helper()
	return c.finish(t, beadle(t, c.Env, args))
}

// Shell runs a script, up to its first failure, with the real binary on its PATH.
func (c Command) Shell(t testing.TB, script string) Output {
	t.Helper()
	return c.finish(t, bash(t, c.Env, script))
}

func bash(t testing.TB, env []string, script string) *exec.Cmd {
	t.Helper()
	path, err := exec.LookPath("bash")
	check(t, err)
	cmd := beadle(t, env, []string{"-eo", "pipefail", "-c", script})
	cmd.Env = append(cmd.Env, "PATH="+binDir+string(os.PathListSeparator)+os.Getenv("PATH"))
	cmd.Path, cmd.Args[0] = path, "bash"
	return cmd
}

func (c Command) finish(t testing.TB, cmd *exec.Cmd) Output {
	t.Helper()
	var out, errs strings.Builder
	cmd.Dir, cmd.WaitDelay = cmp.Or(c.Dir, cmd.Dir), Patience // a killed shell's child keeps the pipes open
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), &out, &errs
	check(t, cmd.Start())
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })
	if err := cmd.Wait(); ctx.Err() != nil {
		t.Fatalf("%q did not end (%v):\n%s%s", cmd.Args, err, &out, &errs)
	}
	return Output{cmd.ProcessState.ExitCode(), out.String(), errs.String()}
}

// OK runs a command that must succeed, and returns its standard output.
func (c Command) OK(t testing.TB, args ...string) string {
	t.Helper()
	o := c.Run(t, args...)
	if o.Code != 0 {
		t.Fatalf("beadle %q exited with %d:\n%s%s", args, o.Code, o.Out, o.Err)
	}
	return o.Out
}
