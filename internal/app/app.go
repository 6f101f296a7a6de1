// Package app is the only place where Beadle's parts are put together.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"beadle/internal/adapters/connection/s3"
	"beadle/internal/adapters/model/builtin"
	"beadle/internal/adapters/sandbox/local"
	"beadle/internal/contracts/run"
	"beadle/internal/doors/api"
	"beadle/internal/doors/cli"
	"beadle/internal/doors/console"
	"beadle/internal/doors/monitor"
	"beadle/internal/ground/audit"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/file"
	"beadle/internal/ground/pace"
	"beadle/internal/ground/release"
	"beadle/internal/ground/secret"
	"beadle/internal/work/batch"
	"beadle/internal/work/conversation"
	"beadle/internal/work/grant"
	"beadle/internal/work/knowledge"
	"beadle/internal/work/memory"
	"beadle/internal/work/retention"
	"beadle/internal/work/trigger"
)

// App is one node, ready to serve.
type App struct {
	http.Handler
	parts

	localKey string
	address  console.Address
	setup    *auth.Setup
	db       *db.DB
	runs     *run.Engine
	batches  *batch.Service
	monitor  *monitor.Monitor
}

// Open readies the database, publishes what the options name, and resumes unfinished runs.
func Open(ctx context.Context, options cli.ServeOptions, log *slog.Logger) (_ *App, err error) {
	a := &App{parts: parts{options: options, log: log, models: egress.Trusted()}, localKey: auth.NewSecret(), batches: batch.NewService()}
	if a.address, err = console.ParseAddress(options.PublicURL); err != nil {
		return nil, err
	}
	if a.net, err = egress.New(egress.Config{Allow: options.AllowNet, Proxy: options.Proxy}); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(options.Data, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder; choose another with --data: %w", err)
	}
	burst := a.net.Burst()
	a.services, a.closers = burst.Do, append(a.closers, burst.Close)
	a.conversations = &conversation.Service{Net: a.net, Public: a.address.Link("", "")}
	documents := Reader()
	a.local, a.grants = builtin.New(a.models, options.Models), &grant.Store{Net: a.net}
	a.library = knowledge.NewLibrary(knowledge.Config{
		Reader: documents, Embedder: a.local.Embedder(), Reranker: a.local.Reranker(), Net: a.net, Folders: options.AllowDir,
	})
	if a.address.Secure() { // which is all that an authorization server will fetch from
		a.grants.Document = a.address.Link("", api.ClientDocument)
	}
	var given []definition.File
	if options.Path != "" {
		if given, err = definition.ReadPath(options.Path); err != nil {
			return nil, err
		}
	}
	known := kinds(&a.parts)
	var (
		parsing sync.WaitGroup
		parsed  definition.Parsed
	)
	parsing.Go(func() { parsed = known.Prepare(given...) }) // while the database is made
	a.db, err = db.Open(ctx, options.Data, options.Database, log)
	if parsing.Wait(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(db.Explain(err), a.db.Close())
		}
	}()
	key, err := secret.Key(options.SecretKey, options.Data)
	if err != nil {
		return nil, err
	}
	server := &api.Server{Log: log}
	if server.Secrets, err = secret.Open(ctx, a.db, key); err != nil {
		return nil, err
	}
	a.monitor, err = monitor.New(ctx, monitor.Config{
		DB: a.db, Secrets: server.Secrets, Log: log, Version: release.Version(), Key: options.MetricsKey, MaxRuns: options.MaxRuns,
	})
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, a.monitor.Close)
	a.grants.DB, a.grants.Secrets = a.db, server.Secrets
	server.Grants, server.Definitions = a.grants, definition.NewStore(a.db, known)
	server.Keys, err = auth.OpenKeys(ctx, a.db, map[string]string{"admin": options.AdminKey, "local": a.localKey})
	if err != nil {
		return nil, err
	}
	server.People, server.Audit = auth.NewPeople(a.db), audit.Log{DB: a.db}
	server.Memory = memory.Store{DB: a.db, Secrets: server.Secrets}
	if a.setup, err = auth.OpenSetup(ctx, server.People, server.Secrets); err != nil {
		return nil, err
	}
	server.Setup, server.Address = a.setup, a.address
	if server.Cookie, err = console.NewCookie(a.address, a.setup.ServerID); err != nil {
		return nil, err
	}
	if server.OIDC, err = identityProvider(options, log); err != nil {
		return nil, err
	}
	if err := seed(ctx, options, parsed, server, log); err != nil {
		return nil, err
	}
	files, err := a.fileStore(ctx)
	if err != nil {
		return nil, err
	}
	links := file.Links{Base: a.address.Link("http://"+options.Listen, ""), Life: options.LinkExpiry, Vault: server.Secrets}
	server.Retention = &retention.Keeper{Batches: a.batches, Library: a.library}
	a.runs, err = run.Open(ctx, run.Config{
		DB:          a.db,
		Definitions: server.Definitions,
		Secrets:     server.Secrets,
		Files:       file.NewStore(files, server.Secrets),
		Links:       links,
		Executors:   executors,
		Extensions:  append(extensions(a.net, a.library), a.batches.Extension(), a.conversations.Extension(), server.Retention.Extension()),
		Observers:   a.monitor.Observers(),
		Pace:        &pace.Shared{DB: a.db},
		MaxRuns:     options.MaxRuns,
		Reader:      documents,
		Sandbox:     local.New(local.Config{Python: options.Python, Net: a.net, Private: options.Data}),
		Log:         log,
	})
	if err != nil {
		return nil, err
	}
	a.batches.Open(a.runs)
	server.Batches = a.batches
	if err := a.library.Open(ctx, a.runs); err != nil {
		return nil, errors.Join(err, a.Drain(ctx))
	}
	if err := (trigger.Clock{Runs: a.runs}).Start(ctx); err != nil {
		return nil, errors.Join(err, a.Drain(ctx))
	}
	a.conversations.Open(a.runs, server.People)
	server.Runs, server.Conversations = a.runs, a.conversations
	a.evals.Open(ctx, a.runs)
	server.Evals = &a.evals

	if a.Handler, err = a.doors(server); err != nil {
		return nil, errors.Join(err, a.Drain(ctx))
	}
	return a, nil
}

