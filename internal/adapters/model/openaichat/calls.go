package openaichat

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// A fragment is a piece of a tool call, or all of one.
type fragment struct {
	Index    *int  `json:"index"`
	ID       loose `json:"id"`
	Function struct {
		Name      string `json:"name"`
		Arguments loose  `json:"arguments"`
	} `json:"function"`
	ExtraContent jsontext.Value `json:"extra_content"`
}

// A call is a tool call being put together.
type call struct {
	index     *int
	id, name  string
	arguments []byte
	extra     jsontext.Value
	// named records that the name came again after the last of the arguments.
	named bool
}

// complete reports whether the arguments need nothing more.
func (c *call) complete() bool {
	return bytes.HasSuffix(bytes.TrimRight(c.arguments, whitespace), []byte("}")) && wire.IsObject(c.arguments)
}

// take adds a fragment to c, unless it begins another call. Indexes and ids cannot settle that
// alone: servers leave them out, repeat them, and send many calls under the same ones.
func (c *call) take(id, name, arguments string) bool {
	otherID := id != "" && c.id != "" && id != c.id
	otherName := name != "" && c.name != "" && name != c.name
	opens := strings.HasPrefix(strings.TrimLeft(arguments, whitespace), "{")
	switch {
	case otherID && (name != "" || c.complete()):
		return false
	case otherName && id == "" && c.id != "" && len(c.arguments) == 0:
		c.name += name // a name in pieces
	case otherName:
		return false
	case opens && name == "" && !c.named && string(c.arguments) == "{}":
		c.arguments = nil // a placeholder, sent ahead of the real arguments
	case opens && id != "" && arguments == string(c.arguments) && c.complete():
		return true // the same call again, which must not run twice
	case opens && (name != "" || c.named) && c.complete():
		return false
	}
	c.named = arguments == "" && (c.named || name != "")
	c.id, c.name = cmp.Or(c.id, id), cmp.Or(c.name, name)
	c.arguments = append(c.arguments, arguments...)
	return true
}

// calls puts tool calls together, in the order in which they began.
type calls []*call

// add takes in f, and returns the bytes that it added. A call of a whole message is never merged.
func (cs *calls) add(f *fragment, whole bool) int {
	id, name, arguments := string(f.ID), f.Function.Name, string(f.Function.Arguments)
	size := len(id) + len(name) + len(arguments) + len(f.ExtraContent)
	var c *call
	if !whole {
		c = cs.latest(f.Index, id)
	}
	if c == nil || !c.take(id, name, arguments) {
		if c != nil && c.named && id == "" {
			name = cmp.Or(name, c.name) // it was this call's name that came last
		}
		c = &call{index: f.Index, id: id, name: name, arguments: []byte(arguments)}
		*cs = append(*cs, c)
	}
	if f.ExtraContent.Kind() == '{' {
		c.extra = f.ExtraContent
	}
	return size
}

// latest returns the last call at index, preferring one that has the given id.
func (cs calls) latest(index *int, id string) (found *call) {
	for _, c := range slices.Backward(cs) {
		if sameIndex(c.index, index) {
			if id == "" || c.id == id {
				return c
			}
			found = cmp.Or(found, c)
		}
	}
	return found
}

// finished returns the calls, each with an id of its own, and their extra content by id.
func (cs calls) finished() (list []model.Call, extra map[string]jsontext.Value) {
	for _, c := range cs {
		if c.name == "" && len(bytes.TrimSpace(c.arguments)) == 0 {
			continue
		}
		list = wire.AddCall(list, model.Call{ID: c.id, Name: c.name, Arguments: string(c.arguments)})
		if c.extra != nil {
			if extra == nil {
				extra = map[string]jsontext.Value{}
			}
			extra[list[len(list)-1].ID] = c.extra
		}
	}
	return list, extra
}
