package api

import (
	"context"

	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/work/starter"
)

// FromTemplate names what a template made.
type FromTemplate struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

type templateInput struct {
	Template string `path:"template"`
	Body     struct {
		Name string `json:"name" doc:"For the new agent or flow."`
	}
}

func (s *Server) templateRoutes() {
	handle(s, call{"GET /templates", "listTemplates", "List the agents and flows to start from", auth.Read},
		func(context.Context, auth.Caller, *nothing) (*reply[List[starter.Template]], error) {
			return whole(starter.Templates, nil)
		})

	handle(s, call{"GET /providers", "listProviders", "List a first guess at a model for each provider", auth.Read},
		func(context.Context, auth.Caller, *nothing) (*reply[List[starter.Provider]], error) {
			return whole(starter.Providers, nil)
		})

	handle(s, call{"POST /templates/{template}", "useTemplate", "Publish a template under a new name, with what it needs", auth.Build},
		func(ctx context.Context, by auth.Caller, in *templateInput) (*reply[FromTemplate], error) {
			template, source, err := starter.Find(in.Template)
			if err != nil {
				return nil, err
			}
			ref, err := s.ref(Named{template.Kind, in.Body.Name}, 0)
			if err != nil {
				return nil, err
			}
			file := definition.File{Name: template.Name, Data: template.Renamed(source, ref.Name)}
			_, err = s.Definitions.Create(ctx, edit(by, false), ref, file)
			return answer(FromTemplate{ref.Kind, ref.Name}, err)
		})
}
