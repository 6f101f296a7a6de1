package api

import (
	"context"

	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
)

// DraftState is a draft, and what publishing it would do.
type DraftState struct {
	definition.Draft
	Latest   int64               `json:"latest" doc:"The published version now. Zero if there is none."`
	Diff     string              `json:"diff" doc:"Against the latest version."`
	Problems definition.Problems `json:"problems"`
	ToolFacts
}

type saveDraftInput struct {
	Named
	Body struct {
		Source  string `json:"source" doc:"YAML, which need not be valid yet."`
		Base    int64  `json:"base,omitempty" minimum:"0" doc:"The edit that this one replaces. Without it or version, any is replaced."`
		Version *int64 `json:"version,omitempty" minimum:"0" doc:"The published version that the text started from; 0 for a new definition. With this and no base, there must be no draft yet."`
	}
}

type draftInput struct {
	Named
	Base int64 `query:"base" minimum:"0" doc:"The edit that the draft must be."`
}

func (s *Server) draftRoutes() {
	const path = " /definitions/{kind}/{name}/draft"
	handle(s, call{"GET" + path, "getDraft", "Get a draft", auth.Read},
		func(ctx context.Context, by auth.Caller, in *Named) (*reply[DraftState], error) {
			return s.draft(ctx, by, *in, func(ref definition.Ref) (definition.Draft, error) {
				return s.Definitions.Draft(ctx, by.Project, ref)
			})
		})

	handle(s, call{"PUT" + path, "saveDraft", "Save a draft, which runs do not see", auth.Build},
		func(ctx context.Context, by auth.Caller, in *saveDraftInput) (*reply[DraftState], error) {
			return s.draft(ctx, by, in.Named, func(ref definition.Ref) (definition.Draft, error) {
				return s.Definitions.SaveDraft(ctx, edit(by, false), ref, in.Body.Source, in.Body.Base, in.Body.Version)
			})
		})

	handle(s, call{"DELETE" + path, "discardDraft", "Discard a draft", auth.Build},
		func(ctx context.Context, by auth.Caller, in *draftInput) (*nothing, error) {
			ref, err := s.ref(in.Named, 0)
			if err != nil {
				return nil, err
			}
			return nil, s.Definitions.DiscardDraft(ctx, by.Project, ref, in.Base)
		})

	handle(s, call{"POST" + path + "/publish", "publishDraft", "Publish a draft", auth.Build},
		func(ctx context.Context, by auth.Caller, in *draftInput) (*reply[definition.Report], error) {
			ref, err := s.ref(in.Named, 0)
			if err != nil {
				return nil, err
			}
			return answer(s.Definitions.PublishDraft(ctx, edit(by, false), ref, in.Base))
		})
}

// draft answers with the draft that get returns, and what publishing it would do.
func (s *Server) draft(
	ctx context.Context,
	by auth.Caller,
	n Named,
	get func(definition.Ref) (definition.Draft, error),
) (*reply[DraftState], error) {
	ref, err := s.ref(n, 0)
	if err != nil {
		return nil, err
	}
	draft, err := get(ref)
	if err != nil {
		return nil, err
	}
	now, err := s.Definitions.Catalog(ctx, by.Project)
	if err != nil {
		return nil, err
	}
	next, problems, err := s.Definitions.Review(ctx, edit(by, true), now, ref, draft.Source)
	state := DraftState{draft, now.Latest(ref), definition.Diff(now.Lookup(ref), "draft", draft.Source), problems, toolFacts(next, ref)}
	return answer(state, err)
}
