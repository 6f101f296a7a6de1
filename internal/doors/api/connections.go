package api

import (
	"context"
	"time"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/connection/database"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
)

const connectionTestTime = 20 * time.Second

// Unpublished is YAML to use in place of what is published.
type Unpublished struct {
	Source string `json:"source,omitempty" doc:"YAML to use in place of the published version. It is not stored."`
}

// ConnectionTest is the result of a test that passed.
type ConnectionTest struct {
	connection.Finding
	Milliseconds int64 `json:"milliseconds"`
}

type unpublishedInput struct {
	Name string `path:"name"`
	Body *Unpublished
}

func (s *Server) connectionRoutes() {
	s.catalogRoutes()
	s.appRoutes()
	handle(s, call{"POST /connections/{name}/test", "testConnection", "Reach a connection, and change nothing in it", auth.Build}, s.reach(connection.Kind))
	handle(s, call{"POST /tools/{name}/reach", "reachTool", "Check that a tool's function may be called, without calling it", auth.Build}, s.reach(tool.Kind))
}

// reach runs the test of a definition of a kind.
func (s *Server) reach(kind string) func(context.Context, auth.Caller, *unpublishedInput) (*reply[ConnectionTest], error) {
	return func(ctx context.Context, by auth.Caller, in *unpublishedInput) (*reply[ConnectionTest], error) {
		all, def, err := s.inUse(ctx, by, Named{kind, in.Name}, orZero(in.Body).Source)
		if err != nil {
			return nil, err
		}
		system, can := def.Spec.(connection.Connection)
		if !can {
			return nil, fault.New(fault.Invalid, "%s has no such test; run it with beadle tool test", def.Latest())
		}
		var test ConnectionTest
		access, began := connection.NewAccess(s.Secrets, all, def), time.Now()
		err = database.Within(ctx, connectionTestTime, func(ctx context.Context) (err error) {
			test.Finding, err = system.Test(ctx, access)
			return err
		})
		if err != nil {
			return nil, fault.New(fault.Upstream, "%w", access.Mask(err))
		}
		test.Milliseconds = time.Since(began).Milliseconds()
		return answer(test, nil)
	}
}

// inUse returns a published definition or, given YAML that the caller could publish, that one.
func (s *Server) inUse(ctx context.Context, by auth.Caller, n Named, source string) (*definition.Catalog, *definition.Definition, error) {
	ref, err := s.ref(n, 0)
	if err != nil {
		return nil, nil, err
	}
	all, err := s.Definitions.Catalog(ctx, by.Project)
	if err == nil && source != "" {
		if err = by.Need(auth.Build); err == nil {
			all, err = s.Definitions.Preview(ctx, edit(by, true), all, ref, source)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	def, err := all.Find(ref)
	return all, def, err
}
