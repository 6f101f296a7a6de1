// Package mail reads saved messages, with what is attached to them.
package mail

import (
	"cmp"
	"context"
	"strings"

	"beadle/internal/contracts/document"
)

// maxParts bounds the bodies and attachments of one message.
const maxParts = 1000

// message is what both formats hold.
type message struct {
	subject, from, to, cc, date string
	bodies, attachments         []document.Source
}

func (m message) document(ctx context.Context, f *document.File) (document.Document, error) {
	var header strings.Builder
	for _, field := range [][2]string{{"From", m.from}, {"To", m.to}, {"Cc", m.cc}, {"Date", m.date}} {
		if value := document.OneLine(field[1]); value != "" {
			header.WriteString(field[0] + ": " + value + "\n")
		}
	}
	blocks := []string{document.Heading(1, m.subject), header.String()}
	for i, part := range append(m.bodies, m.attachments...) {
		if i >= len(m.bodies) {
			part.Name = cmp.Or(part.Name, "unnamed")
			blocks = append(blocks, document.Heading(2, "Attachment: "+part.Name))
		} else if part.Name == plainBody {
			blocks = append(blocks, part.Text())
			continue
		}
		text, err := f.Attached(ctx, part)
		if err != nil {
			return document.Document{}, err
		}
		blocks = append(blocks, text)
	}
	return document.Whole(m.subject, document.Blocks(blocks...)), nil
}

// The names that say how a body is to be read.
const (
	plainBody = "body.txt"
	htmlBody  = "body.html"
)
