package model

import (
	"encoding/json"
	"html"
	"regexp"
	"strings"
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

var bullet = regexp.MustCompile(`^([-*•]|\d+[.)])\s+`)

// List reads up to most items of a list as models write one, whatever they were told.
func List(text string, most int) (all []string) {
	if json.Unmarshal([]byte(text), &all) != nil {
		all = nil
		for line := range strings.Lines(text) {
			line = strings.Trim(bullet.ReplaceAllString(strings.TrimSpace(line), ""), `"*`)
			if line != "" && !strings.HasSuffix(line, ":") && !strings.HasPrefix(line, "```") {
				all = append(all, line)
			}
		}
	}
	return all[:min(len(all), most)]
}

var fenced = regexp.MustCompile("(?s)```(?i:json)?\\s*(.*)```")

// Unfenced returns the JSON in a text: all of it, or what its code fence holds.
func Unfenced(text string) string {
	if text = strings.TrimSpace(text); json.Valid([]byte(text)) {
		return text
	} else if m := fenced.FindStringSubmatch(text); m != nil && json.Valid([]byte(m[1])) {
		return strings.TrimSpace(m[1])
	}
	return text
}
