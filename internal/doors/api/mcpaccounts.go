package api

import (
	"context"

	"beadle/internal/contracts/tool"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/fault"
)

type connectInput struct {
	Exchange
	ServerName
	Body *ServerVisit
}

func (s *Server) mcpAccountRoutes() {
	handle(s, call{"POST /mcp-servers/{name}/connect", "connectServer", "Get a link that connects an account to an MCP server", auth.RunReads},
		func(ctx context.Context, by auth.Caller, in *connectInput) (*reply[ConnectLink], error) {
			remote, v, err := s.account(ctx, by, in.Name, orZero(in.Body))
			if err != nil {
				return nil, err
			}
			return connectLink(remote.Connect(ctx, v, s.callback(in.Exchange)))
		})

	handle(s, call{"POST /mcp-servers/{name}/disconnect", "disconnectServer", "Forget an account's tokens for an MCP server", auth.RunReads},
		func(ctx context.Context, by auth.Caller, in *serverInput[ServerVisit]) (*nothing, error) {
			remote, v, err := s.account(ctx, by, in.Name, orZero(in.Body))
			if err != nil {
				return nil, err
			}
			return nil, remote.Disconnect(ctx, v)
		})
}

// account is [Server.visit] for a caller who may choose the account. Anyone may choose their own.
func (s *Server) account(ctx context.Context, by auth.Caller, name string, how ServerVisit) (tool.Remote, tool.Visitor, error) {
	remote, v, err := s.visit(ctx, by, name, how)
	switch {
	case err != nil || remote.PerUser():
	case how.User != "" && how.User != by.Name: // or an end user's account would serve everyone
		err = fault.New(fault.Invalid, "user: %s has one account for the whole project; leave user out, or set oauth.account to per_user", name)
	default:
		err = by.Need(auth.Build)
	}
	return remote, v, err
}
