package tenfold

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"
)

// embed is an instant embedder, so that the time is Beadle's.
func embed(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Input []string }
	_ = json.NewDecoder(r.Body).Decode(&asked) // Beadle refuses an answer that is short
	var data []object
	for i, text := range asked.Input {
		seed := fnv.New64()
		seed.Write([]byte(text))
		random, vector := rand.New(rand.NewPCG(seed.Sum64(), 0)), make([]int, 384)
		for d := range vector {
			vector[d] = random.IntN(99) - 49
		}
		data = append(data, object{"index": i, "embedding": vector})
	}
	_ = json.NewEncoder(w).Encode(object{"data": data})
}

var bulk = []feature{
	{"knowledge", 200, func(s *stage, n int) []way {
		s.Apply(fmt.Sprintf("{kind: model, name: e, provider: openai-compatible, base_url: %q, model: e}\n", s.serve(http.HandlerFunc(embed))) +
			numbered(2, "---\n{kind: knowledge, name: k#, embedding: e}\n"))
		s.check(os.Mkdir(filepath.Join(s.dir, "notes"), 0o700))
		var documents []object
		for i := range n {
			name, text := fmt.Sprint(i, ".md"), numbered(40, fmt.Sprintf("Parcel %d-# left the warehouse on Monday, and should arrive soon. ", i))
			documents = append(documents, object{"name": name, "text": text})
			s.file("notes/"+name, text)
		}
		s.script(answering("Finished."), "knowledge: {use: [k1], when: always}")
		return append([]way{
			once(s.api("ingest", "POST /knowledge/k1/documents?wait=true", object{"documents": documents}, "ready")),
			once(s.shell("ingest-cli", "beadle ingest k2 notes", "")), s.shell("ingest-again", "beadle ingest k2 notes", ""),
			s.api("search", "POST /knowledge/k1/search", object{"query": "parcel 7"}, "Parcel"), s.shell("search-cli", "beadle search k1 'parcel 7'", "Parcel"),
			s.shell("list", "beadle knowledge list k1", "7.md"), once(s.shell("delete", "beadle knowledge delete k1 7.md", "")),
		}, s.doors(support, "Where is parcel 8?", "Finished")...)
	}},
	{"batch", 200, func(s *stage, n int) []way {
		s.file("orders.csv", table(n))
		start := `beadle batch agent/support orders.csv --input 'order {{order}}' -o - `
		latest := func() string { return gjson.Get(s.Do("GET /api/v1/batches", nil).OK().Body, "items.0.id").Str }
		return []way{s.shell("cli", start, "shipped"), {name: "results", want: "PK", do: func() string {
			return s.Do("GET /api/v1/batches/"+latest()+"/results?format=xlsx", nil).OK().Body
		}}}
	}},
	{"eval", 100, func(s *stage, n int) []way {
		s.Apply("kind: eval\nname: e\ntarget: support\ncases:\n" + numbered(n, "  - {input: order A#, expect: {contains: shipped}}\n"))
		return []way{
			s.api("api", "POST /evals/e/runs", object{"wait": true}, fmt.Sprintf(`"passed":%d`, n)), s.shell("cli", "beadle eval e --junit e.xml", ""),
		}
	}},
	{"replay", 20, func(s *stage, n int) []way {
		s.runs(3*n, func(i int) object { return object{"target": support, "input": "order A1", "thread": fmt.Sprint(i % n)} })
		return []way{s.shell("cli", fmt.Sprint("beadle replay support --conversations ", n), "")}
	}},
	{"approvals", 300, func(s *stage, n int) []way {
		s.Apply("{kind: agent, name: careful, model: main, tools: [{use: order_status, approval: ask}]}")
		s.runs(n, func(int) object { return object{"target": "agent/careful", "input": "order A1"} })
		requests := s.pending()
		return []way{
			s.api("list", "GET /approvals?status=pending", nil, "order_status"), s.shell("list-cli", "beadle approvals", "order_status"),
			{name: "decide", want: "shipped", do: func() string {
				requests = requests[1:]
				return s.Approve(requests[0]).Text()
			}},
		}
	}},
	{"contacts", 300, func(s *stage, n int) []way {
		s.Apply("{kind: tool, name: save, type: contact}")
		save := func(i int) object {
			return object{"target": "tool/save", "user": "u", "input": object{"email": fmt.Sprintf("c%d@example.com", i)}}
		}
		s.runs(n, save)
		return []way{
			s.api("save", "POST /runs", save(n), "done"), s.api("list", "GET /contacts", nil, "example.com"),
			s.api("csv", "GET /contacts.csv", nil, "c1@example.com"), s.shell("cli", "beadle contacts", "example.com"),
		}
	}},
	{"inbox", 200, func(s *stage, n int) []way {
		visitor := s.widget("support")
		send := way{name: "widget", want: "shipped", do: func() string {
			return visitor("").Do("POST /channels/default/site/messages", object{"text": "order A1"}).OK().Body
		}}
		for range n {
			send.do()
		}
		return []way{send, s.api("list", "GET /conversations", nil, "site")}
	}},
}
