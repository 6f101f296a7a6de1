package personal

import "strings"

// FindAfter is [Find] for a value whose label, such as its key or its column, says what it is.
func FindAfter(label, text string, kinds []Kind) (spans []Span) {
	for _, s := range Find(label+text, kinds) {
		if s.End > len(label) {
			spans = append(spans, Span{max(s.Start-len(label), 0), s.End - len(label), s.Kind})
		}
	}
	return spans
}

// Cover puts its kind in brackets in place of each span. The spans are in order, and may overlap.
func Cover(text string, spans []Span) string {
	if len(spans) == 0 {
		return text
	}
	var b strings.Builder
	done := 0
	for _, s := range spans {
		if s.Start >= done {
			b.WriteString(text[done:s.Start] + "[" + string(s.Kind) + "]")
		}
		done = max(done, s.End)
	}
	return b.String() + text[done:]
}
