package randomflow

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Expected is what a run must do.
type Expected struct {
	Text                string
	Scratchpad, Context map[string]any
	// Nodes counts how often each finishes, but for those that are [Raced].
	Nodes map[string]int
	// Calls are the requests to the [World], by their answers.
	Calls map[string]*Call
	// Events are what the run waits for. Each is named by the answer before it, and its data is the [Answer] to that.
	Events []string
}

// Call is a request to the [World].
type Call struct {
	Question string
	Changes  bool
	// It is made so many Times, and the first Failures of those fail.
	Times, Failures int
	// After are the calls that have finished by the time that it is made.
	After []string
}

const racedPrefix = "raced_"

// Raced reports whether a node, or the one that asks a question, may be cut off by a failure beside it.
func Raced(name string) bool { return strings.HasPrefix(name, racedPrefix) }

// Answer is a digest, so that a wrong value anywhere in a run shows in all that follows.
func Answer(question string) string { return fmt.Sprintf("h%.6x", sha256.Sum256([]byte(question))) }

// Answers finds them in a text.
var Answers = regexp.MustCompile(`h[0-9a-f]{12}`)

const (
	scratchpad = "scratchpad"
	context    = "context"
)

// The keys of the scratchpad and of the context, by how they are written.
const (
	overwritten = "last"
	Extended    = "list"
	mixed       = "mixed"
)

type write struct {
	root, key, value string
	extend           bool
}

// state is what a place in a flow has behind it.
type state struct {
	*Expected
	writes    []write
	inherited int // how many of the writes came before its branch
	latest    []string
}

func (s *state) branch() *state {
	return &state{s.Expected, slices.Clip(s.writes), len(s.writes), s.latest}
}

func (s *state) join(branches ...*state) {
	for _, b := range branches {
		s.writes = append(s.writes, b.writes[b.inherited:]...)
		s.latest = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.latest, b.latest))))
	}
}

// discard undoes the writes of a branch that has failed.
func (s *state) discard() { s.writes = slices.Clip(s.writes[:s.inherited]) }

func (s *state) finish(node string) {
	if !Raced(node) {
		s.Nodes[node]++
	}
}

func (s *state) call(c Call) string {
	answer := Answer(c.Question)
	if s.Calls[answer] != nil {
		panic("two calls could not be told apart: " + c.Question)
	}
	c.After = s.latest
	s.Calls[answer], s.latest = &c, []string{answer}
	return answer
}

func (s *state) keys(root string) object {
	keys := object{}
	for _, w := range s.writes {
		if w.root != root {
			continue
		}
		list, isList := keys[w.key].([]any)
		if before := keys[w.key]; before != nil && !isList {
			list = []any{before}
		}
		if keys[w.key] = w.value; w.extend {
			keys[w.key] = append(list, w.value)
		}
	}
	return keys
}

// read is what a placeholder gives in a text.
func (s *state) read(root, key string) string {
	switch value := s.keys(root)[key].(type) {
	case nil:
		return ""
	case string:
		return value
	default:
		return encode(value)
	}
}

// joined is the input of a node that several outputs reach.
func joined(arrived []*string) *string {
	var texts []string
	for i, text := range arrived {
		if slices.Index(arrived, text) == i {
			texts = append(texts, *text)
		}
	}
	return new(strings.Join(texts, "\n\n"))
}
