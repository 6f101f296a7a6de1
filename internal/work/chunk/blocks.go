package chunk

import (
	"iter"
	"strings"
)

func isRow(line string) bool { return strings.HasPrefix(line, "|") }

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// blocks yields the headings, tables, code blocks and paragraphs of Markdown, in order.
func blocks(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, at, fenced, inTable := 0, 0, false, false
		cut := func(end int) bool {
			block := strings.TrimSpace(text[start:end])
			start = end
			return block == "" || yield(block)
		}
		for line := range strings.Lines(text) {
			begin := at
			at += len(line)
			line = strings.TrimSpace(line)
			alone := !fenced && (line == "" || line[0] == '#' && heading.MatchString(line))
			if !fenced && (alone || isFence(line) || isRow(line) != inTable) && !cut(begin) {
				return
			}
			closes := fenced && isFence(line)
			fenced, inTable = fenced != isFence(line), !fenced && isRow(line)
			if (alone || closes) && !cut(at) {
				return
			}
		}
		cut(len(text))
	}
}

// The places where a text may be cut, best first. The last of each list are for scripts without spaces.
var breaks = [][]string{
	{"\n"},
	{". ", "! ", "? ", "。", "！", "？", "।"},
	{"; ", ", ", " | ", "；", "，", "、"},
	{" "},
}

// splitAfter cuts a text after each of the marks.
func splitAfter(text string, marks []string) []string {
	parts := []string{text}
	for _, mark := range marks {
		var finer []string
		for _, part := range parts {
			finer = append(finer, strings.SplitAfter(part, mark)...)
		}
		parts = finer
	}
	return parts
}
