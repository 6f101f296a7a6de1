package api

import (
	"context"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/schema"
)

type modelTest struct {
	Name string `path:"name"`
	As   string `query:"as" enum:"chat,embedding,reranker,transcription,voice" doc:"By default, what the project's settings or a builtin model's files say that it is, or else chat."`
}

// ModelSource is a model that is not published.
type ModelSource struct {
	Source string `json:"source" minLength:"1" doc:"The model's YAML."`
}

type tryModelInput struct {
	Name string `path:"name"`
	Body ModelSource
}

func (s *Server) modelRoutes() {
	handle(s, call{"POST /models/{name}/test", "testModel", "Ask a model small questions, and say what is wrong", auth.Build},
		func(ctx context.Context, by auth.Caller, in *modelTest) (*reply[model.Fitness], error) {
			trial, _ := schema.Marshal(model.Trial{As: model.Purpose(in.As)}) // only text
			return answer(errand[model.Fitness](ctx, s, by, run.Request{Target: model.Kind + "/" + in.Name, Input: trial, Internal: true}))
		})
	// This lets a wrong key or address be found before any agent depends on it.
	handle(s, call{"POST /models/{name}/try", "tryModel", "Test a model's YAML, and publish nothing", auth.Admin},
		func(ctx context.Context, by auth.Caller, in *tryModelInput) (*reply[model.Fitness], error) {
			trial, _ := schema.Marshal(model.Trial{}) // only text
			req := run.Request{Target: model.Kind + "/" + in.Name, Input: trial, Internal: true}
			req.Source, req.Hidden = in.Body.Source, []string{in.Body.Source} // it may hold a key, and every member can read a trace
			return answer(errand[model.Fitness](ctx, s, by, req))
		})
}
