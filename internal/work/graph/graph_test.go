package graph

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
)

type spec struct{}

func (*spec) Check(*definition.Check) {}

// runner returns a function that runs a graph, as the whole of a run on a real engine.
func runner(t *testing.T) func(*Graph, Visit) run.Run {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, log := context.WithoutCancel(t.Context()), slog.New(slog.DiscardHandler)
	database, err := db.Open(ctx, t.TempDir(), "", log)
	must(err)
	t.Cleanup(func() { must(database.Close()) })
	must(database.Write(ctx, func(ctx context.Context, tx db.Tx) error {
		_, err := tx.AddProject(ctx, "p", db.Now())
		return err
	}))
	store := definition.NewStore(database, definition.NewKinds(definition.NewKind("graph", func() definition.Spec { return &spec{} })))
	_, err = store.Apply(ctx, definition.Edit{Project: "p"}, definition.File{Data: []byte("{kind: graph, name: g}")})
	must(err)

	work := make(chan func(run.Scope) error, 1)
	execute := func(_ context.Context, s run.Scope, _ *definition.Definition) (run.Result, error) {
		return run.Result{}, (<-work)(s)
	}
	engine, err := run.Open(ctx, run.Config{
		DB: database, Definitions: store, Log: log,
		Executors: map[string]run.Executor{"graph": {Execute: execute}},
	})
	must(err)
	t.Cleanup(func() { must(engine.Close(ctx)) })
	return func(g *Graph, visit Visit) run.Run {
		work <- func(s run.Scope) error { return g.Run(s, visit) }
		w, err := engine.Start(ctx, run.Request{Project: "p", Target: "graph/g"})
		must(err)
		result, err := w.Wait(ctx)
		must(err)
		return result
	}
}

// plan is a graph, and what each of its nodes will do.
type plan struct {
	order []int // in which every edge leads forward
	edges []Edge
	taken map[Edge]bool
	fails map[int]bool
}

func drawPlan(t *rapid.T) plan {
	p := plan{order: make([]int, rapid.IntRange(0, 10).Draw(t, "nodes")), taken: map[Edge]bool{}, fails: map[int]bool{}}
	for i := range p.order {
		p.order[i] = i
	}
	p.order = rapid.Permutation(p.order).Draw(t, "order")
	for i, to := range p.order {
		p.fails[to] = rapid.IntRange(0, 9).Draw(t, "fails") == 5
		for range rapid.IntRange(0, min(3*i, 3)).Draw(t, "edges") { // some are drawn twice
			e := Edge{rapid.SampledFrom(p.order[:i]).Draw(t, "from"), to}
			p.edges, p.taken[e] = append(p.edges, e), rapid.IntRange(0, 2).Draw(t, "taken") < 2
		}
	}
	return p
}

// expect works out, one node after another, which are visited and from where, and the run's error.
func (p plan) expect() (visits map[int][]int, failure string) {
	visits, stuck := map[int][]int{}, map[int]bool{}
	for _, node := range p.order {
		var from []int
		root := true
		for source := range p.order {
			if e := (Edge{source, node}); slices.Contains(p.edges, e) {
				root, stuck[node] = false, stuck[node] || stuck[source]
				if _, visited := visits[source]; visited && p.taken[e] {
					from = append(from, source)
				}
			}
		}
		if !stuck[node] && (root || from != nil) {
			visits[node], stuck[node] = from, p.fails[node]
		}
	}
	for node := range p.order {
		if _, visited := visits[node]; visited && p.fails[node] {
			return visits, fmt.Sprint("failed at ", node)
		}
	}
	return visits, ""
}

func TestRandomGraphs(t *testing.T) {
	start := runner(t)
	rapid.Check(t, func(t *rapid.T) {
		p := drawPlan(t)
		names := make([]string, len(p.order))
		for i := range names {
			names[i] = strconv.Itoa(i)
		}
		g, err := New(names, p.edges)
		if err != nil {
			t.Fatal(err)
		}
		var mu sync.Mutex
		visits := map[int][]int{}
		want, failure := p.expect()
		result := start(g, func(s run.Scope, node int, from []int) (Route, error) {
			step, err := s.Do(t.Context(), "node", "", func(*run.Step) error { return nil })
			mu.Lock()
			defer mu.Unlock()
			if _, twice := visits[node]; twice || err != nil || step.Path != "/"+names[node] {
				t.Errorf("node %d gave %v, %v, and twice is %t", node, step, err, twice)
			}
			for _, e := range p.edges {
				_, runs := want[e.From]
				if _, ran := visits[e.From]; e.To == node && runs && !ran {
					t.Errorf("node %d did not wait for %d", node, e.From)
				}
			}
			if visits[node] = from; p.fails[node] {
				return nil, fmt.Errorf("failed at %d", node)
			}
			return func(to int) bool { return p.taken[Edge{node, to}] }, nil
		})
		if !reflect.DeepEqual(visits, want) || result.Error != failure {
			t.Fatalf("got %v and %q, want %v and %q", visits, result.Error, want, failure)
		}
	})
}

func TestBranchesRunTogetherAndAPanicFailsOnlyItsRun(t *testing.T) {
	g, err := New([]string{"fork", "a", "b", "join"}, []Edge{{0, 1}, {0, 2}, {1, 3}, {2, 3}})
	if err != nil {
		t.Fatal(err)
	}
	meet := make(chan struct{})
	result := runner(t)(g, func(_ run.Scope, node int, _ []int) (Route, error) {
		switch node {
		case 1:
			meet <- struct{}{}
		case 2:
			<-meet
			panic("bug")
		case 3:
			t.Error("the join ran")
		}
		return nil, nil
	})
	if result.Status != run.Failed {
		t.Errorf("the run is %s", result.Status)
	}
}

func TestChainStops(t *testing.T) {
	var visited []int
	result := runner(t)(Chain([]string{"a", "b", "c"}), func(_ run.Scope, node int, _ []int) (Route, error) {
		if visited = append(visited, node); node == 1 {
			return Stop, nil
		}
		return nil, nil
	})
	if result.Status != run.Done || !slices.Equal(visited, []int{0, 1}) {
		t.Errorf("the run is %s, having visited %v", result.Status, visited)
	}
}

func TestNewRefuses(t *testing.T) {
	for _, c := range []struct {
		names string
		edges []Edge
		want  string
	}{
		{"a", []Edge{{0, 0}}, "a can never run"},
		{"a b c", []Edge{{0, 1}, {1, 2}, {2, 1}}, "b can never run"},
		{"a b a", nil, "two nodes are named a"},
	} {
		if _, err := New(strings.Fields(c.names), c.edges); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s with %v gave %v, want %q", c.names, c.edges, err, c.want)
		}
	}
}

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
