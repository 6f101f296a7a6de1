package web

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"

	"beadle/internal/contracts/document"
)

// tables writes a page's tables. The library's own plugin gives up on one with a list or a line break in a cell.
type tables struct {
	cells, bytes int
	err          error
}

func rowsOf(table *html.Node) (rows []*html.Node) {
	for section := range table.ChildNodes() {
		rows = append(rows, slices.DeleteFunc(dom.AllChildElements(section), func(n *html.Node) bool { return n.Data != "tr" })...)
	}
	return rows
}

// isData tells a table of values from one that lays out a page or a mail.
func isData(table *html.Node) bool {
	rows := rowsOf(table)
	if attr(table, "role") == "presentation" || !slices.ContainsFunc(rows, func(row *html.Node) bool { return len(dom.AllChildElements(row)) > 1 }) {
		return false
	}
	return slices.ContainsFunc(dom.AllChildElements(rows[0]), named("th")) ||
		len(rows) > 1 && dom.FindFirstNode(table, named("table", "h1", "h2", "h3", "pre")) == nil
}

// render repeats a cell in each row and column that it spans.
func (t *tables) render(ctx converter.Context, w converter.Writer, table *html.Node) converter.RenderStatus {
	if !isData(table) {
		return converter.RenderTryNext
	}
	content := func(n *html.Node) string {
		var b bytes.Buffer
		ctx.RenderChildNodes(ctx, &b, n)
		return document.OneLine(b.String())
	}
	all := rowsOf(table)
	rows, widest := make([][]string, len(all)), 0
	for r, row := range all {
		column := 0
		for _, cell := range dom.AllChildElements(row) {
			for column < len(rows[r]) && rows[r][column] != "" {
				column++
			}
			text, wide, high := content(cell)+" ", span(cell, "colspan", 100), span(cell, "rowspan", len(all)-r) // the space marks it as taken
			if widest, t.bytes = max(widest, column+wide), t.bytes+wide*high*len(text); t.cells+widest*len(all) > document.MaxCells {
				t.err = document.ErrTooManyCells
			} else if t.bytes > document.MaxText {
				t.err = document.ErrTooMuchText
			}
			if t.err != nil {
				return converter.RenderSuccess
			}
			for i := r; i < r+high; i++ {
				rows[i] = append(rows[i], make([]string, max(0, column+wide-len(rows[i])))...)
				copy(rows[i][column:], slices.Repeat([]string{text}, wide))
			}
			column += wide
		}
	}
	t.cells += widest * len(all)
	caption := ""
	if first := dom.FirstChildElement(table); first.Data == "caption" {
		caption = content(first)
	}
	_, _ = w.WriteString("\n\n" + document.Blocks(caption, document.Sheet{Rows: rows}.Markdown()) + "\n\n")
	return converter.RenderSuccess
}

func span(cell *html.Node, key string, most int) int {
	n, _ := strconv.Atoi(attr(cell, key))
	return min(max(n, 1), most)
}
