package pdf_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"beadle/internal/adapters/extractor/pdf"
	"beadle/internal/adapters/extractor/tesseract"
	"beadle/internal/contracts/document"
	"beadle/internal/contracts/document/documenttest"
	"beadle/internal/ground/crew"
	"beadle/internal/ground/fault"
)

var (
	reader = document.NewReader(documenttest.NoOCR, pdf.PDF)
	text   = documenttest.Text
)

const (
	first   = "<!-- page 1 -->\n\n"
	scanned = "q 612 0 0 792 0 0 cm /Im Do Q\n"

	fees = "| Item | Note | Fee |\n| --- | --- | --- |\n| Tea | Loose | 12.50 |\n| Coffee |  | 3.20 |\n| Milk | Fresh | 0.99 |"
)

// feesByColumn draws [fees] a column at a time, with no rules.
var feesByColumn = text(72, 700, 14, "Item", "Tea", "Coffee", "Milk") + text(200, 700, 14, "Note", "Loose", "", "Fresh") +
	text(330, 700, 14, "Fee", "12.50", "3.20", "0.99")

func TestLayout(t *testing.T) {
	for name, c := range map[string][2]string{
		"headings and hyphens": {
			text(72, 740, 20, "Handbook") + text(72, 710, 14, "Returns") + text(300, 40, 10, "1") +
				text(72, 690, 10, "Goods may be sent back within thirty days of their de-", "livery, as long as they bear a label with the code ZX-", "4471 on it."),
			"# Handbook\n\n## Returns\n\nGoods may be sent back within thirty days of their delivery, as long as they bear a label with the code ZX-4471 on it."},
		"columns drawn out of order": {
			text(300, 700, 10, "and only then comes to the second one,", "which it follows down to the very end.") +
				text(72, 700, 10, "The reader starts in the left column and", "goes on down it for as long as there are", "lines of text to be read on that first side"),
			"The reader starts in the left column and goes on down it for as long as there are lines of text to be read on that first side " +
				"and only then comes to the second one, which it follows down to the very end."},
		"justified": {
			text(72, 700, 10, "one one one one one") + "19.46 Tw " + text(72, 688, 10, "one one one", "one one one", "one one one"),
			"one" + strings.Repeat(" one", 13)},
		"borderless": {feesByColumn, fees},
		"sideways":   {"0 1 -1 0 800 0 cm " + feesByColumn, fees},
		"ruled": {
			"70 640 200 70 re 170 640 m 170 710 l 70 695 m 270 695 l 170 660 m 270 660 l S " + text(74, 699, 10, "Region", "", "North") +
				text(174, 699, 10, "Rule") + text(174, 682, 10, "Paid By", "Card") + text(174, 646, 10, "Cash"),
			"| Region | Rule |\n| --- | --- |\n| North | Paid By Card |\n| North | Cash |"},
		"list": {text(72, 700, 10, "1.", "2.", "3.") + text(100, 700, 10, "Pack", "Send", "Wait"), "1. Pack\n2. Send\n3. Wait"},
	} {
		documenttest.Reads(t, reader, name, documenttest.PDF(c[0]), first+c[1])
	}
}

func TestRightToLeft(t *testing.T) {
	doc, err := reader.Read(t.Context(), document.Source{Data: []byte(documenttest.Fixture(t, "right-to-left.pdf"))}, document.Options{}, nil)
	for _, want := range []string{
		"لا يمكن إرجاع المنتج (السلام) بعد 30 يوما من الشراء، رمز ZX-4471 فقط.",
		"ניתן להחזיר את המוצר תוך 30 יום, עם Beadle Cloud בלבד.",
		"The words שלום עולם mean hello world.",
	} {
		if !strings.Contains(doc.Markdown(), want) {
			t.Errorf("%q is not in %q; the error is %v", want, doc.Markdown(), err)
		}
	}
}

func TestForm(t *testing.T) {
	form := documenttest.FormPDF([]string{
		"/FT/Tx/T(f1)/V(Leeds)/Rect[95 696 200 710]",
		"/FT/Btn/T(f2)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>/Rect[72 648 82 658]",
		"/FT/Tx/T(Reference)/V(ZX-4471)/Rect[72 400 200 414]",
	}, text(72, 700, 10, "City")+text(90, 650, 10, "Insured"))
	documenttest.Reads(t, reader, "form", form, first+"City [Leeds]\n\n[x] Insured\n\nReference: [ZX-4471]")
}

