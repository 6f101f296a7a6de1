// Package e2e tests Beadle as its users meet it: over HTTP, and through the command.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

func TestMain(m *testing.M) {
	// These tests mostly wait, so more of them fit at once than there are cores. -parallel overrides it.
	_ = flag.Set("test.parallel", "8")
	apptest.Main(m)
}

type (
	object  = apptest.JSON
	reply   = apptest.Reply
	call    = apptest.Call
	request = apptest.Request
)

// world is a node that has the support agent, with its model and its shop.
type world struct {
	*apptest.Node
	model *apptest.Model
	shop  *apptest.Shop
}

// newWorld starts a world. Each of the fields is one more line of the agent's definition.
func newWorld(t *testing.T, db apptest.Database, script apptest.Script, fields ...string) world {
	t.Helper()
	w := world{model: apptest.NewModel(t, script), shop: apptest.NewShop(t)}
	w.Node = apptest.Start(t, db)
	w.Apply(w.support() + strings.Join(fields, "\n"))
	return w
}

func (w world) support() string { return apptest.Support(w.model.URL, w.shop.URL) }

// events returns a run's whole trace as it is sent.
func (w world) events(run apptest.Run) string {
	return w.Do("GET /api/v1/runs/"+run.ID+"/events", nil).OK().Body
}

// scripted defines a model on a scripted server. Each of the fields is one more of its own.
func scripted(name string, m *apptest.Model, fields ...string) string {
	return fmt.Sprintf("{kind: model, name: %s, provider: openai-compatible, base_url: %q, model: %[1]s, %[3]s}\n---\n",
		name, m.URL, strings.Join(fields, ", "))
}

// ownInstructions returns those that follow Beadle's.
func ownInstructions(r request) string {
	_, own, _ := strings.Cut(r.System(), "\n\n")
	return own
}

// do is a message that has [apptest.Obedient] call a tool.
func do(tool, arguments string) object { return say(apptest.Instruction(tool, arguments)) }

// onEach runs body in parallel with other tests, on each database.
func onEach(t *testing.T, body func(*testing.T, apptest.Database)) {
	t.Parallel()
	apptest.EachDatabase(t, body)
}

// say is a message to the support agent, on the one thread that most tests need.
func say(input string) object {
	return object{"target": "agent/support", "thread": "t", "input": input}
}

// clerkHolding is apptest.Clerk, but it holds its reply to a request that ends with this message.
func clerkHolding(gate *apptest.Gate, message string) apptest.Script {
	return apptest.Script(apptest.Clerk).Holding(gate, func(r request) bool {
		return r.Messages[len(r.Messages)-1].Content == message
	})
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func contains(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("want %q in:\n%.3000s", phrase, text)
		}
	}
}

func lacks(t *testing.T, where, text, phrase string) {
	t.Helper()
	if strings.Contains(text, phrase) {
		t.Errorf("%s holds %q", where, phrase)
	}
}

func answered(t *testing.T, run apptest.Run, want string) {
	t.Helper()
	if run.Status != "done" || run.Text() != want {
		t.Fatalf("the run is %s with the output %s and the error %q; want it done with %q",
			run.Status, run.Output, run.Error, want)
	}
}

func failed(t *testing.T, run apptest.Run, phrases ...string) {
	t.Helper()
	if run.Status != "failed" || run.Text() != "" {
		t.Fatalf("the run is %s with the output %s; want it failed", run.Status, run.Output)
	}
	contains(t, run.Error, phrases...)
}

// trace lists each step of a run, once it has ended, as its path and status.
func trace(c *apptest.Client, id string) (steps []string) {
	for _, step := range c.Watch(id).Rest().Steps() {
		steps = append(steps, step.Path+" "+step.Status)
	}
	return steps
}

// paired checks what providers insist on: each call is followed at once by its result, in order.
func paired(t *testing.T, r request) {
	t.Helper()
	var open []string
	for i, m := range r.Messages {
		switch {
		case m.Role == "tool" && len(open) > 0 && open[0] == m.CallID:
			open = open[1:]
		case m.Role == "tool" || len(open) > 0:
			t.Fatalf("message %d parts a call from its result: %+v", i, r.Messages)
		}
		for _, c := range m.Calls {
			open = append(open, c.ID)
		}
	}
	if len(open) > 0 {
		t.Fatalf("the last calls have no results: %+v", r.Messages)
	}
}

// getTool defines a tool that gets one address. Each of the fields is one more line of its step.
func getTool(name, url string, fields ...string) string {
	return fmt.Sprintf("kind: tool\nname: %s\ntype: steps\ndescription: Gets a page.\n"+
		"steps:\n  - name: get\n    type: http\n    url: %q\n    %s\n", name, url, strings.Join(fields, "\n    "))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, dir, name, text string) (path string) {
	t.Helper()
	path = filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
