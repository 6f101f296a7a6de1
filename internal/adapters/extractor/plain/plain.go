// Package plain reads the formats that are text already: Markdown, plain text and JSON.
package plain

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/contracts/document"
)

// Text reads plain text and Markdown.
var Text = document.Extractor{Format: document.Text, Read: func(_ context.Context, f *document.File) (document.Document, error) {
	return document.Whole("", f.Text()), nil
}}

// JSON reads JSON and JSON Lines. What is not valid is read as text, since it still says something.
var JSON = document.Extractor{Format: document.JSON, Read: func(_ context.Context, f *document.File) (document.Document, error) {
	text := f.Text()
	if laidOut, err := layOut(text, f.Options); err == nil {
		text = laidOut
	}
	return document.Whole("", text), nil
}}

// maxIndent keeps deep nesting from multiplying a file's size.
const maxIndent = 16

// layOut writes each value indented, with its escapes undone so that its words can be found.
func layOut(text string, o document.Options) (string, error) {
	var out strings.Builder
	lenient := jsontext.AllowDuplicateNames(true)
	in := jsontext.NewDecoder(strings.NewReader(text), lenient)
	indented := jsontext.NewEncoder(&out, lenient, jsontext.WithIndent("  "))
	for {
		token, err := in.ReadToken()
		switch {
		case errors.Is(err, io.EOF):
			return out.String(), nil
		case err != nil:
			return "", err
		case in.StackDepth() > maxIndent || out.Len() > document.MaxText:
			return "", errors.New("too large to indent")
		}
		if token.Kind() == '"' && len(o.Mask) > 0 { // once written, an escape such as \n would join a number and hide it
			token = jsontext.String(o.Masked(token.String()))
		}
		if err := indented.WriteToken(token); err != nil {
			return "", err
		}
		if in.StackDepth() == 0 {
			out.WriteByte('\n')
		}
	}
}
