package e2e

import (
	"fmt"
	"testing"
	"time"

	"beadle/internal/app"
	"beadle/internal/apptest"
	"beadle/internal/apptest/randomflow"
	files "beadle/internal/ground/definition"
)

// TestTangledFlowsAreRefusedOrRunToAnEnd also runs each flow that is accepted with pauses, since each of those is
// followed by a replay, which must come to the same result.
func TestTangledFlowsAreRefusedOrRunToAnEnd(t *testing.T) {
	t.Parallel()
	node, kinds := apptest.Start(t, apptest.SQLite(t)), app.Kinds()
	world := randomflow.NewWorld(t, *flowSeed, randomflow.Broken, func(int) {})
	node.Apply(world.Definitions)
	tried, accepted := 25**flowSeeds, 0
	for seed := *flowSeed; seed < *flowSeed+tried; seed++ {
		yaml := randomflow.Tangle(seed, false)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			showOnFailure(t, seed, yaml)
			if !passesCheck(t, kinds, world.Definitions+yaml) {
				return
			}
			accepted++
			c := apptest.NewClient(t, node.URL, apptest.AdminKey)
			plain, paused := runTangle(t, c, yaml), runTangle(t, c, randomflow.Tangle(seed, true))
			equal(t, "the result with pauses", paused.Status+paused.Text(), plain.Status+plain.Text())
		})
	}
	if t.Logf("%d of %d were accepted", accepted, tried); tried >= 100 && accepted == 0 {
		t.Error("no flow was run")
	}
}

func passesCheck(t *testing.T, kinds *files.Kinds, yaml string) bool {
	verdict := make(chan bool, 1)
	go func() {
		defer close(verdict)
		defer func() {
			if p := recover(); p != nil {
				t.Errorf("check panicked: %v", p)
			}
		}()
		_, problems := kinds.CheckAlone(files.File{Name: "flow.yaml", Data: []byte(yaml)})
		verdict <- problems.Err() == nil
	}()
	select {
	case passes := <-verdict:
		return passes
	case <-time.After(apptest.Patience):
		t.Fatal("check did not end")
		return false
	}
}

func runTangle(t *testing.T, c *apptest.Client, yaml string) apptest.Run {
	c.Apply(yaml)
	run := c.Run(object{"target": "flow/" + randomflow.Name, "input": randomflow.Input})
	for run.Status == "waiting" {
		pending := c.Pending(run.ID)
		if len(pending) == 0 {
			t.Fatal("the run waits for nothing")
		}
		c.Decide(pending[len(pending)-1], object{"decision": "approve"}).OK()
		run = c.Await(run.ID)
	}
	lacks(t, "the run's error", run.Error, "bug in Beadle")
	return run
}
