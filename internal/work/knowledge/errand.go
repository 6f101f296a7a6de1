package knowledge

import (
	"cmp"
	"context"
	"encoding/json"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/attachment"
)

// Executor does the work that needs a language model and is part of no other run. Its trace keeps no
// content, which may be restricted or not yet masked.
var Executor = run.Executor{
	Veil:     func(*definition.Catalog, *definition.Definition) run.Veil { return run.Veil{All: true} },
	Execute:  execute,
	Internal: true,
}

// task is the input of such a run: a search, or a picture to read.
type task struct {
	Question string          `json:"question,omitempty"`
	Settings json.RawMessage `json:"settings,omitzero"`

	MediaType string `json:"media_type,omitempty"`
	Prompt    string `json:"prompt,omitempty"`
}

const picture = "picture"

func execute(ctx context.Context, s run.Scope, def *definition.Definition) (result run.Result, err error) {
	var (
		t      task
		output any
	)
	b, err := Find(s.Catalog(), def.Ref)
	if err = cmp.Or(err, schema.Unmarshal(s.Request().Input, &t)); err != nil {
		return result, err
	}
	if t.MediaType != "" {
		var image []byte
		if image, err = s.Load(run.Stored{Run: s.RunID(), Name: picture}); err == nil {
			output, err = attachment.Sight(s, b.Options)(ctx, 1, image, t.MediaType, t.Prompt)
		}
	} else {
		lookup := Lookup{Base: def.Ref, Question: t.Question, Values: s.Values()}
		if err = json.Unmarshal(t.Settings, &lookup.Settings); err == nil {
			output, err = Search(ctx, s.At("search"), lookup)
		}
	}
	if err == nil {
		result.Output, err = schema.Marshal(output)
	}
	return result, err
}

func (b Base) errand(ctx context.Context, req run.Request, t task, output any) error {
	req.Project, req.Target, req.Internal = b.Project, b.def.String(), true
	req.Input, _ = schema.Marshal(t) // text, and parsed JSON
	runID, err := b.library.runs.Errand(ctx, req, output)
	if runID != "" && req.Uploads != nil {
		err = cmp.Or(err, b.library.runs.Files.DeleteRun(context.WithoutCancel(ctx), b.Project, runID))
	}
	return err
}

// see lets the reader ask the base's vision model, if it has one.
func (b Base) see() document.See {
	if attachment.VisionModel(b.catalog, b.Options) == nil {
		return nil
	}
	return func(ctx context.Context, _ int, image []byte, mediaType, prompt string) (text string, err error) {
		req := run.Request{Via: "knowledge", Caller: b.def.String(), Uploads: map[string][]byte{picture: image}}
		err = b.errand(ctx, req, task{MediaType: mediaType, Prompt: prompt}, &text)
		return text, err
	}
}
