package office

import (
	"encoding/xml"
	"strconv"
	"strings"
)

// node is an XML element, without its namespace. Nil is one that is missing, and has nothing in it.
type node struct {
	name     string
	attrs    []xml.Attr
	text     []byte
	children []*node
}

// at follows a path of children.
func (n *node) at(path ...string) *node {
	if len(path) == 0 {
		return n
	}
	for _, child := range n.inside() {
		if child.name == path[0] {
			return child.at(path[1:]...)
		}
	}
	return nil
}

// inside gives only one of the alternatives that Office writes for older readers.
func (n *node) inside() []*node {
	if n == nil {
		return nil
	} else if n.name == "AlternateContent" {
		return n.children[:min(len(n.children), 1)]
	}
	return n.children
}

// all returns the descendants of a name that are not within another such.
func (n *node) all(name string) (found []*node) {
	for _, child := range n.inside() {
		if child.name == name {
			found = append(found, child)
		} else {
			found = append(found, child.all(name)...)
		}
	}
	return found
}

func (n *node) attr(name string) string {
	if n != nil {
		for _, a := range n.attrs {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

func (n *node) number(attr string) int {
	number, _ := strconv.Atoi(n.attr(attr))
	return max(number, 0)
}

func (n *node) value() string {
	if n == nil {
		return ""
	}
	return string(n.text)
}

// joined returns the values of the descendants of a name.
func (n *node) joined(name, separator string) string {
	var values []string
	for _, found := range n.all(name) {
		values = append(values, found.value())
	}
	return strings.Join(values, separator)
}
