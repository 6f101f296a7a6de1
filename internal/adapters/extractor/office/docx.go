package office

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"beadle/internal/contracts/document"
)

// DOCX reads a Word document as it is with its tracked changes accepted.
var DOCX = document.Extractor{Format: document.DOCX, Read: readDOCX}

// wordReader turns Word's paragraphs and tables into Markdown.
type wordReader struct {
	*archive
	links    links
	styles   map[string]*node
	lists    lists
	pictures []string
	hasText  bool
	inTable  bool
	floating []string // text boxes and charts, which follow the paragraph that they hang on
}

func readDOCX(ctx context.Context, f *document.File) (document.Document, error) {
	a := openArchive(ctx, f)
	name, title := a.main()
	main := a.links(name)
	w := wordReader{archive: a, links: main, styles: map[string]*node{}, lists: newLists(a.tree(main["numbering"]))}
	a.stream(main["styles"], 1, func(style *node) { w.styles[style.attr("styleId")] = style })

	var blocks, margins []string
	size := 0
	a.stream(name, 2, func(n *node) {
		blocks = append(blocks, w.block(n))
		if size += len(blocks[len(blocks)-1]); size > document.MaxText {
			a.fail(document.ErrTooMuchText)
		}
		for _, ref := range slices.Concat(n.all("headerReference"), n.all("footerReference")) {
			if part := main.of(ref, "id"); !slices.Contains(margins, part) {
				margins = append(margins, part)
			}
		}
	})
	blocks = append(blocks, a.scan(f, w.pictures, w.hasText))
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		w.links = a.links(main[kind+"s"])
		a.stream(main[kind+"s"], 1, func(n *node) {
			if text := document.OneLine(w.block(n)); text != "" {
				blocks = append(blocks, noteMark(kind, n)+": "+text)
			}
		})
	}
	for _, part := range margins {
		w.links = a.links(part)
		if text := w.block(a.tree(part)); strings.Trim(text, "0123456789 ") != "" && !slices.Contains(blocks, text) {
			blocks = append(blocks, text)
		}
	}
	return document.Whole(title, document.Blocks(blocks...)), a.err
}

func noteMark(kind string, n *node) string {
	return "[^" + strings.TrimPrefix(kind+"-", "footnote-") + n.attr("id") + "]"
}

func (w *wordReader) block(n *node) string {
	if n != nil && n.name == "p" {
		return w.paragraph(n)
	} else if n != nil && n.name == "tbl" {
		return w.table(n)
	}
	var blocks []string
	for _, child := range n.inside() {
		blocks = append(blocks, w.block(child))
	}
	return document.Blocks(blocks...)
}

func (w *wordReader) paragraph(p *node) string {
	outer := w.floating
	w.floating = nil
	var b strings.Builder
	w.inline(&b, p)
	text, floating := strings.TrimSpace(b.String()), w.floating
	w.floating = outer
	if text != "" {
		level, list, depth := w.outline(p.at("pPr"))
		marker := w.lists.next(list, depth)
		if level > 0 && !w.inTable {
			text = document.Heading(level, strings.TrimPrefix(marker, "- ")+text)
		} else if marker != "" {
			text = strings.Repeat("  ", depth) + marker + text
		}
	}
	return document.Blocks(append([]string{text}, floating...)...)
}

// outline returns a paragraph's level as a heading and its place in a list, which its styles may give it.
func (w *wordReader) outline(properties *node) (level int, list string, depth int) {
	style := w.styles[properties.at("pStyle").attr("val")]
	var outlined, numbered, indented *node
	for range 10 { // styles may be based on each other in a ring
		outlined = cmp.Or(outlined, properties.at("outlineLvl"))
		numbered, indented = cmp.Or(numbered, properties.at("numPr", "numId")), cmp.Or(indented, properties.at("numPr", "ilvl"))
		if name := strings.ToLower(style.at("name").attr("val")); level == 0 && name == "title" {
			level = 1
		} else if level == 0 && len(name) == len("heading 1") && strings.HasPrefix(name, "heading ") {
			level = int(name[len(name)-1] - '0')
		}
		properties, style = style.at("pPr"), w.styles[style.at("basedOn").attr("val")]
	}
	if outlined != nil {
		level = (outlined.number("val") + 1) % 10 // 9 is body text
	}
	return level, numbered.attr("val"), min(indented.number("val"), listDepth-1)
}

func (w *wordReader) inline(b *strings.Builder, parent *node) {
	for _, n := range parent.inside() {
		switch n.name {
		case "pPr", "del", "moveFrom", "rt":
		case "t":
			b.Write(n.text)
			w.hasText = w.hasText || strings.TrimSpace(n.value()) != ""
		case "tab", "ptab":
			b.WriteByte(' ')
		case "br", "cr":
			b.WriteByte('\n')
		case "noBreakHyphen":
			b.WriteByte('-')
		case "footnoteReference", "endnoteReference", "commentReference":
			b.WriteString(noteMark(strings.TrimSuffix(n.name, "Reference"), n))
		case "docPr":
			w.floating = append(w.floating, described(n))
		case "blip", "imagedata":
			w.pictures = append(w.pictures, cmp.Or(w.links.of(n, "embed"), w.links.of(n, "id")))
		case "txbxContent":
			text := w.block(n)
			w.floating = append(w.floating, text)
		case "graphicData":
			w.floating = append(w.floating, w.graphic(n, w.links))
			w.inline(b, n)
		case "hyperlink":
			start := b.Len()
			w.inline(b, n)
			if target := w.links.of(n, "id"); target != "" && !strings.Contains(target, b.String()[start:]) {
				b.WriteString(" (" + target + ")")
			}
		default:
			w.inline(b, n)
		}
	}
}

// starts returns the column in which each of a row's cells starts, and then the row's width.
func starts(tr *node) []int {
	const maxColumns = 63 // Word's own limit
	columns := []int{min(tr.at("trPr", "gridBefore").number("val"), maxColumns)}
	for i, cell := range tr.all("tc") {
		columns = append(columns, columns[i]+max(min(cell.at("tcPr", "gridSpan").number("val"), maxColumns-columns[i]), 1))
	}
	return columns
}

// table repeats a cell that spans rows, so that each row is whole by itself.
func (w *wordReader) table(t *node) string {
	all, nested := t.all("tr"), w.inTable
	if len(all) == 1 && len(all[0].all("tc")) == 1 { // a frame around ordinary text
		return w.block(all[0])
	}
	all = slices.DeleteFunc(all, func(tr *node) bool { return tr.at("trPr", "del") != nil })
	columns := make([][]int, len(all))
	for r, tr := range all {
		if columns[r] = starts(tr); !w.roomFor(slices.Max(columns[r])) {
			return ""
		}
	}
	w.inTable = true
	defer func() { w.inTable = nested }()
	var rows [][]string
	var above, lines []string
	for r, tr := range all {
		row := make([]string, slices.Max(columns[r]))
		for i, cell := range tr.all("tc") {
			at := columns[r][i]
			row[at] = w.block(cell)
			if merge := cell.at("tcPr", "vMerge"); merge != nil && merge.attr("val") != "restart" && at < len(above) {
				row[at] = above[at]
			}
		}
		if rows, above = append(rows, row), row; nested {
			lines = append(lines, strings.Join(row, ", "))
		}
	}
	if nested {
		return strings.Join(lines, "; ")
	}
	return document.Grid(rows)
}
