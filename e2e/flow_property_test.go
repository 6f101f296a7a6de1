package e2e

import (
	"flag"
	"fmt"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/apptest/randomflow"
)

var (
	flowSeed  = flag.Uint64("flow-seed", 1, "the first seed of the tests of random flows")
	flowSeeds = flag.Uint64("flow-seeds", 24, "how many random flows to run on SQLite; the other settings get a share of that")
)

// crashable is a server that can be ended without warning. Crash starts it again, and returns the new client.
type crashable struct {
	*apptest.Client
	crash func() *apptest.Client
}

func stoppedInProcess(t *testing.T, db apptest.Database) *crashable {
	node := apptest.Start(t, db)
	return &crashable{node.Client, func() *apptest.Client {
		node.Stop()
		node = apptest.Start(t, db)
		return node.Client
	}}
}

func killedAsProcess(t *testing.T, db apptest.Database) *crashable {
	process := apptest.Spawn(t, db)
	return &crashable{process.Client, func() *apptest.Client {
		process.Kill()
		process.Start()
		return process.Client
	}}
}

// TestRandomFlowsSurviveCrashes runs each flow undisturbed and then with crashes. Both runs must do what the flow's
// own description says, and so the same. The seed fixes the flow and the calls at which it crashes; how its branches
// interleave is up to the machine.
func TestRandomFlowsSurviveCrashes(t *testing.T) {
	t.Parallel()
	for _, setting := range []struct {
		name     string
		share    uint64
		database func(testing.TB) apptest.Database
		start    func(*testing.T, apptest.Database) *crashable
	}{
		{"sqlite", 1, apptest.SQLite, stoppedInProcess},
		{"postgres", 6, apptest.Postgres, stoppedInProcess},
		{"killed", 6, apptest.SQLite, killedAsProcess},
	} {
		for i := range max(1, *flowSeeds/setting.share) {
			seed := *flowSeed + i
			t.Run(fmt.Sprint(setting.name, "/", seed), func(t *testing.T) {
				t.Parallel()
				flow := randomflow.New(seed)
				showOnFailure(t, seed, flow.YAML)
				server := setting.start(t, setting.database(t))
				for _, crashes := range []int{0, 4} {
					if trial := newFlowTrial(t, server, flow, seed, crashes); !t.Failed() {
						trial.judge(trial.drive())
					}
				}
			})
		}
	}
}

func showOnFailure(t *testing.T, seed uint64, yaml string) {
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("repeat this with -flow-seed %d -flow-seeds 1. The flow:\n%s", seed, yaml)
		}
	})
}
