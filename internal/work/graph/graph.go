// Package graph runs the nodes of a directed graph in order, each in a scope of its own within a
// run. It decides only what runs when. A step tool is a chain; a flow may fork and join.
package graph

import (
	"fmt"
	"slices"
	"sync"

	"beadle/internal/contracts/run"
)

// Edge leads from one node to another, by their indexes.
type Edge struct{ From, To int }

// Graph is a set of named nodes and the edges among them, with no cycle.
type Graph struct {
	names   []string
	in, out [][]int
	order   []int // every node comes after those that lead to it, and otherwise by its index
}

// New returns a graph, or an error that names a node which is named twice or waits on a cycle.
func New(names []string, edges []Edge) (*Graph, error) {
	named := map[string]bool{}
	for _, name := range names {
		if named[name] { // the two would share a scope, and one be answered from the other's steps
			return nil, fmt.Errorf("two nodes are named %s; rename one", name)
		}
		named[name] = true
	}
	g := connect(names, edges)
	w := g.newWalk()
	for ready := w.roots(); len(ready) > 0; {
		slices.Sort(ready)
		g.order, ready = append(g.order, ready[0]), append(ready[1:], w.pass(ready[0], nil)...)
	}
	if stuck := slices.IndexFunc(w.waiting, func(edges int) bool { return edges > 0 }); stuck >= 0 {
		return nil, fmt.Errorf("%s can never run, because the edges that lead to it form a cycle", names[stuck])
	}
	return g, nil
}

// Chain returns the graph that runs the nodes one after another. Their names must differ.
func Chain(names []string) *Graph {
	var edges []Edge
	for i := 1; i < len(names); i++ {
		edges = append(edges, Edge{i - 1, i})
	}
	g, _ := New(names, edges) // which has no cycle
	return g
}

// Order lists the nodes so that each comes after those that lead to it, and otherwise by its index.
func (g *Graph) Order() []int { return g.order }

// Before lists the nodes that lead to one, directly or not, in [Graph.Order].
func (g *Graph) Before(node int) []int {
	leads := make([]bool, len(g.names))
	for stack := []int{node}; len(stack) > 0; {
		last := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, from := range g.in[last] {
			if !leads[from] {
				leads[from], stack = true, append(stack, from)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(g.order), func(other int) bool { return !leads[other] })
}

// connect counts an edge that is given twice as one.
func connect(names []string, edges []Edge) *Graph {
	g := &Graph{names: names, in: make([][]int, len(names)), out: make([][]int, len(names))}
	seen := map[Edge]bool{}
	for _, e := range edges {
		if !seen[e] {
			seen[e], g.out[e.From], g.in[e.To] = true, append(g.out[e.From], e.To), append(g.in[e.To], e.From)
		}
	}
	return g
}

// Route says whether to take the edge to a node. A nil Route takes every edge.
type Route func(to int) bool

// Stop is the route that takes no edge.
func Stop(int) bool { return false }

// Visit runs one node. From lists, in index order, the nodes whose edges to it were taken.
// It may be called for several nodes at once.
type Visit func(s run.Scope, node int, from []int) (Route, error)

// Run visits the nodes that no edge leads to, and then each node once all the edges to it are
// decided, if any was taken. What follows a failed node never runs, but other branches go on.
// It returns the [run.First] of the nodes' errors, so a node may wait as well as fail.
func (g *Graph) Run(s run.Scope, visit Visit) error {
	w := g.newWalk()
	errs := make([]error, len(g.names))
	var (
		branches sync.WaitGroup
		follow   func(ready []int)
	)
	// A goroutine carries on down its branch, so a chain needs none but the caller's.
	step := func(node int) (next []int) {
		route, err := visit(s.At(g.names[node]), node, w.from[node])
		if errs[node] = err; err != nil {
			return nil
		}
		return w.pass(node, route)
	}
	follow = func(ready []int) {
		for len(ready) == 1 {
			ready = step(ready[0])
		}
		for _, node := range ready {
			branches.Go(func() {
				if err := s.Branch(func() error { follow([]int{node}); return nil }); err != nil {
					errs[node] = err
				}
			})
		}
	}
	follow(w.roots())
	branches.Wait()
	return run.First(errs)
}

// walk is the state of one pass through a graph.
type walk struct {
	*Graph
	mu      sync.Mutex
	waiting []int   // for each node, the edges to it that are undecided
	from    [][]int // and the nodes whose edges to it were taken
}

func (g *Graph) newWalk() *walk {
	w := &walk{Graph: g, waiting: make([]int, len(g.names)), from: make([][]int, len(g.names))}
	for node, in := range g.in {
		w.waiting[node] = len(in)
	}
	return w
}

func (w *walk) roots() (nodes []int) {
	for node, in := range w.in {
		if len(in) == 0 {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// pass decides the edges out of a node, and returns the nodes that can run as a result.
func (w *walk) pass(node int, route Route) []int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.decide(node, route, nil)
}

func (w *walk) decide(node int, route Route, ready []int) []int {
	for _, to := range w.out[node] {
		if route == nil || route(to) {
			w.from[to] = append(w.from[to], node)
		}
		switch w.waiting[to]--; {
		case w.waiting[to] > 0:
		case len(w.from[to]) == 0: // skipped, and a join further on must not wait for it
			ready = w.decide(to, Stop, ready)
		default:
			slices.Sort(w.from[to])
			ready = append(ready, to)
		}
	}
	return ready
}
