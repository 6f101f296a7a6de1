// Package file keeps the files of runs, encrypted at rest.
package file

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"beadle/internal/ground/fault"
	"beadle/internal/ground/id"
	"beadle/internal/ground/secret"
)

// Key names a file. Each part is any text that [id.Check] allows, and is never read as a path.
type Key struct{ Project, Run, Name string }

func (k Key) check() error {
	return errors.Join(id.Check("the project", k.Project), id.Check("the run", k.Run), id.Check("the file's name", k.Name))
}

// label quotes the parts, since they may hold slashes.
func (k Key) label() string { return fmt.Sprintf("file/%+q/%+q/%+q", k.Project, k.Run, k.Name) }

// Backend holds bytes that are already encrypted.
type Backend interface {
	// Put stores data whole or not at all, in place of any before it, and returns once it is durable.
	Put(ctx context.Context, key Key, data []byte) error
	// Get returns [fs.ErrNotExist] for a file that is absent.
	Get(ctx context.Context, key Key) ([]byte, error)
	// DeleteRun removes all of a run's files, if it has any.
	DeleteRun(ctx context.Context, project, run string) error
}

// Store is the file store.
type Store struct {
	backend Backend
	vault   *secret.Vault
}

// NewStore returns a store that keeps its files in b.
func NewStore(b Backend, v *secret.Vault) *Store { return &Store{b, v} }

// Put stores a file, durably and atomically. A repeat replaces it.
func (s *Store) Put(ctx context.Context, key Key, data []byte) error {
	if err := key.check(); err != nil {
		return err
	}
	return s.backend.Put(ctx, key, s.vault.Seal(key.label(), data))
}

// Get returns a file's content.
func (s *Store) Get(ctx context.Context, key Key) ([]byte, error) {
	if err := key.check(); err != nil {
		return nil, err
	}
	sealed, err := s.backend.Get(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound, "the run %s has no file named %q", key.Run, key.Name)
	} else if err != nil {
		return nil, err
	}
	data, err := s.vault.Unseal(key.label(), sealed)
	if err != nil {
		return nil, fmt.Errorf("the file %q of the run %s is damaged; restore it from a backup: %w", key.Name, key.Run, err)
	}
	return data, nil
}

// DeleteRun removes all of a run's files, if it has any.
func (s *Store) DeleteRun(ctx context.Context, project, run string) error {
	if err := (Key{Project: project, Run: run}).check(); err != nil {
		return err
	}
	return s.backend.DeleteRun(ctx, project, run)
}
