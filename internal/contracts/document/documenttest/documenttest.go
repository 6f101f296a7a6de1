// Package documenttest writes small files for tests, and reads them.
package documenttest

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"beadle/internal/contracts/document"
	"beadle/internal/ground/fault"
)

// NoOCR is an OCR program that is not installed.
func NoOCR(context.Context, func() ([]byte, error), []string) (string, error) {
	return "", document.ErrNoOCR
}

// Reads fails unless a file reads as the given Markdown.
func Reads(t *testing.T, r *document.Reader, name, data, want string) document.Document {
	t.Helper()
	doc, err := r.Read(t.Context(), document.Source{Name: name, Data: []byte(data)}, document.Options{}, nil)
	if got := doc.Markdown(); err != nil || got != want {
		t.Errorf("%s gave the error %v and:\n%s\nwant:\n%s", name, err, got, want)
	}
	return doc
}

// Refuses fails unless a file is refused with a fault that names the cause.
func Refuses(t *testing.T, r *document.Reader, name, data string, kind fault.Kind, cause string) {
	t.Helper()
	_, err := r.Read(t.Context(), document.Source{Name: name, Data: []byte(data)}, document.Options{}, nil)
	if fault.KindOf(err) != kind || !strings.Contains(err.Error(), cause) {
		t.Errorf("%s gave %v; want a fault of kind %d about %q", name, err, kind, cause)
	}
}

// Fixture returns a file in the package's testdata.
func Fixture(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Samples returns the folder of real documents, or skips the test.
func Samples(t testing.TB) string {
	_, here, _, _ := runtime.Caller(0)
	dir := filepath.Join(filepath.Dir(here), "../../../../../shared/data/documents")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the sample documents are not in ../shared/data/documents")
	}
	return dir
}

// PDF returns a file with a page for each content stream. Pages may use the font /F and the image /Im.
func PDF(pages ...string) string { return FormPDF(nil, pages...) }

// FormPDF is [PDF] with fields on the first page, each given as the entries of its dictionary.
func FormPDF(fields []string, pages ...string) string { return pdf(fields, "", pages...) }

// PackedPDF returns a file of one page, whose content is a piece that is repeated and then deflated some times over.
func PackedPDF(piece string, repeats, times int) string {
	content := strings.Repeat(piece, repeats)
	for range times {
		var packed strings.Builder
		w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
		_, _ = io.WriteString(w, content) // a buffer takes all
		_ = w.Close()
		content = packed.String()
	}
	return pdf(nil, "/Filter["+strings.Repeat("/FlateDecode", times)+"]", content)
}

func pdf(fields []string, filter string, pages ...string) string {
	stream := func(entries, data string) string {
		return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(data), data)
	}
	objects := []string{"", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
		stream("/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8", "\xF0")}
	add := func(object string) string {
		objects = append(objects, object)
		return fmt.Sprintf("%d 0 R ", len(objects))
	}
	var widgets, kids, file, index strings.Builder
	for _, field := range fields {
		widgets.WriteString(add("<</Type/Annot/Subtype/Widget" + field + ">>"))
	}
	objects[0] = "<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[" + widgets.String() + "]>>>>"
	for _, content := range pages {
		kids.WriteString(add("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>/XObject<</Im 4 0 R>>>>" +
			"/Annots[" + widgets.String() + "]/Contents " + add(stream(filter, content)) + ">>"))
		widgets.Reset()
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), &kids)
	file.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&index, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[2]d/Root 1 0 R>>\nstartxref\n%[4]d\n%%%%EOF\n",
		&file, len(objects)+1, &index, file.Len())
}

// Text draws lines down a PDF's page from a place.
func Text(x, y, size int, lines ...string) string {
	return fmt.Sprintf("BT /F %d Tf %g TL %d %d Td (%s) Tj ET\n", size, 1.2*float64(size), x, y, strings.Join(lines, ") Tj T* ("))
}

// Office returns an Office file from names and contents in turn. The first is its main part.
func Office(parts ...string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	parts = append(parts, "_rels/.rels", Links("officeDocument", parts[0]))
	for i := 0; i < len(parts); i += 2 {
		part, _ := archive.Create(parts[i]) // a buffer takes all
		_, _ = io.WriteString(part, parts[i+1])
	}
	_ = archive.Close()
	return file.String()
}

// Links returns a part's relationships from types and targets in turn. Each one's id is its target.
func Links(pairs ...string) string {
	var b strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&b, `<Relationship Type="http://schemas/%s" Id="%s" Target="%[2]s"/>`, pairs[i], pairs[i+1])
	}
	return "<Relationships>" + b.String() + "</Relationships>"
}

// XLSX returns a workbook of one sheet, from what is inside its sheet, its shared strings and its styles.
func XLSX(sheet, shared, styles string) string {
	return Office("xl/workbook.xml", `<workbook><sheets><sheet name="Prices" r:id="sheet.xml"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", Links("worksheet", "sheet.xml", "sharedStrings", "strings.xml", "styles", "styles.xml"),
		"xl/sheet.xml", "<worksheet>"+sheet+"</worksheet>", "xl/strings.xml", "<sst>"+shared+"</sst>",
		"xl/styles.xml", "<styleSheet>"+styles+"</styleSheet>")
}
