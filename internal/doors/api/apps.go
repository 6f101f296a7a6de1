package api

import (
	"context"
	"encoding/json"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/work/apps"
	"beadle/internal/work/grant"
)

// ConnectedApp is a published connection to an app.
type ConnectedApp struct {
	OAuth     bool        `json:"oauth" doc:"It needs an account to be connected."`
	Connected bool        `json:"connected" doc:"One has been."`
	Redirect  string      `json:"redirect_uri" doc:"The address to register with the app's OAuth client."`
	Actions   []AppAction `json:"actions" nullable:"false"`
}

// AppAction is one thing that an app can do.
type AppAction struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters" doc:"The JSON Schema of its arguments."`
	Effect      tool.Effect     `json:"effect"`
}

type appInput struct {
	Exchange
	Name string `path:"name" doc:"A connection to an app."`
}

func (s *Server) appRoutes() {
	handle(s, call{"GET /connections/{name}/app", "getApp", "List a connected app's actions, and say whether it has an account", auth.Read},
		func(ctx context.Context, by auth.Caller, in *appInput) (*reply[ConnectedApp], error) {
			all, def, app, err := s.app(ctx, by, in.Name)
			if err != nil {
				return nil, err
			}
			shown := ConnectedApp{Redirect: s.callback(in.Exchange)}
			for _, a := range app.Actions() {
				shown.Actions = append(shown.Actions, AppAction{string(a.Name), a.Description, a.Signature().Parameters, apps.EffectOf(all, def.Ref, a.Name, "it")})
			}
			if access := app.Open(by.Project, def).Grant(); access != nil {
				var account string
				account, err = access.Connection(ctx)
				shown.OAuth, shown.Connected = true, account != ""
			}
			return answer(shown, err)
		})

	handle(s, call{"POST /connections/{name}/connect", "connectApp", "Get a link that connects an account to an app", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *appInput) (*reply[ConnectLink], error) {
			access, err := s.appGrant(ctx, by, in.Name)
			if err != nil {
				return nil, err
			}
			return connectLink(access.Begin(ctx, s.callback(in.Exchange)))
		})

	handle(s, call{"POST /connections/{name}/disconnect", "disconnectApp", "Forget an app's account", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *appInput) (*nothing, error) {
			access, err := s.appGrant(ctx, by, in.Name)
			if err != nil {
				return nil, err
			}
			return nil, access.Forget(ctx)
		})
}

func (s *Server) app(ctx context.Context, by auth.Caller, name string) (*definition.Catalog, *definition.Definition, apps.App, error) {
	all, def, err := s.inUse(ctx, by, Named{connection.Kind, name}, "")
	if err != nil {
		return nil, nil, nil, err
	}
	app, ok := def.Spec.(apps.App)
	if !ok {
		err = fault.New(fault.Invalid, "connection/%s is not an app", name)
	}
	return all, def, app, err
}

func (s *Server) appGrant(ctx context.Context, by auth.Caller, name string) (*grant.Access, error) {
	_, def, app, err := s.app(ctx, by, name)
	if err != nil {
		return nil, err
	} else if access := app.Open(by.Project, def).Grant(); access != nil {
		return access, nil
	}
	return nil, fault.New(fault.Invalid, "%s has no account to connect; give it oauth in place of a token", name)
}
