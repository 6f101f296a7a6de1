package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"beadle/internal/doors/cli"
	"beadle/internal/doors/console"
	"beadle/internal/ground/auth"
)

// Serve runs a node until ctx ends, and then stops it gracefully.
func Serve(ctx context.Context, options cli.ServeOptions, log *slog.Logger) (err error) {
	// Listening comes first: a taken port fails before anything changes, and early callers just wait.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.Listen)
	if err != nil {
		return fmt.Errorf("cannot listen on %s; choose another address with --listen: %w", options.Listen, err)
	}
	defer listener.Close()
	tuneRuntime(options.Database != "")
	options.Listen = reachable(listener.Addr())
	a, err := Open(ctx, options, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()

	local := auth.Local{URL: "http://" + options.Listen, Key: a.localKey}
	if err := local.Write(options.Data); err != nil {
		log.WarnContext(ctx, "commands on this machine will need BEADLE_URL and BEADLE_KEY", "error", err)
	}
	defer os.Remove(auth.LocalFile(options.Data))

	server := &http.Server{
		Handler: a, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 5 * time.Minute,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	freeMemory(a.runs.Definitions)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(impatientListener{listener.(*net.TCPListener)}) }()
	log.InfoContext(ctx, "serving", "url", local.URL, "data", options.Data, "postgres", a.db.Shared)
	if options.Ready != nil {
		options.Ready(a.entrance(ctx, local.URL))
	}
	select {
	case err = <-failed:
	case <-ctx.Done():
		a.monitor.Stopping()
		time.Sleep(options.StopDelay)
	}
	log.InfoContext(ctx, "stopping", "grace", options.Grace)
	return errors.Join(err, stop(context.WithoutCancel(ctx), server, a, options.Grace))
}

// entrance returns the link by which a person comes in: to make the first user, or else to the console.
func (a *App) entrance(ctx context.Context, origin string) (link string, setup bool) {
	if needed, err := a.setup.Needed(ctx); err == nil && needed {
		return a.address.Link(origin, console.SetupPage+"#"+a.setup.Token(time.Now())), true
	}
	return a.address.Link(origin, "/"), false
}

// stop lets runs finish within the grace, and their callers a moment longer to hear of it.
func stop(ctx context.Context, server *http.Server, a *App, grace time.Duration) error {
	requests, giveUp := context.WithCancel(ctx)
	defer giveUp()
	answered := make(chan error, 1)
	go func() { answered <- server.Shutdown(requests) }()

	runs, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	err := a.Drain(runs)
	defer time.AfterFunc(2*time.Second, giveUp).Stop()
	if <-answered != nil {
		_ = server.Close() // cuts off the clients that are left
	}
	return err
}

// reachable turns the address that a server listens on into one that it can be called at.
func reachable(listening net.Addr) string {
	if tcp, ok := listening.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("127.0.0.1:%d", tcp.Port)
	}
	return listening.String()
}
