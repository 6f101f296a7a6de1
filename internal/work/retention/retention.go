// Package retention removes what has been kept long enough, and all that an end user has left. The accounts stay whole:
// a run keeps its row, with its status, times and cost.
package retention

import (
	"context"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/work/batch"
	"beadle/internal/work/knowledge"
	"beadle/internal/work/trigger"
)

// Keeper removes from all that holds content.
type Keeper struct {
	// Runs is set by the engine that is given its extension.
	Runs    *run.Engine
	Batches *batch.Service
	Library *knowledge.Library
}

// first returns the first of some steps' errors, and takes no step after it.
func first(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (k *Keeper) dropCallbacks(ctx context.Context) error {
	return k.Runs.DB.Write(ctx, func(ctx context.Context, tx db.Tx) error { return trigger.DropCallbacks(ctx, tx, []byte(erased)) })
}