// fileStore returns where the runs' files are kept.
func (a *App) fileStore(ctx context.Context) (file.Backend, error) {
	own := file.Disk(filepath.Join(a.options.Data, file.DataFolder))
	if a.db.Shared { // the nodes have no disk in common
		own = file.Database(a.db)
	}
	if a.options.Files == "" {
		return own, nil
	}
	bucket, err := s3.OpenStore(ctx, a.options.Files, egress.Trusted().Do)
	if err != nil {
		return nil, fmt.Errorf("--files: %w", err)
	}
	return file.Moved(bucket, own), nil
}

// identityProvider returns the provider that the options name, or nil.
func identityProvider(options cli.ServeOptions, log *slog.Logger) (*auth.OIDC, error) {
	if options.OIDCIssuer == "" && options.OIDCClientID == "" {
		return nil, nil
	}
	return auth.NewOIDC(auth.OIDCConfig{
		Issuer: options.OIDCIssuer, ClientID: options.OIDCClientID, ClientSecret: options.OIDCClientSecret,
		Callback: strings.TrimSuffix(options.PublicURL, "/") + api.OIDCCallback, Log: log,
	}, egress.Trusted())
}

// Drain takes no more runs, and gives the present ones until ctx ends to finish. The rest are left
// for another node or the next start.
func (a *App) Drain(ctx context.Context) error {
	a.monitor.Stopping()
	a.evals.Close()
	a.batches.Close()
	a.library.Close()
	a.conversations.Close()
	return a.runs.Close(ctx)
}

// Close releases what the node holds. Call [App.Drain] first.
func (a *App) Close() error {
	a.close()
	return a.db.Close()
}
