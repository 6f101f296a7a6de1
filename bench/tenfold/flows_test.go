package tenfold

import (
	"fmt"
	"strings"

	"beadle/internal/apptest"
)

// flow publishes flow/f.
func (s *stage) flow(nodes, edges string) {
	s.Apply(`{kind: flow, name: f, trigger: {type: webhook, token: "{{secrets.HOOK}}", trusted: true}, nodes: {` + nodes + "}, edges: [" + edges + "]}")
}

// split publishes a flow that takes each word through a node.
func (s *stage) split(node string) {
	s.flow("s: {type: split, by: words, size: 1}, each: "+node+", m: {type: merge}",
		"{from: start, to: s}, {from: s, to: each}, {from: each, to: m}, {from: m, to: end}")
}

// pending lists the requests for approval.
func (s *stage) pending() []apptest.Approval {
	return apptest.All[apptest.Approval](s.Client, "/api/v1/approvals?status=pending")
}

const agentNode = "{type: agent, use: support}"

var flows = []feature{
	{"chain", 40, func(s *stage, n int) []way {
		s.script(answering("Finished."), "")
		s.flow(numbered(n, "n#: "+agentNode+", "), "{from: start, "+numbered(n, "to: n#}, {from: n#, ")+"to: end}")
		return s.doors("flow/f", "Hello", "Finished")
	}},
	{"branches", 40, func(s *stage, n int) []way {
		s.flow(numbered(n, "n#: "+agentNode+", ")+"m: {type: merge}", numbered(n, "{from: start, to: n#}, {from: n#, to: m}, ")+"{from: m, to: end}")
		return s.doors("flow/f", "order A1", "shipped")
	}},
	{"split", 200, func(s *stage, n int) []way {
		s.split(agentNode)
		return s.doors("flow/f", numbered(n, "w# ")+"Finished", "Finished")
	}},
	{"loop", 200, func(s *stage, n int) []way {
		s.script(answering("Finished."), "")
		s.flow("a: "+agentNode+", r: {type: router}",
			fmt.Sprintf(`{from: start, to: a}, {from: a, to: r}, {from: r, to: a, when: "true", max: %d}, {from: r, to: end, default: true}`, n))
		return s.doors("flow/f", "Hello", "Finished")
	}},
	{"trace", 200, func(s *stage, n int) []way {
		s.split(agentNode)
		id := s.Run(object{"target": "flow/f", "input": numbered(n, "w# ")}).ID
		return []way{s.api("api", "GET /runs/"+id+"/events", nil, `"type":"end"`), s.shell("cli", "beadle trace "+id, "done")}
	}},
	{"asks", 30, func(s *stage, n int) []way {
		s.split("{type: ask, message: Is it right?}")
		return []way{{name: "api", want: "done", do: func() string {
			id := s.Run(object{"target": "flow/f", "input": numbered(n, "w# ")}).ID
			for decided := 0; decided < n; {
				for _, request := range s.pending() {
					s.Decide(request, object{"decision": "approve"}).OK()
					decided++
				}
			}
			return s.end(id)
		}}}
	}},
	{"events", 30, func(s *stage, n int) []way {
		s.split("{type: wait, event: paid}")
		return []way{{name: "api", want: "done", do: func() string {
			id := s.Run(object{"target": "flow/f", "input": numbered(n, "w# ")}).ID
			for range n {
				s.Do("POST /api/v1/runs/"+id+"/events", object{"name": "paid"}).OK()
			}
			return s.end(id)
		}}}
	}},
	{"documents", 2, func(s *stage, n int) []way {
		s.flow("p: {type: process}", "{from: start, to: p}, {from: p, to: end}")
		var files []object
		for i := range n {
			files = append(files, object{"file_name": fmt.Sprint(i, ".csv"), "text": table(1000)})
			s.file(fmt.Sprint(i+1, ".csv"), table(1000))
		}
		return []way{
			s.api("api", "POST /runs", object{"target": "flow/f", "input": "Read", "files": files}, "A1000"),
			s.shell("cli", "beadle run flow/f Read"+numbered(n, " --file #.csv"), "A1000"),
			s.shell("hook", `curl -sSf "$BEADLE_URL/hooks/default/f?wait=true" -H "x-api-token: $BEADLE_KEY"`+numbered(n, " -F file=@#.csv"), "A1000"),
		}
	}},
}

// end waits for a run that has all it waits for.
func (s *stage) end(id string) (status string) {
	apptest.Eventually(s.b, "the run's end", func() bool {
		status = s.Await(id).Status
		return !strings.HasSuffix(status, "ing")
	})
	return status
}