func TestScannedPages(t *testing.T) {
	mixed := documenttest.PDF(text(72, 700, 10, "Typed"), scanned, scanned+text(72, 20, 8, "Stamp"), "")
	doc := documenttest.Reads(t, reader, "mixed", mixed, first+"Typed\n\n<!-- page 3 -->\n\nStamp")
	if len(doc.Warnings) != 1 || !strings.Contains(doc.Warnings[0], "(2-3)") {
		t.Errorf("the warnings are %q", doc.Warnings)
	}
	documenttest.Refuses(t, reader, "scan", documenttest.PDF(scanned), fault.Invalid, "install Tesseract")

	see := func(_ context.Context, page int, _ []byte, mediaType, _ string) (string, error) {
		return fmt.Sprint(mediaType, page), nil
	}
	for when, want := range map[string]string{
		document.Auto:   "[{1 Typed} {2 image/png2} {3 image/png3}]",
		document.Always: "[{1 image/png1} {2 image/png2} {3 image/png3} {4 image/png4}]",
	} {
		doc, err := reader.Read(t.Context(), document.Source{Data: []byte(mixed)}, document.Options{OCR: document.OCR{When: when}}, &document.Senses{See: see})
		if got := fmt.Sprint(doc.Pages); got != want || doc.Warnings != nil {
			t.Errorf("%s gave %s, %q, %v", when, got, doc.Warnings, err)
		}
	}
}

func TestTesseract(t *testing.T) {
	if _, err := exec.LookPath("tesseract"); err != nil {
		t.Skip("Tesseract is not installed")
	}
	const sentence = "These are the fees that the shop charges for each of its goods."
	page := text(72, 750, 14, sentence) + feesByColumn + text(72, 580, 14, sentence)
	read := func(content string, languages ...string) (document.Document, error) {
		return document.NewReader(tesseract.Recognize, pdf.PDF).Read(t.Context(), document.Source{Data: []byte(documenttest.PDF(content))},
			document.Options{OCR: document.OCR{When: document.Always, Languages: languages}}, nil)
	}
	for name, turn := range map[string]string{"askew": "1 0.02 -0.02 1 20 0 cm ", "upside down": "-1 0 0 -1 612 792 cm "} {
		if doc, err := read(turn + page); doc.Markdown() != first+document.Blocks(sentence, fees, sentence) {
			t.Errorf("%s gave the error %v and:\n%s", name, err, doc.Markdown())
		}
	}
	if _, err := read(page, "eng", "zzz"); err == nil || !strings.Contains(err.Error(), "tesseract-ocr-zzz") {
		t.Errorf("a missing language gave %v", err)
	}
}

func TestRefusals(t *testing.T) {
	documenttest.Refuses(t, reader, "cut", documenttest.PDF("")[:40], fault.Invalid, "damaged")
	documenttest.Refuses(t, reader, "blank", documenttest.PDF(""), fault.Invalid, "empty")
	documenttest.Refuses(t, reader, "long", documenttest.PDF(make([]string, document.MaxPages+1)...), fault.TooLarge, "pages")
}

func TestStreamsAreMeasuredFirst(t *testing.T) {
	documenttest.Reads(t, reader, "packed", documenttest.PackedPDF(text(72, 700, 10, "Typed")+strings.Repeat(" ", 1<<20), 1, 2), first+"Typed")
	half := documenttest.PackedPDF(" ", 45<<20, 1)
	documenttest.Refuses(t, reader, "together", half+half, fault.TooLarge, "once unpacked")
	pictures := strings.ReplaceAll(half+half, "/Filter", "/Subtype/Image/Filter")
	documenttest.Refuses(t, reader, "blank pictures", documenttest.PDF("")+strings.ReplaceAll(pictures, " 0 obj", "0 0 obj"), fault.Invalid, "empty")
}

// There are more rounds than instances, so one that was not given back would hang the test.
func TestInterruption(t *testing.T) {
	for range max(4, crew.Cores()) + 1 {
		ctx, cancel := context.WithCancel(t.Context())
		see := func(context.Context, int, []byte, string, string) (string, error) {
			go cancel()
			return "seen", nil
		}
		file := documenttest.PDF(scanned, strings.Repeat(text(72, 700, 10, "word"), 50_000))
		if _, err := reader.Read(ctx, document.Source{Data: []byte(file)}, document.Options{}, &document.Senses{See: see}); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
}
