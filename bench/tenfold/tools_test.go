package tenfold

import (
	"database/sql"
	"fmt"
	"net/http"
	"path/filepath"

	"github.com/tidwall/gjson"

	"beadle/internal/apptest"
)

func report(sections int) string {
	return numbered(sections, "## Part #\n\n"+prose(5)+"\n\n- One\n- **Two**\n\n")
}

// written is the writing of a file, and the reading of it.
func written(extension string, usual int, content func(n int) string, want string) feature {
	return feature{extension, usual, func(s *stage, n int) []way {
		s.Apply("{kind: tool, name: files, type: files}")
		name := "a." + extension
		write := object{"action": "write", "path": name, "content": content(n)}
		link := gjson.Get(s.Do("POST /api/v1/runs", object{"target": "tool/files", "input": write, "thread": "t"}).OK().Body, "output_files.0.url").Str
		return append(s.doors("tool/files", write, name),
			s.shell("download", "curl -sSf -o "+name+" '"+link+"'", ""), s.shell("extract", "beadle extract "+name, want),
			s.api("read", "POST /runs", object{"target": "tool/files", "input": object{"action": "read", "path": name}, "thread": "t"}, want))
	}}
}

func script(language, code string) feature {
	return feature{language, 2000, func(s *stage, n int) []way {
		s.Apply("{kind: tool, name: code, type: code}")
		return s.doors("tool/code", object{"language": language, "code": fmt.Sprintf(code, n)}, "teapot")
	}}
}

var tools = []feature{
	written("docx", 50, report, "Finished"), written("pdf", 50, report, "Finished"), written("pptx", 20, report, "Finished"),
	written("xlsx", 2000, table, "teapot"), written("csv", 2000, table, "teapot"),
	script("python", "result = [{'id': i, 'item': 'teapot'} for i in range(%d)]"),
	script("javascript", "const result = Array.from({length: %d}, (_, id) => ({id, item: 'teapot'}))"),
	{"space", 90, func(s *stage, n int) []way {
		s.Apply("{kind: tool, name: files, type: files}\n---\n{kind: tool, name: code, type: code}")
		on := func(tool string, input object) object {
			return object{"target": "tool/" + tool, "input": input, "thread": "t"}
		}
		write := func(i int) object {
			return on("files", object{"action": "write", "path": fmt.Sprint(i, ".txt"), "content": prose(10)})
		}
		s.runs(n, write)
		return []way{
			s.api("write", "POST /runs", write(0), "0.txt"), s.api("list", "POST /runs", on("files", object{"action": "list"}), "0.txt"),
			s.api("python", "POST /runs", on("code", object{"language": "python", "code": "open('0.txt').read()"}), "Finished"),
			s.api("javascript", "POST /runs", on("code", object{"language": "javascript", "code": "console.log(6 * 7)"}), "42"),
		}
	}},
	{"response", 1000, func(s *stage, n int) []way {
		body := "[" + numbered(n, `{"id": #, "item": "A blue teapot, boxed", "total": 34.50}, `) + "0]"
		s.Apply(fmt.Sprintf(`{kind: tool, name: get, type: steps, steps: [{name: get, type: http, url: %q}], output: "{{steps.get.body}}"}`,
			s.serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }))))
		return s.doors("tool/get", object{}, "teapot")
	}},
	{"page", 100, func(s *stage, n int) []way {
		page := "<!doctype html><title>Parcels</title><article>" + numbered(n, `<h2>Part #</h2><p>`+prose(5)+` <a href="/#">More</a></p>`)
		address := s.serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
		s.Apply("{kind: tool, name: fetch, type: fetch}")
		s.file("a.html", page)
		return append(s.doors("tool/fetch", object{"url": address}, "Finished"), s.shell("extract", "beadle extract a.html", "Finished"))
	}},
	{"sql", 1000, func(s *stage, n int) []way {
		path := filepath.Join(s.dir, "shop.db")
		shop, err := sql.Open("sqlite", path)
		s.check(err)
		defer shop.Close()
		_, err = shop.ExecContext(s.b.Context(), "CREATE TABLE orders (id, item); INSERT INTO orders VALUES "+numbered(n, "(#, 'teapot'), ")+"(0, 'Finished')")
		s.check(err)
		s.Apply(fmt.Sprintf("{kind: connection, name: shop, type: sqlite, path: %q}\n---\n{kind: tool, name: q, type: sql, connection: shop, max_rows: 100000}", path))
		return s.doors("tool/q", object{"sql": "SELECT * FROM orders"}, "Finished")
	}},
	{"mcp", 12, func(s *stage, n int) []way {
		server := apptest.NewMCP(s.b, apptest.Stateless)
		for i := range n {
			server.Echo(fmt.Sprint("t", i), prose(2))
		}
		s.script(apptest.Obedient, "")
		s.Apply(fmt.Sprintf("{kind: tool, name: remote, type: mcp, url: %q, trusted: true}\n---\n"+
			"{kind: agent, name: handy, model: main, tools: [{use: remote, approval: free}]}", server.URL))
		return append(s.doors("agent/handy", apptest.Instruction("t1", `{"text": "Finished"}`), "Finished"), s.shell("list", "beadle tool list remote", "t1"))
	}},
}
