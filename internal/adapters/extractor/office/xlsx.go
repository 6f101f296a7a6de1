package office

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"beadle/internal/contracts/document"
)

// XLSX reads every sheet. A formula gives the value that was saved with it.
var XLSX = document.Extractor{Format: document.XLSX, Sheets: readXLSX}

func readXLSX(ctx context.Context, f *document.File) ([]document.Sheet, error) {
	a, w := openArchive(ctx, f), newWorkbook()
	name, _ := a.main()
	book, links := a.tree(name), a.links(name)
	w.from1904 = isTrue(book.at("workbookPr").attr("date1904"))
	styles := a.tree(links["styles"])
	for _, format := range styles.at("numFmts").inside() {
		w.codes[format.number("numFmtId")] = format.attr("formatCode")
	}
	for _, style := range styles.at("cellXfs").inside() {
		w.styles = append(w.styles, style.number("numFmtId"))
	}
	var shared []string
	a.stream(links["sharedStrings"], 1, func(n *node) { shared = append(shared, richText(n)) })

	sheets := book.at("sheets").inside()
	for i, part := range a.listed(sheets, links) {
		sheet := sheets[i]
		w.addSheet(sheet.attr("name"))
		row, unsaved := -1, 0
		a.stream(part, 2, func(n *node) {
			switch n.name {
			case "row":
				row = max(row+1, n.number("r")-1)
				column := -1
				for _, cell := range n.children {
					if column++; cell.attr("r") != "" {
						_, column = place(cell.attr("r"))
					}
					if cell.at("f") != nil && cell.at("v").value() == "" && cell.attr("t") != "str" {
						unsaved++
					}
					w.set(row, column, w.cellText(cell, shared))
				}
			case "mergeCell":
				from, to, _ := strings.Cut(n.attr("ref"), ":")
				top, left := place(from)
				bottom, right := place(to)
				w.merge(top, left, bottom, right)
			}
			a.fail(w.err)
		})
		if unsaved > 0 {
			f.Warnf("sheet %q has formulas with no saved value (%d); open the file and save it again", sheet.attr("name"), unsaved)
		}
	}
	return w.sheets, a.err
}

// place reads a reference such as "B7", and counts from 0.
func place(ref string) (row, column int) {
	digits := strings.TrimLeft(ref, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	for _, letter := range ref[:min(len(ref)-len(digits), 4)] {
		column = column*26 + int(letter-'A') + 1
	}
	row, _ = strconv.Atoi(digits)
	return max(row-1, 0), max(column-1, 0)
}

func (w *workbook) cellText(cell *node, shared []string) string {
	text := cell.at("v").value()
	switch cell.attr("t") {
	case "s":
		if i, err := strconv.Atoi(text); err == nil {
			return shared[i]
		}
	case "inlineStr":
		return richText(cell.at("is"))
	case "b":
		return truth(isTrue(text))
	case "", "n":
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return w.show(value, cell.number("s"))
		}
	}
	return unescaped(text)
}

// richText leaves out the guides to pronunciation that Japanese Excel keeps beside a text.
func richText(n *node) string {
	texts := []string{n.at("t").value()}
	for _, run := range n.all("r") {
		texts = append(texts, run.at("t").value())
	}
	return unescaped(strings.Join(texts, ""))
}

// escape is how Excel writes a control character, and an underscore that would begin such an escape.
var escape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_x00[0-7][0-9A-Fa-f]_`) })

// unescaped drops the control characters, such as a carriage return, that are not a tab or a line's end.
func unescaped(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escape().ReplaceAllStringFunc(text, func(code string) string {
		r, _ := strconv.ParseUint(code[2:6], 16, 8)
		if r < ' ' && r != '\t' && r != '\n' {
			return ""
		}
		return string(rune(r))
	})
}
