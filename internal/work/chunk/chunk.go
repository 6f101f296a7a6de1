// Package chunk cuts a document into passages that an embedder can read whole.
package chunk

import (
	"cmp"
	"regexp"
	"strings"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/model"
)

// Options say how large chunks are.
type Options struct {
	Size    int  `json:"size,omitempty" min:"32" max:"8000" default:"256" doc:"The most tokens in a chunk. It is lowered to what the embedder reads."`
	Overlap *int `json:"overlap,omitempty" min:"0" max:"1000" default:"32" doc:"The most tokens of whole sentences that a chunk repeats from the one before, up to a quarter of size."`
}

// Chunk is a part of one section, on one page.
type Chunk struct {
	Page int `json:"page,omitzero"`
	// Heading is the path of headings above it.
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
	// Context goes before Text when it is embedded, and fits along with it.
	Context string `json:"-"`
}

var heading = regexp.MustCompile(`^(#{1,6})[ \t]+(\S.*)`)

// Split returns the chunks of a document in order.
func Split(doc document.Document, o Options, ruler model.Ruler) []Chunk {
	size := min(cmp.Or(o.Size, 256), ruler.Max)
	p := &packer{count: ruler.Count, size: size, overlap: min(*cmp.Or(o.Overlap, new(32)), size/4), title: doc.Title}
	var headings [6]string
	for _, page := range doc.Pages {
		p.turnTo(page.Number)
		for block := range blocks(page.Text) {
			switch m := heading.FindStringSubmatch(block); {
			case m != nil:
				level := len(m[1])
				clear(headings[level:])
				headings[level-1] = strings.TrimRight(m[2], "# \t")
				p.enter(path(headings[:]), block)
			case isRow(block):
				p.table(block)
			default:
				p.prose(block)
			}
		}
	}
	p.flush()
	return p.chunks
}

// maxHeading is in bytes. It keeps a paragraph that was taken for a heading from being repeated in every chunk.
const maxHeading = 200

func path(headings []string) (joined string) {
	for _, h := range headings {
		if h != "" {
			joined += " > " + model.Head(h, maxHeading)
		}
	}
	return strings.TrimPrefix(joined, " > ")
}
