package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"beadle/examples/internal/child"
	"beadle/examples/internal/localmodel"
)

// These paths start at the root of the repository.
const (
	sourceDir = "examples/support"
	binary    = "bin/beadle"
	dataDir   = ".beadle"
	serverLog = dataDir + "/serve.log"
)

// build makes the binary and its data folder.
func build(ctx context.Context) error {
	if _, err := os.Stat(sourceDir); err != nil {
		return errors.New("this is not the root of the repository. Go there and run: go run ./" + sourceDir)
	}
	cmd := exec.CommandContext(ctx, "go", "build", "-o", binary, "./cmd/beadle")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("go build: %w", err)
	}
	return os.MkdirAll(dataDir, 0o700)
}

// serve starts a server with this example's definitions and the given model, and may open its console.
func serve(ctx context.Context, model localmodel.Model, open bool) (stop func(), err error) {
	folder := filepath.Join(dataDir, "support")
	if err := assemble(folder, sourceDir, model); err != nil {
		return nil, err
	}
	port, err := child.FreePort(ctx, "7400") // the same each time, so that a tab outlasts a restart
	if err != nil {
		return nil, err
	}
	address := "127.0.0.1:" + port
	command := []string{
		binary, "serve", folder, "--data", dataDir, "--listen", address, "--allow-net", "127.0.0.1/32",
	}
	if model.Secret != "" {
		command = append(command, "--secret", model.Secret)
	}
	if open {
		command = append(command, "--open")
	}
	return child.Server{
		Command: command,
		Env:     environment(),
		Log:     serverLog,
		Health:  "http://" + address + "/healthz",
	}.Start(ctx)
}

var entrance = regexp.MustCompile(`Open (http\S+) `)

// consoleLink waits for the link that the server logs once it is ready: to make the first account, or to sign in.
func consoleLink(ctx context.Context, log string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if text, err := os.ReadFile(log); err != nil {
			return "", err
		} else if found := entrance.FindSubmatch(text); found != nil {
			return string(found[1]), nil
		}
	}
	return "", fmt.Errorf("the server gave no link to its console; see %s", log)
}

// assemble fills folder with the definitions in source, putting model in place of model.yaml.
func assemble(folder, source string, model localmodel.Model) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	files, err := filepath.Glob(filepath.Join(source, "*.yaml"))
	if err != nil {
		return err
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, filepath.Base(file)), data, 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(folder, "model.yaml"), model.Definition(), 0o600)
}

// chat hands the terminal to the conversation.
func chat(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, binary, "chat", "agent/support", "--data", dataDir)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = environment(), os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("beadle chat: %w. The logs are in %s", err, dataDir)
	}
	return nil
}

// environment leaves out the user's own settings for Beadle, which could point the example at a real
// server or database.
func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "BEADLE_") })
}
