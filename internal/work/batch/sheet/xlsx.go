package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// The libraries that write XLSX build tables of a MiB or more as the program starts, which every idle server would
// pay for. One sheet of strings needs only these parts.
const (
	spreadsheetML = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	relationships = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	relation      = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	partType      = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// parts end with the beginning of the sheet.
var parts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + partType + `worksheet+xml"/></Types>`},
	{"_rels/.rels", relationships + `<Relationship Id="rId1" Type="` + relation + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook ` + spreadsheetML + ` xmlns:r="` + relation + `">` +
		`<sheets><sheet name="Results" sheetId="1" r:id="rId1"/></sheets></workbook>`},
	{"xl/_rels/workbook.xml.rels", relationships +
		`<Relationship Id="rId1" Type="` + relation + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relation + `/styles" Target="styles.xml"/></Relationships>`},
	// Style 1 has the format Text, so that a cell stays text when it is edited too.
	{"xl/styles.xml", `<styleSheet ` + spreadsheetML + `><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>` +
		`<cellXfs count="2"><xf xfId="0"/><xf numFmtId="49" xfId="0" applyNumberFormat="1"/></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`},
	{"xl/worksheets/sheet1.xml", `<worksheet ` + spreadsheetML + `><sheetData>`},
}

type xlsxWriter struct {
	archive *zip.Writer
	part    io.Writer
	rows    int
	err     error
}

func newXLSX(to io.Writer) Writer {
	w := &xlsxWriter{archive: zip.NewWriter(to)}
	for i := 0; w.err == nil && i < len(parts); i++ {
		w.part, w.err = w.archive.Create(parts[i][0])
		w.put([]byte(xml.Header + parts[i][1]))
	}
	return w
}

func (w *xlsxWriter) put(text []byte) {
	if w.err == nil {
		_, w.err = w.part.Write(text)
	}
}

func (w *xlsxWriter) Write(cells []string) error {
	var row bytes.Buffer
	w.rows++
	fmt.Fprintf(&row, `<row r="%d">`, w.rows)
	for i, cell := range cells {
		if cell != "" {
			fmt.Fprintf(&row, `<c r="%s%d" s="1" t="inlineStr"><is><t xml:space="preserve">`, letters(i), w.rows)
			_ = xml.EscapeText(&row, []byte(escape(cell))) // writing to a buffer cannot fail
			row.WriteString(`</t></is></c>`)
		}
	}
	w.put(append(row.Bytes(), `</row>`...))
	return w.err
}

func (w *xlsxWriter) Close() error {
	if w.put([]byte(`</sheetData></worksheet>`)); w.err != nil {
		return w.err
	}
	return w.archive.Close()
}

// letters names a column, counting from 0.
func letters(column int) string {
	last := string(rune('A' + column%26))
	if column < 26 {
		return last
	}
	return letters(column/26-1) + last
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
