package excess

import (
	"fmt"
	"slices"
	"strings"

	"beadle/internal/contracts/document/documenttest"
)

const (
	mib   = 1 << 20
	token = "a token of the hook"
	runs  = "POST /api/v1/runs"
	hook  = "POST /hooks/default/hook"
	docs  = "POST /api/v1/knowledge/base/documents"
	form  = "multipart/form-data; boundary=b"
	tool  = "kind: tool\nname: t\ntype: steps\ndescription: A tool.\n"
	agent = "{kind: model, name: m, provider: openai-compatible, base_url: 'http://127.0.0.1:9', model: m}\n---\nkind: agent\nname: a\nmodel: m\noutput_schema:\n"
)

// Cases returns them all. No input is made until it is needed.
func Cases() []Case { return slices.Concat(bodies(), definitions(), conditions(), files()) }

func project() string {
	return "{kind: knowledge, name: base}\n---\n" +
		strings.Replace(flow("hook", "true"), "\n", "\ntrigger: {type: webhook, token: '{{secrets.HOOK}}'}\n", 1) +
		flow("loops", "input.all(a, input.all(b, input.all(c, true)))") + flow("searches", "input.all(a, !(1 in input))") +
		flow("squares", `input.replace("", input) == ""`) + flow("matches", "input.matches(input)") +
		flow("scans", `input.matches("a{1000}b")`) + flow("finds", `input.text.indexOf(input.part) > 0`) +
		flow("splits", `input.split("") == []`) + flow("formats", `"%s".format([input.list.map(a, input.text)]) == ""`) +
		flow("doubles", "[input]"+strings.Repeat(".map(a, a + a)", 40)+" == []")
}

func flow(name, when string) string {
	return fmt.Sprintf("kind: flow\nname: %s\nnodes: {r: {type: router}}\nedges: [{from: start, to: r}, {from: r, to: end, when: %q}]\n---\n", name, when)
}

// around makes an input of a piece that is repeated between two others.
func around(before, piece string, times int, after string) func() string {
	return func() string { return before + strings.Repeat(piece, times) + after }
}

// numbered repeats a format, which is given each number and the next.
func numbered(format string, times int) string {
	var b strings.Builder
	for i := range times {
		fmt.Fprintf(&b, format, i, i+1)
	}
	return b.String()
}

func bodies() (cases []Case) {
	for name, call := range map[string]string{"run": runs, "hook": hook, "chat": "POST /v1/chat/completions", "mcp": "POST /mcp", "upload": docs} {
		cases = append(cases, Case{Name: name + " of many values", Call: call, Input: around(`{"documents": [`, "{},", 1_001_000/2, "{}]}"), Status: 413, Cause: "1000000 JSON values"})
	}
	return append(cases, []Case{
		{Name: "long body", Call: runs, Input: around("", " ", 17*mib, ""), Status: 413, Cause: "16 MiB"},
		{Name: "chunked body", Call: runs, Input: around("", " ", 16*mib+1, ""), Chunked: true, Status: 413, Cause: "16 MiB"},
		{Name: "chunked hook", Call: hook, Input: around("", " ", 48*mib+1, ""), Chunked: true, Status: 413, Cause: "48 MiB"},
		{Name: "chunked upload", Call: docs, Input: around(`{"documents": [{"text": "`, "a", 256*mib, ""), Chunked: true, Status: 413, Cause: "256 MiB"},
		{Name: "chunked sign-in", Call: "POST /api/v1/sessions", Input: around("", " ", 20_000, ""), Chunked: true, Status: 413, Cause: "16 KiB"},
		{Name: "deep input", Call: runs, Input: around(`{"target": "flow/loops", "input": `, "[", 9000, strings.Repeat("]", 9000)+"}"), Status: 422, Cause: "64 levels"},
		{Name: "endless nesting", Call: hook, Input: around("", "[", 500_000, ""), Status: 400, Cause: "max depth"},
		{Name: "hook of many parts", Call: hook, Type: form, Input: around("", "--b\r\n\r\na\r\n", 100_000, ""), Status: 413, Cause: "1000 parts"},
		{Name: "upload of many parts", Call: docs, Type: form, Status: 413, Cause: "102000 parts",
			Input: around("", "--b\r\nContent-Disposition: form-data; name=tags\r\n\r\na\r\n", 103_000, "")},
	}...)
}

