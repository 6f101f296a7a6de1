package tenfold

import (
	"crypto/rand"
	"fmt"
	"strings"
)

const agentWithATool = `kind: tool
name: t#
type: steps
description: Looks up an order.
inputs: {order: {type: string}}
steps: [{name: get, type: http, url: "https://shop.example/orders/{{inputs.order}}"}]
---
kind: agent
name: a#
model: main
instructions: You help the customers of shop #.
tools: [t#, order_status]
---
`

var definitions = []feature{
	{"definitions", 100, func(s *stage, n int) []way {
		all := numbered(n, agentWithATool)
		s.file("all.yaml", all)
		s.file("alone.yaml", strings.ReplaceAll(all, ", order_status", "")+"{kind: model, name: main, provider: openai, model: m}")
		edit := func() string {
			return s.Do("POST /api/v1/apply", "{kind: prompt, name: p, model: main, text: "+rand.Text()+"}").OK().Body
		}
		return []way{
			s.shell("check", "beadle check alone.yaml", ""),
			once(s.api("apply", "POST /apply", all, "a1")), s.shell("apply-again", "beadle apply all.yaml", ""),
			{name: "edit", want: "prompt", do: edit},
			{name: "edit-and-turn", want: "shipped", do: func() string {
				edit()
				return s.Run(object{"target": support, "input": "order A1"}).Text()
			}},
			s.api("draft", "PUT /definitions/agent/a1/draft", object{"source": "{kind: agent, name: a1, model: main}"}, "diff"),
			s.api("test-draft", "POST /runs", object{"target": "agent/a1", "input": "Hi", "source": "{kind: agent, name: a1, model: main}"}, "You said"),
			s.api("list", "GET /definitions", nil, "a1"), s.shell("list-cli", "beadle list", "a1"),
			s.api("used-by", "GET /definitions/model/main", nil, "a1"),
			s.shell("export", `beadle export "$(mktemp -d -p .)"`, ""),
			{name: "v1", want: "a1", do: func() string { return s.Do("GET /v1/models", nil).OK().Body }},
			s.mcp("mcp", "tools/list", object{}, "a1"),
			s.mcp("mcp-call", "tools/call", object{"name": "support", "arguments": object{"input": "order A1"}}, "shipped"),
			{name: "restart", want: "shipped", do: func() string {
				s.Kill()
				s.Start()
				return s.Run(object{"target": support, "input": "order A1"}).Text()
			}},
		}
	}},
	{"versions", 100, func(s *stage, n int) []way {
		source := func(text any) string { return fmt.Sprintf("{kind: prompt, name: p, model: main, text: Say %v}", text) }
		for i := range n {
			s.Apply(source(i))
		}
		return []way{
			{name: "edit", want: "prompt", do: func() string { return s.Do("POST /api/v1/apply", source(rand.Text())).OK().Body }},
			s.api("list", "GET /definitions/prompt/p/versions", nil, "version"),
			s.api("pinned", "POST /runs", object{"target": "prompt/p@1", "input": "Hi"}, "Say 0"),
		}
	}},
	{"import", 100, func(s *stage, n int) []way {
		document := "openapi: 3.0.0\ninfo: {title: Shop, version: '1'}\nservers: [{url: 'https://shop.example'}]\npaths:\n" +
			numbered(n, "  /things#/{id}:\n    get: {operationId: get#, parameters: [{name: id, in: path, required: true, schema: {type: string}}]}\n")
		s.file("api.yaml", document)
		return []way{s.shell("cli", "beadle tool import api.yaml", "get1"), s.api("api", "POST /imports/openapi", object{"file_content": []byte(document)}, "get1")}
	}},
}
