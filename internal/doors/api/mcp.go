package api

import (
	"cmp"
	"context"

	"beadle/internal/contracts/tool"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
)

// ServerName is the MCP server in a call's path.
type ServerName struct {
	Name string `path:"name" doc:"A tool of the type mcp."`
}

// ServerVisit says how an MCP server is reached.
type ServerVisit struct {
	User   string `json:"user,omitempty" doc:"The end user, if each has an account or headers of their own. By default, the caller."`
	Source string `json:"source,omitempty" doc:"YAML of the tool, in place of its published version."`
}

// InspectRequest asks for an MCP server's tools.
type InspectRequest struct {
	ServerVisit
	Fresh bool `json:"fresh,omitempty" doc:"Ask the server, whatever is cached."`
}

// AcceptRequest clears flags.
type AcceptRequest struct {
	Listing string   `json:"listing" pattern:"^[0-9a-f]{32}$" doc:"That of the inspection or the step that you have reviewed."`
	Tools   []string `json:"tools,omitempty" maxItems:"1000" doc:"By default, all."`
	Source  string   `json:"source,omitempty" doc:"YAML of the tool, in place of its published version."`
}

type serverInput[T any] struct {
	ServerName
	Body *T
}

func (s *Server) mcpRoutes() {
	handle(s, call{"POST /mcp-servers/{name}/inspect", "inspectServer", "List an MCP server's tools: loaded, filtered and flagged", auth.RunReads},
		func(ctx context.Context, by auth.Caller, in *serverInput[InspectRequest]) (*reply[tool.Inspection], error) {
			body := orZero(in.Body)
			remote, v, err := s.visit(ctx, by, in.Name, body.ServerVisit)
			if err != nil {
				return nil, err
			}
			return answer(remote.Inspect(ctx, v, body.Fresh))
		})

	handle(s, call{"POST /mcp-servers/{name}/accept", "acceptServerTools", "Accept an MCP server's new and changed tools", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *struct {
			ServerName
			Body AcceptRequest
		},
		) (*nothing, error) {
			remote, v, err := s.visit(ctx, by, in.Name, ServerVisit{Source: in.Body.Source})
			if err != nil {
				return nil, err
			}
			return nil, remote.Accept(ctx, v, in.Body.Listing, in.Body.Tools)
		})

	s.mcpAccountRoutes()
}

// visit finds an MCP server, for a caller who may speak for the user and publish the source.
func (s *Server) visit(ctx context.Context, by auth.Caller, name string, how ServerVisit) (_ tool.Remote, v tool.Visitor, err error) {
	v.Project = by.Project
	v.User, err = speakingFor(by, how.User)
	switch named := (Named{tool.Kind, name}); {
	case err != nil:
	case how.Source == "":
		_, v.Definition, err = s.find(ctx, by, named, 0)
	default:
		v.Definition, err = s.try(ctx, by, named, how.Source)
	}
	if err != nil {
		return nil, v, err
	}
	remote, ok := v.Definition.Spec.(tool.Remote)
	if !ok {
		return nil, v, fault.New(fault.Invalid, "tool/%s is not an MCP server", name)
	}
	return remote, v, nil
}

// try returns the definition that source would be published as.
func (s *Server) try(ctx context.Context, by auth.Caller, n Named, source string) (*definition.Definition, error) {
	ref, err := s.ref(n, 0)
	if err = cmp.Or(by.Need(auth.Build), err); err != nil {
		return nil, err
	}
	now, err := s.Definitions.Catalog(ctx, by.Project)
	if err != nil {
		return nil, err
	}
	trial, _, err := s.Definitions.Try(ctx, edit(by, true), now, ref, source) // no tool is called, so no waiver is used
	if err != nil {
		return nil, err
	}
	_, def, err := s.Definitions.With(ctx, now, ref, trial)
	return def, err
}