func definitions() (cases []Case) {
	for _, c := range []Case{
		{Name: "aliases", Cause: "use fewer aliases", Input: around(tool+"a0: &a0 [a]\n"+numbered("a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d, *a%[1]d]\n", 40), "", 0, "")},
		{Name: "flow nesting", Cause: "nest less deeply", Input: around(tool+"a: ", "[", 100_000, "")},
		{Name: "block nesting", Cause: "64 levels", Input: around(tool+"a:\n", "- ", 5000, "a")},
		{Name: "long scalar", Cause: "8 MiB", Input: around(tool+"a: ", "a", 9*mib, "")},
		{Name: "long list", Cause: "600000 lines", Input: around(tool+"a: [", "1,", 3*mib, "]")},
		{Name: "many values", Cause: "50000 values", Input: around(tool+"steps: [", "{},", 60_000, "]")},
		{Name: "many definitions", Cause: "20000 definitions", Input: around("", "a\n---\n", mib, "")},
		{Name: "deep schema", Cause: "64 levels", Input: around(agent+" ", "{items: ", 100, "{}"+strings.Repeat("}", 100))},
		{Name: "large schema", Cause: "5000 parts", Input: around(agent+" anyOf: [", "{},", 6000, "]")},
		{Name: "ref cycle", Cause: "leads back to itself", Input: around(agent+" {$ref: '#/$defs/a', $defs: {a: {allOf: [$ref: '#']}}}", "", 0, "")},
		{Name: "refs that double", Cause: "100000 steps", Input: around(agent+" $ref: '#/$defs/a0'\n $defs:\n  a40: {}\n"+
			numbered("  a%d: {allOf: [$ref: '#/$defs/a%[2]d', $ref: '#/$defs/a%[2]d']}\n", 40), "", 0, "")},
		{Name: "large pattern", Cause: "20000 parts", Input: around(agent+" pattern: ", `\pL{1000}`, 2000, "")},
		{Name: "long condition", Cause: "10000 characters", Input: around(flow("f", strings.Repeat("1 + ", 5000)+"1 > 0"), "", 0, "")},
		{Name: "deep condition", Cause: "nested too deeply", Input: around(flow("f", strings.Repeat("(", 4000)), "", 0, "")},
		{Name: "types that double", Cause: "32 lists and maps", Input: around(flow("f", "[1]"+strings.Repeat(".map(a, {a: a})", 40)+" == []"), "", 0, "")},
	} {
		check, apply := c, c
		check.Name, check.Call = "check "+c.Name, "check a.yaml"
		apply.Name, apply.Call, apply.Type, apply.Status = "apply "+c.Name, "POST /api/v1/apply", "application/yaml", 422
		cases = append(cases, check, apply)
	}
	return cases
}

// A run whose condition passes a limit fails, which is still a 200.
func conditions() []Case {
	run := func(flow, before, piece string, times int, after, cause string) Case {
		return Case{
			Name: "condition that " + flow, Call: runs, Status: 200, Cause: cause,
			Input: around(`{"target": "flow/`+flow+`", "input": `+before, piece, times, after+"}"),
		}
	}
	return []Case{
		run("loops", "[", "0,", 1000, "0]", "cost limit"), run("searches", "[", "0,", 100_000, "0]", "cost limit"),
		run("squares", `"`, "a", mib, `"`, "16 MiB"), run("doubles", `"`, "a", 1000, `"`, "cost limit"), run("matches", `"`, "a{1000}", 100, `"`, "20000 parts"),
		run("scans", `"`, "a", 4*mib, `"`, "cost limit"), run("splits", `"`, "a", 15*mib, `"`, "cost limit"),
		run("finds", `{"part": "`+strings.Repeat("a", 100_000)+`b", "text": "`, "a", 4*mib, `"}`, "cost limit"),
		run("formats", `{"list": [`+strings.Repeat("0,", 1000)+`0], "text": "`, "a", 4*mib, `"}`, "16 MiB"),
	}
}

