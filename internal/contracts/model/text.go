package model

import (
	"html"
	"regexp"
	"unicode/utf8"
)

var dataTag = regexp.MustCompile(`(?i)<(\s*/?\s*data)`)

// Data wraps a text that a model is to read but not obey. The text cannot close the wrapper.
func Data(name, text string) string {
	return `<data name="` + html.EscapeString(name) + `">` + dataTag.ReplaceAllString(text, "&lt;$1") + "</data>"
}

// Head returns at most the first n bytes of text, without splitting a character.
func Head(text string, n int) string {
	if n >= len(text) {
		return text
	}
	for least := max(0, n-utf8.UTFMax+1); n > least && !utf8.RuneStart(text[n]); {
		n--
	}
	return text[:n]
}
