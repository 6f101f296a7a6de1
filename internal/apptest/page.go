package apptest

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// Page is what the tests check of a Markdown file.
type Page struct {
	Path    string
	Code    []Snippet
	Links   []string
	Anchors map[string]bool
}

// Snippet is a block of code, or code within a sentence.
type Snippet struct {
	Language, Text string
	Inline         bool
}

// ReadPage reads the file at path.
func ReadPage(t testing.TB, path string) Page {
	t.Helper()
	source, err := os.ReadFile(path)
	check(t, err)
	p := Page{Path: path, Anchors: map[string]bool{}}
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	eachNode(root, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			p.Code = append(p.Code, Snippet{Language: string(node.Language(source)), Text: string(node.Lines().Value(source))})
		case *ast.CodeBlock:
			p.Code = append(p.Code, Snippet{Text: string(node.Lines().Value(source))})
		case *ast.CodeSpan:
			p.Code = append(p.Code, Snippet{Text: strings.ReplaceAll(wordsOf(node, source), "\n", " "), Inline: true})
		case *ast.Link:
			p.Links = append(p.Links, string(node.Destination))
		case *ast.Image:
			p.Links = append(p.Links, string(node.Destination))
		case *ast.Heading:
			first := Anchor(wordsOf(node, source))
			name := first
			for n := 1; p.Anchors[name]; n++ {
				name = first + "-" + strconv.Itoa(n)
			}
			p.Anchors[name] = true
		}
	})
	return p
}

func eachNode(root ast.Node, see func(ast.Node)) {
	see(root)
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		eachNode(child, see)
	}
}

func wordsOf(node ast.Node, source []byte) (words string) {
	eachNode(node, func(node ast.Node) {
		if piece, ok := node.(*ast.Text); ok {
			words += string(piece.Value(source))
		}
	})
	return words
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

// Anchor is the name that GitHub gives a heading.
func Anchor(heading string) string {
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}
