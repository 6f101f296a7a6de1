package e2e

import (
	"encoding/json"
	"path"
	"slices"
	"time"

	"beadle/internal/apptest"
	"beadle/internal/apptest/randomflow"
)

// judge compares a run that is done with what its flow should have done.
func (f *flowTrial) judge(run apptest.Run) {
	f.t.Logf("%d calls, %d crashes, %d changes in doubt", len(f.world.Requests()), f.crashes, len(f.resends))
	var got struct {
		Text                string
		Scratchpad, Context object
	}
	must(f.t, json.Unmarshal(run.Output, &got))
	steps := f.Watch(run.ID).Rest().Steps()
	if f.judgeCalls(steps); f.t.Failed() {
		return // the first wrong call says more than the digests after it
	}
	equal(f.t, "the output", got.Text, f.flow.Text)
	equal(f.t, "the scratchpad", got.Scratchpad, f.flow.Scratchpad)
	equal(f.t, "the context", got.Context, f.flow.Context)
	nodes := map[string]int{}
	for _, step := range steps {
		if name := path.Base(step.Path); step.Kind == "node" && step.Status == "done" && !randomflow.Raced(name) {
			nodes[name]++
		}
	}
	equal(f.t, "how often each node ran", nodes, f.flow.Nodes)
	f.judgeThread()
}

func (f *flowTrial) judgeThread() {
	var kept object
	must(f.t, json.Unmarshal(f.Run(object{"target": "flow/kept", "input": "?", "thread": f.thread}).Output, &kept))
	equal(f.t, "the thread's context", kept, f.flow.Context)
}

// judgeCalls checks that each call was made, and was repeated only if a crash cut it off. A call has finished once
// the trace has its answer or, whatever the trace says, once a call that depends on it has been made.
func (f *flowTrial) judgeCalls(steps []apptest.Step) {
	recorded := map[string]time.Time{}
	for _, step := range slices.Backward(steps) {
		if step.Kind == "model" || step.Kind == "http" {
			recorded[string(randomflow.Answers.Find(step.Output))] = step.Ended.Add(time.Millisecond) // which is rounded down
		}
	}
	made, passed := map[string][]randomflow.Request{}, map[string]bool{}
	var pass func(answers []string)
	pass = func(answers []string) {
		for _, answer := range answers {
			if !passed[answer] {
				passed[answer] = true
				pass(f.flow.Calls[answer].After)
			}
		}
	}
	for _, r := range f.world.Requests() {
		answer := randomflow.Answer(r.Question)
		c, earlier := f.flow.Calls[answer], made[answer]
		switch ended, ok := recorded[answer]; {
		case c == nil:
			f.t.Errorf("this call should not have been made: %.2000q", r.Question)
			return
		case passed[answer] || ok && r.Arrived.After(ended):
			f.t.Errorf("this call was made after it should have finished: %.200q", r.Question)
		case c.Changes && earlier != nil:
			approvals := f.resends[r.Question]
			if len(approvals) < len(earlier) || r.Arrived.Before(approvals[len(earlier)-1]) || r.Key == "" || r.Key != earlier[0].Key {
				f.t.Errorf("this change was resent without approval, or with another key: %.200q", r.Question)
			}
		}
		made[answer] = append(earlier, r)
		pass(c.After)
	}
	for answer, c := range f.flow.Calls {
		if times := len(made[answer]); times < c.Times && !randomflow.Raced(c.Question) || times > c.Times+f.crashes {
			f.t.Errorf("with %d crashes, this call was made %d times and not %d: %.200q", f.crashes, times, c.Times, c.Question)
		}
	}
}
