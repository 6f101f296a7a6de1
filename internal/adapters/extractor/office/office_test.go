package office

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/document/documenttest"
	"beadle/internal/ground/fault"
)

var reader = document.NewReader(documenttest.NoOCR, DOCX, PPTX, XLSX, XLS)

func p(properties, text string) string {
	return "<w:p><w:pPr>" + properties + "</w:pPr><w:r><w:t>" + text + "</w:t></w:r></w:p>"
}

func docx(body string) string {
	return documenttest.Office("word/document.xml", "<w:document><w:body>"+body+"</w:body></w:document>",
		"word/_rels/document.xml.rels", documenttest.Links("styles", "styles.xml", "numbering", "numbering.xml", "footnotes", "notes.xml", "image", "a.png"),
		"word/styles.xml", `<w:styles><w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>
			<w:style w:styleId="Own"><w:basedOn w:val="berschrift2"/></w:style></w:styles>`,
		"word/numbering.xml", `<w:numbering><w:abstractNum w:abstractNumId="0">
			<w:lvl><w:start w:val="4"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
			<w:lvl><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl></w:abstractNum>
			<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
		"word/notes.xml", `<w:footnotes><w:footnote w:id="2">`+p("", "Working days.")+`</w:footnote></w:footnotes>`,
		"word/a.png", "\x89PNG\r\n\x1a\n")
}

func TestDOCX(t *testing.T) {
	item := func(depth, text string) string {
		return p(`<w:numPr><w:ilvl w:val="`+depth+`"/><w:numId w:val="1"/></w:numPr>`, text)
	}
	cell := func(properties, text string) string {
		return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + p("", text) + "</w:tc>"
	}
	box := "<w:txbxContent>" + p("", "Boxed") + "</w:txbxContent>"
	documenttest.Reads(t, reader, "wrong.pdf", docx(p(`<w:pStyle w:val="Own"/>`, "Returns")+
		`<w:p><w:del><w:r><w:delText>14</w:delText></w:r></w:del><w:ins><w:r><w:t>30 days</w:t></w:r></w:ins><w:r><w:footnoteReference w:id="2"/>
			<mc:AlternateContent><mc:Choice>`+box+`</mc:Choice><mc:Fallback>`+box+`</mc:Fallback></mc:AlternateContent></w:r></w:p>`+
		"<w:sdt><w:sdtContent>"+item("0", "Pack")+item("1", "Box")+item("1", "Tape")+item("0", "Send")+"</w:sdtContent></w:sdt>"+
		"<w:tbl><w:tr>"+cell(`<w:gridSpan w:val="2"/>`, "Place")+cell("", "Fee")+"</w:tr><w:tr>"+
		cell(`<w:vMerge w:val="restart"/>`, "North")+cell("", "Leeds")+cell("", "1")+"</w:tr><w:tr>"+
		cell("<w:vMerge/>", "")+cell("", "York")+cell("", "2")+"</w:tr></w:tbl>"),
		"## Returns\n\n30 days[^2]\n\nBoxed\n\n4. Pack\n\n  4(a) Box\n\n  4(b) Tape\n\n5. Send\n\n"+
			"| Place |  | Fee |\n| --- | --- | --- |\n| North | Leeds | 1 |\n| North | York | 2 |\n\n[^2]: Working days.")

	doc := documenttest.Reads(t, reader, "scan.docx", docx(`<w:p><a:blip r:embed="a.png"/></w:p>`), "[^2]: Working days.")
	if len(doc.Warnings) != 1 {
		t.Errorf("a pasted scan gave the warnings %q", doc.Warnings)
	}
}

func TestPPTX(t *testing.T) {
	shape := func(role, text string) string {
		return `<p:sp><p:nvSpPr><p:nvPr><p:ph type="` + role + `"/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>` + text + `</a:t></a:r></a:p></p:txBody></p:sp>`
	}
	slide := func(shapes string) string {
		return "<p:sld><p:cSld><p:spTree>" + shapes + "</p:spTree></p:cSld></p:sld>"
	}
	documenttest.Reads(t, reader, "deck", documenttest.Office(
		"ppt/presentation.xml", `<p:presentation><p:sldIdLst><p:sldId id="9" r:id="b.xml"/><p:sldId id="8" r:id="a.xml"/></p:sldIdLst></p:presentation>`,
		"ppt/_rels/presentation.xml.rels", documenttest.Links("slide", "a.xml", "slide", "b.xml"),
		"ppt/b.xml", slide("<p:grpSp>"+shape("body", "Grouped")+"</p:grpSp>"+shape("title", "Opening")+shape("sldNum", "1")),
		"ppt/a.xml", slide(`<p:graphicFrame><a:graphicData><c:chart r:id="chart.xml"/></a:graphicData></p:graphicFrame>`),
		"ppt/_rels/a.xml.rels", documenttest.Links("chart", "chart.xml", "notesSlide", "notes.xml"),
		"ppt/notes.xml", slide(shape("body", "Pause here.")),
		"ppt/chart.xml", `<c:chartSpace><c:chart><c:ser><c:tx><c:v>Share</c:v></c:tx><c:cat><c:pt idx="0"><c:v>Tea</c:v></c:pt></c:cat>
			<c:val><c:numRef><c:formatCode>0%</c:formatCode><c:pt idx="0"><c:v>0.25</c:v></c:pt></c:numRef></c:val></c:ser></c:chart></c:chartSpace>`),
		"<!-- page 1 -->\n\n# Opening\n\nGrouped\n\n<!-- page 2 -->\n\nChart\n\n| Category | Share |\n| --- | --- |\n| Tea | 25% |\n\nNotes: Pause here.")
}

func TestXLSX(t *testing.T) {
	doc := documenttest.Reads(t, reader, "a.xlsx", documenttest.XLSX(`<sheetData>
		<row r="1"><c r="B1" t="inlineStr"><is><t>Price_x000D__x0020_list_x005F_x0041_</t></is></c></row>
		<row r="3"><c r="B3" t="s"><v>0</v></c><c t="str"><v>Due</v></c><c t="str"><v>Price</v></c></row>
		<row><c r="B4" t="s"><v>1</v></c><c s="1"><v>45366</v></c><c s="2"><f>A1</f><v>1234.5</v></c></row>
		<row><c r="C5"><f>A1</f></c><c t="b"><v>1</v></c></row></sheetData>
		<mergeCells><mergeCell ref="B1:D1"/><mergeCell ref="B4:B1048576"/></mergeCells>`,
		`<si><r><t>Reg</t></r><r><t>ion</t></r></si><si><t>東京</t><rPh><t>トウキョウ</t></rPh></si>`,
		`<numFmts><numFmt numFmtId="164" formatCode="&quot;$&quot;#,##0.00"/></numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs>`),
		"## Prices\n\nPrice list_x0041_\n\n| Region | Due | Price |\n| --- | --- | --- |\n| 東京 | 2024-03-15 | $1,234.50 |\n| 東京 |  | TRUE |")
	if len(doc.Warnings) != 1 {
		t.Errorf("a formula with no value gave the warnings %q", doc.Warnings)
	}
}

// The fixture was saved by LibreOffice. Its long text runs over the end of a record.
func TestXLS(t *testing.T) {
	file := documenttest.Fixture(t, "prices.xls")
	documenttest.Reads(t, reader, "a", file, "## Prices\n\nPrice list\n\n| Region | Due | Price | Paid | Sum |\n| --- | --- | --- | --- | --- |\n"+
		"| Север | 2024-03-15 | 1,234.50 | TRUE | #DIV/0! |\n| Север | 2024-03-16 | -7 | FALSE | ab |\n"+
		"| Long "+strings.Repeat("я", 5000)+" |  | 0.125 |  | 6 |\n| After |  |  |  |  |")
	documenttest.Refuses(t, reader, "cut", file[:len(file)/2], fault.Invalid, "damaged")
}

func TestNumberFormats(t *testing.T) {
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	for _, c := range []struct {
		value      float64
		code, want string
	}{
		{0.30000000000000004, "General", "0.3"}, {4111111111111111, "General", "4111111111111111"}, {7, "@", "7"},
		{1.005, "0.00", "1.01"}, {0.256, "0.0%", "25.6%"}, {42, "00000", "00042"}, {123456789, "000-00-0000", "123-45-6789"},
		{1234.5, "#,##0.00 [$€-407]", "1,234.50 €"}, {-5, "[$£-809]0.00", "-£5.00"}, {-5, "0;[Red]0", "-5"},
		{-12.3, accounting, "$(12.30)"}, {0, accounting, "$-"}, {1234567, `0.0,,"M"`, "1.2M"}, {12345.678, "0.00E+00", "1.23E+04"},
		{1.5, "# ?/?", "1.5"}, {45366.6, "dd/mm/yyyy hh:mm", "15/03/2024 14:24"}, {45366, "dd.mm.yyyy", "15.03.2024"},
		{45366, "mmm d, yyyy", "Mar 15, 2024"}, {0.6, "h:mm AM/PM", "2:24 PM"}, {1.6, "[h]:mm:ss", "38:24:00"}, {1, "yyyy-mm-dd", "1900-01-01"},
	} {
		if got := parseFormat(c.code).show(c.value, false); got != c.want {
			t.Errorf("%v as %s is %q; want %q", c.value, c.code, got, c.want)
		}
	}
	if got := parseFormat("yyyy-mm-dd").show(1, true); got != "1904-01-02" {
		t.Errorf("the first day after 1904 began is %s", got)
	}
}

func TestLimits(t *testing.T) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	_, _ = archive.Create("word/document.xml")
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "_rels/.rels", UncompressedSize64: document.MaxExpanded + 1})
	_ = archive.Close()
	documenttest.Refuses(t, reader, "expands", file.String(), fault.TooLarge, "unzipped")
	documenttest.Refuses(t, reader, "deep", docx(strings.Repeat("<w:p>", 1000)), fault.TooLarge, "nesting")
	documenttest.Refuses(t, reader, "unclosed", documenttest.Office("word/document.xml", "<w:document><w:body>"), fault.Invalid, "damaged")
	var points strings.Builder
	for i := range 40_000 {
		fmt.Fprintf(&points, `<pt idx="%d"/>`, i)
	}
	documenttest.Refuses(t, reader, "chart", documenttest.Office("word/a.xml", `<d><b><p><graphicData><chart r:id="c.xml"/></graphicData></p></b></d>`,
		"word/_rels/a.xml.rels", documenttest.Links("chart", "c.xml"),
		"word/c.xml", "<s><chart><ser><val>"+points.String()+"</val></ser>"+strings.Repeat("<ser/>", 254)+"</chart></s>"), fault.TooLarge, "cells")
	rows := func(row string, n int) string {
		return "<sheetData>" + strings.Repeat("<row>"+row+"</row>", n) + "</sheetData>"
	}
	documenttest.Refuses(t, reader, "wide", documenttest.XLSX(rows(`<c r="XFD1"><v>1</v></c>`, 1000), "", ""), fault.TooLarge, "cells")
	documenttest.Refuses(t, reader, "repeats", documenttest.XLSX(rows(`<c t="s"><v>0</v></c>`, 200),
		"<si><t>"+strings.Repeat("a", 1<<20)+"</t></si>", ""), fault.TooLarge, "text")
}

func TestElementsAreCountedForEachTable(t *testing.T) {
	c := elementCounter{depth: 1}
	for _, piece := range []string{`<?xml version="1.0"?><d><t><a/><a/></t`, `><t b="/>" c='">'>/> it's<a/`, `><a></a><a b="/">`} {
		if _, err := io.WriteString(&c, piece); err != nil {
			t.Fatal(err)
		}
	}
	if c.held != 4 || c.open != 3 {
		t.Errorf("%d elements are held, and %d open", c.held, c.open)
	}
}
