package api

import (
	"context"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"beadle/internal/doors/respond"
	"beadle/internal/ground/auth"
	"beadle/internal/work/speech"
)

// Heard is what a run made of its voice message.
type Heard struct {
	Text string `json:"text" doc:"Empty if nothing was spoken or understood, or if hide_content withholds it."`
}

type speechInput struct {
	PathID
	After int64 `query:"after" minimum:"0" doc:"Goes on from the end of a reading that stopped because the run was waiting."`
	Fresh bool  `query:"fresh" doc:"Bypasses the cache."`
}

func (s *Server) speechRoutes() {
	handle(s, call{"GET /runs/{id}/heard", "getHeard", "Wait for the transcript of a run's voice message", auth.Read},
		func(ctx context.Context, by auth.Caller, in *PathID) (*reply[Heard], error) {
			text, err := speech.Heard(ctx, s.Runs, by.Project, in.ID, by.Name)
			return answer(Heard{text}, err)
		})

	handle(s, call{"POST /runs/{id}/speech", "readAloud", "Stream a run's answer as speech, sentence by sentence", auth.Run},
		func(_ context.Context, by auth.Caller, in *speechInput) (*huma.StreamResponse, error) {
			listener := speech.Listener{Project: by.Project, Run: in.ID, Via: "api", Caller: by.Name, After: in.After, Fresh: in.Fresh}
			return &huma.StreamResponse{Body: func(hctx huma.Context) {
				_, w := humago.Unwrap(hctx)
				if err := respond.Speech(hctx.Context(), w, s.Runs, listener, ""); err != nil {
					s.problem(hctx.Context(), err).Write(w)
				}
			}}, nil
		}, s.answers("text/event-stream", reflect.TypeFor[speech.Sound]()))
}