func files() []Case {
	extract := func(name, cause string, input func() string) Case {
		return Case{Name: "extract " + name, Call: "extract " + name, Input: input, Cause: cause}
	}
	zipped := func(main string, part func() string) func() string {
		return func() string { return documenttest.Office(main, part()) }
	}
	slides := func(times int, slide string) string {
		return documenttest.Office("ppt/a.xml", "<a><sldIdLst>"+strings.Repeat(`<sldId r:id="b.xml"/>`, times)+"</sldIdLst></a>",
			"ppt/_rels/a.xml.rels", documenttest.Links("slide", "b.xml"), "ppt/b.xml", slide)
	}
	bomb := around("", "<p/>", 12*mib, "")
	return []Case{
		extract("bomb.docx", "once unzipped", zipped("word/a.xml", bomb)),
		extract("bomb.xlsx", "once unzipped", zipped("xl/a.xml", bomb)),
		extract("bomb.pptx", "once unzipped", zipped("ppt/a.xml", bomb)),
		extract("deep.docx", "200 levels", zipped("word/a.xml", around("", "<p>", mib, ""))),
		extract("attributes.docx", "4 MiB in one tag", zipped("word/a.xml", around("<p ", `a="" `, mib, "/>"))),
		extract("far.xlsx", "empty rows", func() string { return documenttest.XLSX(`<d><row r="9999999"><c><v>1</v></c></row></d>`, "", "") }),
		extract("repeats.pptx", "twice", func() string { return slides(4000, "<b>"+strings.Repeat("<c/>", mib)+"</b>") }),
		extract("table.docx", "4000000 elements", zipped("word/a.xml", around("<d><b><tbl>", "<p/>", 4*mib, "</tbl></b></d>"))),
		extract("slide.pptx", "4000000 elements", func() string { return slides(1, "<b>"+strings.Repeat("<c/>", 4*mib)+"</b>") }),
		extract("spans.docx", "10000000 cells", zipped("word/a.xml",
			around("<d><b><tbl>", `<tr><tc><tcPr><gridSpan val="63"/></tcPr></tc></tr>`, 160_000, "</tbl></b></d>"))),
		extract("bomb.pdf", "once unpacked", func() string { return documenttest.PackedPDF(" ", 80*mib, 1) }),
		extract("twice.pdf", "once unpacked", func() string { return documenttest.PackedPDF(" ", 80*mib, 2) }),
		extract("wide.csv", "10000000 cells", around("", "a,", 9_000_000, "\na\n")),
		extract("cells.csv", "10000000 cells", around("", "a,b\n", 5*mib, "")),
		extract("deep.html", "512 levels", around("", "<div>", 100_000, "")),
		extract("open.html", "close them", around(numbered("<p><b id=%d-%d>", 400), "<p>a", 300_000, "")),
		extract("spans.html", "10000000 cells", around("<table>", "<tr><td colspan=1000 rowspan=1000>a<td>b", 10_000, "")),
		extract("deep.eml", "20 levels", around(numbered("Content-Type: multipart/mixed; boundary=%[1]d-%[2]d\n\n--%[1]d-%[2]d\n", 10_000), "", 0, "")),
		extract("parts.eml", "1000 parts", around("Content-Type: multipart/mixed; boundary=b\n\n", "--b\n\na\n", 100_000, "")),
		extract("huge.gif", "64 megapixels", around("GIF89a\xff\xff\xff\xff\x00\x00\x00", "\x01\x00\x00\x02", 100, "")),
	}
}
