package delimited

import (
	"strings"
	"unicode"

	"beadle/internal/contracts/document"
)

// cells returns the rows that [newReader] would give times the widest, with none held in memory. It stops once that is too many.
func cells(text string, separator byte) int {
	rows, widest := 0, 0
	for text != "" && rows*widest <= document.MaxCells {
		if rest := strings.TrimPrefix(text, "\r"); rest == "" || rest[0] == '\n' { // an empty line is no row
			text = strings.TrimPrefix(rest, "\n")
			continue
		}
		rows++
		for width, more := 1, true; more && rows*widest <= document.MaxCells; width++ {
			end := cellEnd(text, separator)
			widest, more = max(widest, width), end < len(text) && text[end] == separator
			text = text[min(end+1, len(text)):]
		}
	}
	return rows * widest
}

// cellEnd returns the place of the separator or line break after the first cell.
func cellEnd(text string, separator byte) int {
	i := 0
	if text != "" && separator != '\t' && (text[0] <= ' ' || text[0] > unicode.MaxASCII) {
		i = len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool { return r != '\n' && unicode.IsSpace(r) }))
	}
	if i == len(text) || text[i] != '"' {
		for i < len(text) && text[i] != separator && text[i] != '\n' {
			i++
		}
		return i
	}
	for i++; i < len(text)-1; i++ {
		switch next := text[i+1]; {
		case text[i] != '"':
		case next == '"':
			i++
		case next == separator || next == '\n':
			return i + 1
		case strings.HasPrefix(text[i+1:], "\r\n"):
			return i + 2
		}
	}
	return len(text)
}
