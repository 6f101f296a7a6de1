// Package excerpt shortens texts for people to read, and marks where it has cut.
package excerpt

import (
	"fmt"
	"strings"
)

// Of returns a text, or the whole characters in its first so many bytes and an ellipsis. The result is a copy, so that
// it keeps no long text in memory.
func Of(text string, bytes int) string {
	if len(text) <= bytes {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}

// Line is [Of] by characters, with each run of white space as one blank. It reads only the start of a long text.
func Line(text string, characters int) string {
	start := fmt.Sprintf("%.*s", 4*characters, text)
	line := strings.Join(strings.Fields(start), " ")
	if cut := fmt.Sprintf("%.*s", characters, line); cut != line || strings.TrimSpace(text[len(start):]) != "" {
		return cut + "…"
	}
	return line
}
