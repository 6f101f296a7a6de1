package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"beadle/internal/ground/db"
	"beadle/internal/ground/db/query"
	"beadle/internal/ground/excerpt"
	"beadle/internal/ground/template"
)

// OutsideContent is a step by which content from a source that is not trusted entered a run.
type OutsideContent struct {
	Run      string    `json:"run"`
	Path     string    `json:"path"`
	Kind     string    `json:"kind" doc:"The step's, such as tool, search, files, input or memory."`
	Source   string    `json:"source"`
	Time     time.Time `json:"time"`
	Text     string    `json:"text" doc:"What came in, as the trace shows it, or its start. For files, their names."`
	Withheld bool      `json:"withheld,omitzero" doc:"There is no text, because of hide_content."`
}

const (
	mostOutside  = 20
	outsideBytes = 20_000
	// markedRuns is how many of a thread's latest runs are looked through.
	markedRuns = 500
)

// Outside returns the latest outside content that had entered a run, or the others of its thread, by a time.
func (r Reader) Outside(ctx context.Context, runID, thread string, until time.Time) (found []OutsideContent, err error) {
	runs, err := r.DB.Read.ListRunsOfThread(ctx,
		query.ListRunsOfThreadParams{Project: r.Project, Thread: thread, Until: until.UnixMicro(), Most: markedRuns})
	if err != nil {
		return nil, err
	}
	runs = append([]string{runID}, slices.DeleteFunc(runs, func(id string) bool { return id == runID })...)
	for _, id := range runs {
		steps, err := r.DB.Read.ListMarkedSteps(ctx, id, until.UnixMicro(), 10*mostOutside)
		if err != nil {
			return nil, err
		}
		for _, step := range steps {
			// A tool's result stands for the requests that it was made of.
			if slices.ContainsFunc(found, func(o OutsideContent) bool { return o.Run == id && strings.HasPrefix(step.Path, o.Path+"/") }) {
				continue
			}
			o := OutsideContent{Run: id, Path: step.Path, Kind: step.Kind, Source: step.Source, Time: db.Time(step.Ended)}
			if err := r.quote(ctx, &o, step.Attempt); err != nil {
				return nil, err
			}
			if found = append(found, o); len(found) == mostOutside {
				return found, nil
			}
		}
	}
	return found, nil
}

// quote fills in what a marked step brought. Some steps only mark what came with the request.
func (r Reader) quote(ctx context.Context, o *OutsideContent, attempt int64) error {
	step, err := r.content(ctx, o.Run, o.Path, attempt)
	if err != nil {
		return err
	}
	o.Text, o.Withheld = cmp.Or(template.Plain(step.Output), step.Error), step.Withheld
	if o.Text == "" && slices.Contains([]string{"start", "input", "files"}, o.Kind) {
		record, err := r.Run(ctx, o.Run)
		if err != nil {
			return err
		}
		var lines []string
		if o.Kind != "files" {
			lines = append(lines, template.Plain(record.Input))
		}
		for _, file := range record.Files {
			lines = append(lines, file.Name)
		}
		o.Text = strings.Join(lines, "\n")
	}
	o.Text = excerpt.Of(o.Text, outsideBytes)
	return nil
}
