package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"beadle/internal/apptest"
	"beadle/internal/apptest/randomflow"
)

// flowTrial is one run of a random flow. It plays the approver, the sender of events and the cause of crashes.
type flowTrial struct {
	*crashable
	t       *testing.T
	flow    randomflow.Flow
	world   *randomflow.World
	random  *rand.Rand
	thread  string
	planned int
	due     chan struct{} // holds a value for each crash that is due

	crashes int
	resends map[string][]time.Time // when each change was approved again, by its question
}

func newFlowTrial(t *testing.T, server *crashable, flow randomflow.Flow, seed uint64, crashes int) *flowTrial {
	f := &flowTrial{
		crashable: server, t: t, flow: flow, random: rand.New(rand.NewPCG(seed, uint64(crashes))), planned: crashes,
		thread: fmt.Sprint("crashes-", crashes), due: make(chan struct{}, crashes), resends: map[string][]time.Time{},
	}
	holds := map[int]time.Duration{} // a crash comes while a request is held, or else just after its answer
	for range crashes {
		holds[1+f.random.IntN(len(flow.Calls)+1)] = time.Duration(f.random.IntN(2)) * 20 * time.Millisecond
	}
	f.world = randomflow.NewWorld(t, seed+uint64(crashes), flow.Calls, func(n int) {
		if hold, crashes := holds[n]; crashes {
			f.due <- struct{}{}
			time.Sleep(hold)
		}
	})
	f.Apply(f.world.Definitions + flow.YAML + `---
{kind: flow, name: kept, nodes: {}, edges: [{from: start, to: end}], output: "{{context}}"}`)
	return f
}

func (f *flowTrial) crashNow() { f.Client, f.crashes = f.crash(), f.crashes+1 }

// drive sees the run through to its end.
func (f *flowTrial) drive() (run apptest.Run) {
	id := f.Begin(object{"target": "flow/" + randomflow.Name, "input": randomflow.Input, "thread": f.thread})
	for calls, deadline := 0, time.Now().Add(apptest.Patience); ; {
		select {
		case <-f.due:
			f.crashNow()
			continue
		case <-time.After(5 * time.Millisecond):
		}
		switch run = f.Get(id); run.Status {
		case "done":
			return run
		case "failed":
			if !strings.Contains(run.Error, "node once") {
				f.t.Fatalf("after %d crashes the run failed: %s", f.crashes, run.Error)
			}
			f.Do("POST /api/v1/runs/"+id+"/retry?wait=false", nil).OK()
		case "waiting":
			if f.planned > 0 && f.random.IntN(8) == 0 {
				f.crashNow()
			}
			f.wake(id)
		}
		if made := len(f.world.Requests()); made > calls {
			calls, deadline = made, time.Now().Add(apptest.Patience)
		} else if time.Now().After(deadline) {
			f.t.Fatalf("after %d crashes the run is stuck, and %s: %s", f.crashes, run.Status, run.Error)
		}
	}
}

// wake gives a run about half of what it may be waiting for. Some of the events come before their time.
func (f *flowTrial) wake(id string) {
	for _, asked := range f.Pending(id) {
		if f.random.IntN(2) == 0 {
			continue
		}
		decision := "approve"
		if asked.Reason == randomflow.Deny {
			decision = "deny"
		} else if strings.Contains(asked.Reason, "outcome is unknown") {
			var arguments struct{ Q string }
			must(f.t, json.Unmarshal(asked.Arguments, &arguments))
			f.resends[arguments.Q] = append(f.resends[arguments.Q], time.Now())
		}
		f.unlessEnded(f.Decide(asked, object{"decision": decision}))
	}
	for _, name := range f.flow.Events {
		if f.random.IntN(2) == 0 {
			f.unlessEnded(f.With("Idempotency-Key", name).Do("POST /api/v1/runs/"+id+"/events", object{"name": name, "data": randomflow.Answer(name)}))
		}
	}
}

// unlessEnded allows for a run that has gone on to its end meanwhile.
func (*flowTrial) unlessEnded(r apptest.Response) {
	if r.Status != http.StatusConflict {
		r.OK()
	}
}
