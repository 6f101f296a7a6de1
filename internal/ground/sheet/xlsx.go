package sheet

import (
	"fmt"
	"io"
	"strings"

	"beadle/internal/ground/ooxml"
)

const (
	spreadsheetML = `xmlns="` + ooxml.Schemas + `spreadsheetml/2006/main"`
	// Styles 1 to 3 have the format Text, so that a cell stays text when it is edited too. The second is for headings, and
	// the third wraps, for columns that have been given widths.
	styles = `<styleSheet ` + spreadsheetML + `><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>` +
		`<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>` +
		`<cellXfs count="4"><xf xfId="0"/><xf numFmtId="49" xfId="0" applyNumberFormat="1"/>` +
		`<xf numFmtId="49" fontId="1" xfId="0" applyNumberFormat="1" applyFont="1"/>` +
		`<xf numFmtId="49" xfId="0" applyNumberFormat="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
)

type xlsxWriter struct {
	*ooxml.Package
	names []string
	taken map[string]int // for each name, in lower case, the last number that has been put after it
	rows  int
	sized bool
}

func newXLSX(to io.Writer) Writer {
	return &xlsxWriter{Package: ooxml.New(to, "xl/workbook.xml"), taken: map[string]int{"history": 1}} // Excel keeps that name for itself
}

func (w *xlsxWriter) Begin(name string, widths []int) {
	w.endSheet()
	w.names, w.rows = append(w.names, w.sheetName(name)), 0
	w.XML(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(w.names)), "spreadsheetml.worksheet", `<worksheet `+spreadsheetML+`>`)
	if w.sized = len(widths) > 0; w.sized {
		w.Put(`<cols>`)
		for i, width := range widths {
			w.Put(fmt.Sprintf(`<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, min(max(width+3, 9), 80)))
		}
		w.Put(`</cols>`)
	}
	w.Put(`<sheetData>`)
}

// sheetName returns the nearest name that Excel takes, and that no earlier sheet has.
func (w *xlsxWriter) sheetName(name string) string {
	name = strings.Trim(fmt.Sprintf("%.25s", strings.Map(func(r rune) rune {
		if r < ' ' || r > 0xFFFD || strings.ContainsRune(`\/?*[]:`, r) {
			return ' '
		}
		return r
	}, name)), " '")
	if name == "" {
		name = "Sheet"
	}
	for base, key := name, strings.ToLower(name); w.taken[strings.ToLower(name)] > 0; {
		w.taken[key]++
		name = fmt.Sprint(base, " ", w.taken[key])
	}
	w.taken[strings.ToLower(name)] = 1
	return name
}

func (w *xlsxWriter) endSheet() {
	if w.names != nil {
		w.Put(`</sheetData></worksheet>`)
	}
}

func (w *xlsxWriter) Write(cells []string) error {
	var row strings.Builder
	style := 1
	if w.rows++; w.rows == 1 {
		style = 2
	} else if w.sized {
		style = 3
	}
	for i, cell := range cells {
		if cell != "" {
			fmt.Fprintf(&row, `<c r="%s%d" s="%d" t="inlineStr"><is><t xml:space="preserve">%s</t></is></c>`, Letters(i), w.rows, style, ooxml.Text(escape(cell)))
		}
	}
	w.Put(fmt.Sprintf(`<row r="%d">%s</row>`, w.rows, &row))
	return w.Err
}

func (w *xlsxWriter) Close() error {
	w.endSheet()
	var links ooxml.Links
	w.XML("xl/workbook.xml", "spreadsheetml.sheet.main", `<workbook `+spreadsheetML+` xmlns:r="`+ooxml.Relations+`"><sheets>`)
	for i, name := range w.names {
		w.Put(fmt.Sprintf(`<sheet name="%s" sheetId="%d" r:id="%s"/>`, ooxml.Text(name), i+1, links.Add("worksheet", fmt.Sprintf("worksheets/sheet%d.xml", i+1))))
	}
	w.Put(`</sheets></workbook>`)
	links.Add("styles", "styles.xml")
	w.Link("xl/workbook.xml", links)
	w.XML("xl/styles.xml", "spreadsheetml.styles", styles)
	return w.Package.Close()
}

// Letters names a column, counting from 0.
func Letters(column int) string {
	last := string(rune('A' + column%26))
	if column < 26 {
		return last
	}
	return Letters(column/26-1) + last
}

// escape writes what XML cannot hold as Excel does, as in _x0007_, and protects text that begins like that.
func escape(text string) string {
	var b strings.Builder
	for i, r := range text {
		forbidden := r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
		if rest := text[i:]; forbidden || len(rest) > 6 && rest[:2] == "_x" && strings.Trim(rest[2:6], "0123456789abcdefABCDEF") == "" {
			fmt.Fprintf(&b, "_x%04X_", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
