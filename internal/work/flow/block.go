package flow

import (
	"context"
	"errors"
	"slices"

	"beadle/internal/contracts/run"
	"beadle/internal/work/graph"
)

// unit is a node or a loop.
type unit interface {
	// run returns the events so far even with an error, since a run that waits keeps its thread's context.
	run(ctx context.Context, s run.Scope, w walk, in []arrival) (outcome, error)
}

// arrival is a message on an edge that was taken.
type arrival struct {
	edge *Edge
	message
}

// outcome is what a unit or a block did, and the edges by which it was left.
type outcome struct {
	events []event
	next   []arrival
}

func along(edges []*Edge, m message) []arrival {
	arrivals := make([]arrival, len(edges))
	for i, e := range edges {
		arrivals[i] = arrival{e, m}
	}
	return arrivals
}

// block is units with no cycle among them.
type block struct {
	units  []unit // from 1; the graph's first node hands out what arrives from outside
	graph  *graph.Graph
	unitOf map[*Node]int
	cut    map[*Edge]bool
}

// landing returns the unit that an arrival from another is for, or 0 if it leaves the block.
func (b *block) landing(from int, a arrival) int {
	if from > 0 && b.cut[a.edge] {
		return 0
	}
	return b.unitOf[a.edge.to]
}

func (b *block) run(ctx context.Context, s run.Scope, w walk, in []arrival) (all outcome, err error) {
	outcomes := make([]outcome, len(b.units))
	outcomes[0].next, w.halt = in, &halt{outer: w.halt}
	err = b.graph.Run(s, func(s run.Scope, i int, from []int) (_ graph.Route, err error) {
		if i > 0 {
			var arrived []arrival
			for _, before := range from {
				for _, a := range outcomes[before].next {
					if b.landing(before, a) == i {
						arrived = append(arrived, a)
					}
				}
			}
			outcomes[i], err = b.units[i].run(ctx, s, w.afterAll(func() (events []event) {
				for _, before := range b.graph.Before(i) {
					events = append(events, outcomes[before].events...)
				}
				return events
			}), arrived)
			w.halt.note(err)
		}
		return func(to int) bool {
			return slices.ContainsFunc(outcomes[i].next, func(a arrival) bool { return b.landing(i, a) == to })
		}, err
	})
	for _, i := range b.graph.Order() {
		all.events = append(all.events, outcomes[i].events...)
		for _, a := range outcomes[i].next {
			if b.landing(i, a) == 0 {
				all.next = append(all.next, a)
			}
		}
	}
	return all, err
}

// failed reports whether err is more than a wait.
func failed(err error) bool { return err != nil && !errors.Is(err, run.ErrWaiting) }
