package batch

import (
	"context"
	"fmt"
	"net/http"
	"path"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/fault"
)

// revive has a row's earlier run go on if it can, as a flow's does. It returns no watcher if the row
// may have a new run instead.
func (w *worker) revive(ctx context.Context, runID string) (*run.Watcher, error) {
	if w.wanted.Err() == nil {
		if watcher, err := w.runs.Retry(ctx, w.Project, runID); fault.KindOf(err) != fault.Conflict {
			return watcher, err
		}
	}
	watcher, err := w.runs.Watch(ctx, w.Project, runID, 0, false)
	if status := watcher.Run.Status; err != nil || status != run.Failed && status != run.Cancelled { // it was retried already
		return watcher, err
	}
	var steps []*run.Step
	for events, err := range watcher.Events(ctx, 0) {
		if err != nil {
			return nil, err
		}
		for _, event := range events {
			if event.Type == run.StepEvent {
				steps = append(steps, event.Step)
			}
		}
	}
	if at := firstChange(steps); at != "" {
		return nil, refusal{fmt.Errorf("not tried again, because the step %s changed data or may have; check its run", at)}
	}
	return nil, nil
}

// firstChange returns the path of a step that a new run could repeat. That run's idempotency keys would be new
// too, so the other side could not tell.
func firstChange(steps []*run.Step) string {
	var intended []string
	harmless := map[string]bool{}
	for _, step := range steps {
		switch {
		case step.Changed, step.Status == run.Unknown:
			return step.Path
		case step.Kind == run.IntentKind && step.Status == run.Done:
			intended = append(intended, path.Dir(step.Path))
		}
		if earlier, seen := harmless[step.Path]; earlier || !seen {
			harmless[step.Path] = declined(step)
		}
	}
	for _, at := range intended {
		if !harmless[at] {
			return at
		}
	}
	return ""
}

// declined reports whether a change is known not to have been made: it was never sent, or was turned down.
// Any other answer, such as 500, may come after the change.
func declined(step *run.Step) bool {
	status := gjson.GetBytes(step.Output, "status").Int()
	return step.Status != run.Cancelled && !step.Withheld && (step.Output == nil || status/100 == 4 || status == http.StatusServiceUnavailable)
}
