package flow

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"beadle/internal/ground/definition"
	"beadle/internal/ground/template"
)

// event is what one node did, for the nodes after it.
type event struct {
	path    string // of its step
	node    string // empty once it is out of sight, as a part's nodes are after their merge
	output  json.RawMessage
	message bool // its output was handed on
	writes  []write
	failure json.RawMessage
}

// write sets or extends one key of the scratchpad or the context.
type write struct {
	lasting bool // it is for the context
	key     string
	value   json.RawMessage
	extend  bool
}

// store says where a node's output is kept.
type store struct {
	Scratchpad definition.Name `json:"scratchpad,omitempty" form:"common" doc:"A key that lasts for this run."`
	Context    definition.Name `json:"context,omitempty" form:"common" doc:"A key that lasts with the thread."`
	Extend     bool            `json:"extend,omitempty" doc:"Add it to a list under the key, in place of overwriting."`
}

func (s *store) write(value json.RawMessage) write {
	return write{s.Context != "", string(s.Scratchpad + s.Context), value, s.Extend}
}

// onlyWrites returns what is left of events once their nodes are out of sight.
func onlyWrites(events []event) (left []event) {
	for _, e := range events {
		if e.writes != nil {
			left = append(left, event{path: e.path, writes: e.writes})
		}
	}
	return left
}

// memory is the sum of some events. It never changes.
type memory struct {
	nodes, scratchpad, context template.Values
	past                       *past
	failure                    json.RawMessage // the latest
}

func newMemory() *memory {
	return &memory{nodes: template.Values{}, scratchpad: template.Values{}, context: template.Values{}}
}

func (m *memory) after(events []event) *memory {
	if len(events) == 0 {
		return m
	}
	next := &memory{maps.Clone(m.nodes), maps.Clone(m.scratchpad), maps.Clone(m.context), &past{m.past, events}, m.failure}
	for _, e := range events {
		if e.node != "" {
			next.nodes[e.node] = template.Values{"output": orNull(e.output)}
		}
		if e.failure != nil {
			next.failure = e.failure
		}
		for _, w := range e.writes {
			if w.lasting {
				w.apply(next.context)
			} else {
				w.apply(next.scratchpad)
			}
		}
	}
	return next
}

// past is events, and those before them. It copies nothing, since each round of a loop would copy all the rounds before it.
type past struct {
	earlier *past
	events  []event
}

// messages returns the events whose outputs were handed on, oldest first.
func (p *past) messages() (all []event) {
	for ; p != nil; p = p.earlier {
		for _, e := range slices.Backward(p.events) {
			if e.message {
				all = append(all, e)
			}
		}
	}
	slices.Reverse(all)
	return all
}

func (w write) apply(keys template.Values) {
	if w.extend {
		keys[w.key] = &extension{keys[w.key], orNull(w.value)}
	} else {
		keys[w.key] = orNull(w.value)
	}
}

// extension is a list with one more item. The list is put together only when it is read, so that extending
// takes the same time however long it is.
type extension struct {
	before any // nil, JSON or another extension
	item   json.RawMessage
}

// MarshalJSON implements [json.Marshaler]. A value that was not a list becomes the first item.
func (e *extension) MarshalJSON() ([]byte, error) {
	var (
		items [][]byte
		rest  any = e
	)
	for more := true; more; e, more = rest.(*extension) {
		items, rest = append(items, e.item), e.before
	}
	first, _ := rest.(json.RawMessage)
	if first = bytes.TrimSpace(first); bytes.HasPrefix(first, []byte("[")) {
		first = bytes.TrimSpace(first[1 : len(first)-1])
	} else if string(first) == "null" {
		first = nil
	}
	if len(first) > 0 {
		items = append(items, first)
	}
	slices.Reverse(items)
	return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]")), nil
}

func orNull(value json.RawMessage) json.RawMessage {
	if len(value) == 0 {
		return json.RawMessage("null")
	}
	return value
}
