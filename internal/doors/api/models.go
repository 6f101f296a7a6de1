package api

import (
	"context"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/auth"
)

type modelName struct {
	Name string `path:"name"`
}

func (s *Server) modelRoutes() {
	handle(s, call{"POST /models/{name}/test", "testModel", "Ask a model two small questions, and say what is wrong", auth.Build},
		func(ctx context.Context, by auth.Caller, in *modelName) (*reply[model.Fitness], error) {
			return answer(errand[model.Fitness](ctx, s, by, run.Request{Target: model.Kind + "/" + in.Name, Internal: true}))
		})
}

// errand makes a run on a caller's behalf, and returns its output.
func errand[T any](ctx context.Context, s *Server, by auth.Caller, req run.Request) (output T, err error) {
	req.Via = "api"
	req.By(by)
	_, err = s.Runs.Errand(ctx, req, &output)
	return output, err
}
