package flow

import (
	"encoding/json"
	"maps"
	"sync"
	"sync/atomic"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/template"
	"beadle/internal/work/agent"
)

// walk is where a run stands in a flow. It is passed down by value.
type walk struct {
	*Spec
	def *definition.Definition
	// memory is what the nodes before this place did. It is worked out only if it is read.
	memory func() *memory
	// history is the conversation before this turn. It is nil unless the run is a chat's.
	history func() ([]model.Message, error)
	spent   func(*Edge) bool
	halt    *halt
	// aloud says that what reaches end is told to the user, and interim that other nodes take it too.
	aloud, interim bool

	// In a part, and in a branch:
	item, part json.RawMessage
	call       *agent.Detour
	args       json.RawMessage
}

// after returns the walk with more events behind it.
func (w walk) after(events []event) walk { return w.afterAll(func() []event { return events }) }

func (w walk) afterAll(events func() []event) walk {
	before := w.memory
	w.memory = sync.OnceValue(func() *memory { return before().after(events()) })
	return w
}

// roots returns the template roots that a flow adds, for a node that has been given m.
func (w *walk) roots(m message) template.Values {
	memory := w.memory
	roots := template.Values{
		"nodes":      template.Lazy(func() any { return memory().nodes }),
		"scratchpad": template.Lazy(func() any { return memory().scratchpad }),
		"context":    template.Lazy(func() any { return memory().context }),
		"error":      template.Lazy(func() any { return memory().failure }),
		"files":      m.files, "passages": m.passages, "item": w.item, "part": w.part, "args": w.args, "tool": nil,
	}
	if w.call != nil {
		roots["tool"] = w.call.Tool
	}
	return roots
}

// values returns all the roots, made on first use.
func (w *walk) values(s run.Scope, m message) func() template.Values {
	return sync.OnceValue(func() template.Values {
		values := s.Values()
		maps.Copy(values, w.roots(m))
		values["input"] = m.Output
		return values
	})
}

// halt says that a failure is on its way up, so that no more nodes should begin.
type halt struct {
	outer  *halt
	failed atomic.Bool
}

func (h *halt) note(err error) {
	if failed(err) {
		h.failed.Store(true)
	}
}

// stops reports whether the work at s is not to begin. What an earlier execution began is seen through, since a
// change may have been in flight.
func (h *halt) stops(s run.Scope) bool {
	for ; h != nil; h = h.outer {
		if h.failed.Load() {
			return !s.Resumed() && !s.Recorded()
		}
	}
	return false
}
