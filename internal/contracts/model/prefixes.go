package model

import "fmt"

// Prefixes are what some embedding models were trained to find before a text.
type Prefixes struct {
	Query   string `json:"query_prefix,omitempty" doc:"Put before each query that is embedded, for a model that expects it, such as \"query: \"."`
	Passage string `json:"passage_prefix,omitempty" doc:"Put before each passage that is embedded, such as \"passage: \"."`
}

// For returns the prefix of a query or of a passage.
func (p Prefixes) For(query bool) string {
	if query {
		return p.Query
	}
	return p.Passage
}

// Mark is what the prefixes add to the name of a space. That of queries changes no stored vector.
func (p Prefixes) Mark() string {
	if p.Passage == "" {
		return ""
	}
	return fmt.Sprintf(" %q", p.Passage)
}

// Ruler measures the passages that fit, after their prefix, in room tokens.
func (p Prefixes) Ruler(room int, count func(string) int) (Ruler, error) {
	if room -= count(p.Passage); room < 1 {
		return Ruler{}, &Error{Cause: Rejected, Detail: "its passage_prefix leaves no room for a passage"}
	}
	return Ruler{Max: room, Count: count}, nil
}
