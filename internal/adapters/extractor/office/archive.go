// Package office reads Word, PowerPoint and Excel files.
package office

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"beadle/internal/contracts/document"
)

// archive is a zip of XML parts. After a failure its methods return nothing, and err says why.
type archive struct {
	ctx   context.Context
	parts map[string]*zip.File
	file  *document.File
	cells int // of the tables and charts so far
	err   error
}

func openArchive(ctx context.Context, f *document.File) *archive {
	a := &archive{ctx: ctx, file: f, parts: map[string]*zip.File{}}
	zipped, err := zip.NewReader(bytes.NewReader(f.Data), int64(len(f.Data)))
	if zipped == nil {
		a.fail(err)
		return a
	}
	for _, file := range zipped.File {
		a.parts[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	return a
}

func (a *archive) fail(err error) {
	if a.err == nil && err != nil {
		a.err = document.Damaged(err)
	}
}

// open counts a part by its stated size, which package zip holds it to.
func (a *archive) open(name string) io.ReadCloser {
	file := a.parts[strings.ToLower(name)]
	if a.fail(a.ctx.Err()); a.err != nil {
		return nil
	} else if file == nil {
		a.fail(fmt.Errorf("it lacks the part %q", name))
		return nil
	} else if a.fail(a.file.Expand(file.UncompressedSize64)); a.err != nil {
		return nil
	}
	part, err := file.Open()
	a.fail(err)
	return part
}

func (a *archive) bytes(name string) []byte {
	part := a.open(name)
	if part == nil {
		return nil
	}
	defer part.Close()
	data, err := io.ReadAll(part)
	a.fail(err)
	return data
}

// The bounds on one element that is held in memory.
const (
	maxNodes = 4_000_000
	maxDepth = 200
	maxToken = 4 << 20
)

var errTooManyNodes = document.TooMany(maxNodes, "elements in one table or slide")

// countAhead refuses a part that stream would, once it had parsed and held too many elements.
func (a *archive) countAhead(name string, depth int) {
	file := a.parts[strings.ToLower(name)]
	if file.UncompressedSize64 < maxNodes*uint64(len("<a/>")) {
		return
	}
	if part, err := file.Open(); err == nil { // any damage is for stream to find
		defer part.Close()
		if _, err := io.Copy(&elementCounter{depth: depth}, part); errors.Is(err, errTooManyNodes) {
			a.fail(err)
		}
	}
}

// roomFor counts cells that are about to be made, and reports whether they may be.
func (a *archive) roomFor(cells int) bool {
	if a.cells += cells; a.cells > document.MaxCells {
		a.fail(document.ErrTooManyCells)
	}
	return a.err == nil
}

// stream hands over each element at a depth, where the root's is 0, so that a large part is never held whole.
// A part with no name is one that the file need not have.
func (a *archive) stream(name string, depth int, each func(*node)) {
	if name == "" {
		return
	}
	part := a.open(name)
	if part == nil {
		return
	}
	defer part.Close()
	var open []*node
	limited, counted := &io.LimitedReader{R: part}, false
	for in, held := xml.NewDecoder(limited), 0; a.err == nil; {
		limited.N = maxToken
		token, err := in.RawToken()
		if limited.N == 0 {
			err = document.TooMany(maxToken>>20, "MiB in one tag or one run of text")
		}
		if errors.Is(err, io.EOF) && len(open) == 0 {
			return
		}
		a.fail(err)
		switch token := token.(type) {
		case xml.StartElement:
			n := &node{name: token.Name.Local, attrs: token.Attr}
			if len(open) > depth {
				open[len(open)-1].children = append(open[len(open)-1].children, n)
			}
			if open, held = append(open, n), held+1+len(n.attrs)/8; held > maxNodes {
				a.fail(errTooManyNodes)
			} else if len(open) > maxDepth {
				a.fail(document.TooMany(maxDepth, "levels of nesting"))
			} else if held > lookAhead && !counted {
				counted = true
				a.countAhead(name, depth)
			}
		case xml.CharData:
			if len(open) > depth && open[len(open)-1].children == nil {
				open[len(open)-1].text = append(open[len(open)-1].text, token...)
			}
		case xml.EndElement:
			n := open[len(open)-1]
			if open = open[:len(open)-1]; len(open) == depth {
				each(n)
				held = 0
				a.fail(a.ctx.Err())
			}
		}
	}
}

// listed returns the parts that the entries of a list of slides or sheets stand for. One that is there twice would be
// work out of all proportion to the file.
func (a *archive) listed(entries []*node, l links) (parts []string) {
	seen := map[string]bool{}
	for _, entry := range entries {
		part := l.of(entry, "id")
		if part != "" && seen[strings.ToLower(part)] {
			a.fail(fmt.Errorf("it lists the part %q twice", part))
		}
		parts, seen[strings.ToLower(part)] = append(parts, part), true
	}
	return parts
}

func (a *archive) tree(name string) (root *node) {
	a.stream(name, 0, func(n *node) { root = n })
	return root
}

// links are a part's relationships by their ids, and the first of each type by that, such as "styles".
type links map[string]string

func (a *archive) links(name string) links {
	found, list := links{}, path.Join(path.Dir(name), "_rels", name[strings.LastIndexByte(name, '/')+1:]+".rels")
	if a.parts[strings.ToLower(list)] == nil {
		return found
	}
	a.stream(list, 1, func(n *node) {
		target, absolute := strings.CutPrefix(n.attr("Target"), "/")
		if n.attr("TargetMode") != "External" && !absolute {
			target = path.Join(path.Dir(name), target)
		}
		found["#"+n.attr("Id")] = target
		if kind := path.Base(n.attr("Type")); found[kind] == "" && a.parts[strings.ToLower(target)] != nil {
			found[kind] = target
		}
	})
	return found
}

// of returns the target that one of an element's attributes refers to.
func (l links) of(n *node, attr string) string {
	if n != nil {
		for _, a := range n.attrs {
			if a.Name.Local == attr && a.Name.Space != "" { // a slide has a plain id too
				return l["#"+a.Value]
			}
		}
	}
	return ""
}

// main returns the name of the document's own part, and its title.
func (a *archive) main() (name, title string) {
	root := a.links("")
	if root["officeDocument"] == "" {
		a.fail(errors.New("it lacks its main part"))
	}
	return root["officeDocument"], a.tree(root["core-properties"]).at("title").value()
}
