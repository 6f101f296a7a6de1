package app

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"beadle/internal/doors/api"
	"beadle/internal/doors/cli"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
)

// exported returns the value of a --secret.
func exported(name string) (string, error) {
	if value := os.Getenv(name); value != "" {
		return value, nil
	}
	return "", fmt.Errorf("--secret %s: that environment variable is not set; export it first", name)
}

// seed stores the secrets and publishes the definitions that the server was started with.
func seed(ctx context.Context, options cli.ServeOptions, files definition.Parsed, s *api.Server, log *slog.Logger) error {
	for _, name := range options.Secret {
		value, err := exported(name)
		if err != nil {
			return err
		}
		if err := s.Secrets.Set(ctx, auth.DefaultProject, name, value, nil); err != nil {
			return err
		}
	}
	if options.Path == "" {
		return nil
	}
	report, err := s.Definitions.Sync(ctx, definition.Edit{Project: auth.DefaultProject, Author: "serve", Admin: true}, files)
	if err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		log.WarnContext(ctx, warning.String())
	}
	for _, c := range report.Changes {
		log.InfoContext(ctx, "published", "kind", c.Kind, "name", c.Name, "version", c.Version, "action", c.Action)
	}
	return nil
}
