package mcp

import (
	"strings"
)

// patterns are names of tools, in which * stands for any text.
type patterns []string

// match returns the first pattern that fits a name, or "".
func (all patterns) match(name string) string {
	for _, pattern := range all {
		if fits(pattern, name) {
			return pattern
		}
	}
	return ""
}

func fits(pattern, name string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(name, parts[0])
	if len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}
