package pdf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/document/layout"
)

func (f *file) openForm() {
	if must(f.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: f.doc})).FormType == enums.FPDF_FORMTYPE_NONE {
		return
	}
	// These serve a viewer, but the library insists on them.
	f.form = must(f.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{Document: f.doc, FormFillInfo: structs.FPDF_FORMFILLINFO{
		FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
		FFI_SetCursor:          func(enums.FXCT) {},
		FFI_SetTimer:           func(int, func(int)) int { return 0 },
		FFI_KillTimer:          func(int) {},
		FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
		FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
		FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return 0 },
		FFI_ExecuteNamedAction: func(string) {},
	}})).FormHandle
}

// readAnnotations sets what was filled in or typed on a page among its words, so that it follows its label.
func (f *file) readAnnotations(ref requests.Page, p *page) {
	printed := p.Words[0]
	for i := range must(f.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: ref})).Count {
		got, err := f.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: ref, Index: i})
		if err != nil {
			continue
		}
		if text := document.OneLine(f.annotation(got.Annotation)); text != "" {
			const size, reach = 10, 30
			at := boxOf(must(f.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: got.Annotation})).Rect)
			if !slices.ContainsFunc(printed, func(w layout.Word) bool { return w.Touches(at, reach) }) {
				text = f.label(got.Annotation) + text
			}
			at = layout.Line(at.Left, min(at.Right, at.Left+float64(len(text))*size/2), min(at.Y(), at.Top+size)+0.3*size, size)
			p.add(0, layout.Word{Box: at, Text: text, Spaced: true})
		}
		must(f.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation}))
	}
}

func (f *file) annotation(a references.FPDF_ANNOTATION) string {
	kind := must(f.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: a})).Subtype
	if kind == enums.FPDF_ANNOT_SUBTYPE_FREETEXT {
		return f.entry(a, "Contents")
	}
	if kind != enums.FPDF_ANNOT_SUBTYPE_WIDGET || f.form == "" {
		return ""
	}
	field, err := f.FPDFAnnot_GetFormFieldType(&requests.FPDFAnnot_GetFormFieldType{FormHandle: f.form, Annotation: a})
	if err != nil || field.FormFieldType == enums.FPDF_FORMFIELD_TYPE_PUSHBUTTON || field.FormFieldType == enums.FPDF_FORMFIELD_TYPE_SIGNATURE {
		return ""
	}
	if field.FormFieldType == enums.FPDF_FORMFIELD_TYPE_CHECKBOX || field.FormFieldType == enums.FPDF_FORMFIELD_TYPE_RADIOBUTTON {
		// PDFium's own test needs a viewer, and without one says that no box is ticked.
		if state := cmp.Or(f.entry(a, "AS"), f.entry(a, "V")); state != "" && state != "Off" {
			return "[x]"
		}
		return "[ ]"
	}
	value, err := f.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: f.form, Annotation: a})
	if err != nil {
		return ""
	}
	return "[" + cmp.Or(strings.TrimSpace(value.FormFieldValue), "blank") + "]"
}

func (f *file) entry(a references.FPDF_ANNOTATION, key string) string {
	if found, err := f.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: a, Key: key}); err == nil {
		return found.Value
	}
	return ""
}

// label names a field that has no words near it.
func (f *file) label(a references.FPDF_ANNOTATION) string {
	if f.form != "" {
		if name, err := f.FPDFAnnot_GetFormFieldName(&requests.FPDFAnnot_GetFormFieldName{FormHandle: f.form, Annotation: a}); err == nil {
			return document.OneLine(name.FormFieldName) + ": "
		}
	}
	return ""
}
