package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/contracts/document/documenttest"
)

func TestExtractMasksAndWarns(t *testing.T) {
	pdf := documenttest.PDF(documenttest.Text(72, 700, 10, "Card 4111 1111 1111 1111"), "612 0 0 792 0 0 cm /Im Do")
	got := apptest.Command{Stdin: pdf, Env: []string{"PATH="}}.Run(t, "extract", "--mask=card", "-")
	if got.Code != 0 || got.Out != "<!-- page 1 -->\n\nCard [card]\n" || !strings.Contains(got.Err, "(2)") || !strings.Contains(got.Err, "install Tesseract") {
		t.Errorf("got %+v", got)
	}
	if got := (apptest.Command{Stdin: "text"}).Run(t, "extract", "--mask=cards", "-"); got.Code == 0 || got.Out != "" {
		t.Errorf("an unknown kind gave %+v", got)
	}
}

func TestExtractRealDocuments(t *testing.T) {
	dir := documenttest.Samples(t)
	for name, wanted := range map[string][]string{
		"MEDRPT-2024-PAT-3847_medical_report_scan.pdf": {"SEATTLE GENERAL HOSPITAL", "| Heart Rate | 78 bpm |", "<!-- page 3 -->", "Sumatriptan"},
		"RECEIPT-2024-TXN-98765_retail_purchase.pdf":   {"\nSales Tax (8.5%) $66.23\n", "\nTOTAL $821.14\n"},
		"SPARSE-2024-INV-1234_borderless_table.pdf":    {"| SKU-9201 |  | 780 | 778 |  | OK |", "<!-- page 2 -->", "| $18,720.00 |  | Critical |"},
		"habibi.pdf":                      {"حَبيبي habibi"},
		"libreoffice-form.pdf":            {"First Name", "[Alice]", "[ ] Female", "[Bob]"},
		"libreoffice-writer-password.pdf": {"protected by a password"},
		"multicolumn.pdf":                 {"# Two-Column", "consectetuer adipiscing elit", "Nulla malesuada", "Quisque ullamcorper", "| Czech Republic | 10.7 | 78,866 |"},
		"pdflatex-4-pages.pdf":            {"Hello, here is some text without a meaning.", "<!-- page 4 -->"},
		"test.docx":                       {"# Abstract", "## d666f1f7", "| 13 | 14 | 49e168b7"},
		"test.pptx":                       {"44bf7d06", "| 9 | 1b92870d", "Chart: a3f6004b", "| 2003 | 2003 |", "Sub comment 2"},
		"test.xls":                        {"| 58 | 6ff4173b", "## 09060124", "| 15 | affc7dad"},
		"test.xlsx":                       {"| 58 | 6ff4173b", "## 09060124", "| 15 | affc7dad"},
		"test_blog.html":                  {"# Does Model and Inference", "## Experiment Setup", "top_p", "## For Further Reading"},
		"test_mskanji.csv":                {"| 名前 | 年齢 | 住所 |", "| 35 | 名古屋 |"},
		"test_outlook_msg.msg":            {"# Test Email Message", "<test.sender@example.com>", "To: test.recipient@", "This is the body"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath("tesseract"); err != nil && strings.Contains(name, "scan") {
				t.Skip("Tesseract is not installed")
			}
			got := apptest.Command{}.Run(t, "extract", filepath.Join(dir, name))
			rest := got.Out + got.Err
			for _, want := range wanted {
				var found bool
				if _, rest, found = strings.Cut(rest, want); !found {
					t.Fatalf("%q is missing or out of order in:\n%s%s", want, got.Out, got.Err)
				}
			}
		})
	}
}
