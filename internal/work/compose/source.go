package compose

import (
	"fmt"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"beadle/internal/ground/webpage"
)

// Source is what a file is to be made from.
type Source struct {
	Content string
	// Markup is markdown or html. If it is empty, content that begins as a page does is HTML.
	Markup string
	// Load returns the file that a picture names. With none, a picture is the text that describes it.
	Load func(name string) ([]byte, error)
}

// isHTML reports which markup the content is in. Markdown may begin with a comment or a centred logo, but then
// its headings give it away.
func (s Source) isHTML() bool {
	if s.Markup != "" {
		return s.Markup == "html"
	}
	content := strings.TrimLeft(s.Content, "\uFEFF \t\r\n")
	if !strings.HasPrefix(content, "<") {
		return false
	}
	first := html.NewTokenizer(strings.NewReader(content))
	kind := first.Next()
	name, _ := first.TagName()
	switch tag := string(name); {
	case kind == html.DoctypeToken || tag == "html" || tag == "head" || tag == "body":
		return true
	case strings.HasPrefix(content, "<!--") || dom.NameIsBlockNode(tag) || dom.NameIsInlineNode(tag) || tag == "style" || tag == "meta" || tag == "title":
		return strings.Contains(content, "<pre") || !strings.Contains(content, "\n# ") && !strings.Contains(content, "\n## ")
	}
	return false
}

// unfenced returns the content without any fence of code that stands around all of it.
func (s Source) unfenced() string {
	content := strings.TrimPrefix(s.Content, "\uFEFF")
	opening, rest, _ := strings.Cut(strings.TrimSpace(content), "\n")
	if inner, closed := strings.CutSuffix(rest, "```"); closed && strings.HasPrefix(opening, "```") {
		return inner
	}
	return content
}

// Blocks reads the content. Markdown goes by way of HTML, so that one walk serves both.
func (s Source) Blocks() (_ []Block, err error) {
	page := strings.TrimPrefix(s.Content, "\uFEFF")
	if !s.isHTML() {
		if page, err = toHTML(page); err != nil {
			return nil, err
		}
	}
	root, err := webpage.Parse(page)
	if err != nil {
		return nil, fmt.Errorf("the content cannot be read: %w", err)
	}
	w := walker{load: s.Load, shared: &shared{}}
	w.children(root, place{})
	w.flush()
	return w.blocks, w.err
}
