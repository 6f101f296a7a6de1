package tenfold

import (
	"fmt"
	"slices"

	"beadle/internal/apptest"
)

const support = "agent/support"

func answering(text string) apptest.Script { return apptest.Replies(apptest.Reply{Text: text}) }

var turns = []feature{
	{"message", 300, func(s *stage, n int) []way {
		s.script(answering("Finished."), "")
		return s.doors(support, prose(n), "Finished")
	}},
	{"answer", 100, func(s *stage, n int) []way {
		s.script(answering(prose(n)), "")
		return s.doors(support, "Hello", "Finished")
	}},
	{"calls", 20, func(s *stage, n int) []way { return s.doors(support, "order"+numbered(n, " A#"), "shipped") }},
	{"steps", 10, func(s *stage, n int) []way {
		s.script(func(r apptest.Request) apptest.Reply {
			if len(r.Said("tool")) == n {
				return apptest.Reply{Text: "Finished."}
			}
			return apptest.Reply{Calls: []apptest.Call{{Name: "order_status", Arguments: `{"order": "A1"}`}}}
		}, "max_steps: 1000")
		return s.doors(support, "Hello", "Finished")
	}},
	{"tools", 12, func(s *stage, n int) []way {
		s.Apply(numbered(n, "{kind: tool, name: t#, type: steps, description: Looks up #., inputs: {id: {type: string}}, output: fine}\n---\n") +
			"{kind: agent, name: handy, model: main, tools: [" + numbered(n, "t#, ") + "order_status]}")
		return s.doors("agent/handy", "order A1", "shipped")
	}},
	{"guardrail", 300, func(s *stage, n int) []way {
		s.Apply("{kind: guardrail, name: g, personal_data: {}, words: {list: [" + numbered(200, "project falcon #, ") + "]}}")
		s.script(apptest.Clerk, "guardrails: [g]")
		return s.doors(support, numbered(n/10, "Write to user#@example.com. ")+prose(n), "Finished")
	}},
	{"structured", 200, func(s *stage, n int) []way {
		s.script(answering(`{"items": [`+numbered(n, `{"id": #, "name": "teapot"}, `)+`{"id": 0, "name": "Finished"}]}`),
			"output_schema: {type: object, properties: {items: {type: array, items: {type: object, properties: {id: {type: integer}, name: {type: string}}}}}}")
		return s.doors(support, "List them", "Finished")
	}},
	{"attachment", 1000, func(s *stage, n int) []way {
		s.script(answering("Finished."), "")
		s.file("orders.csv", table(n))
		return []way{
			s.api("api", "POST /runs", object{"target": support, "input": "Read", "files": []object{{"file_name": "a.csv", "text": table(n)}}}, "Finished"),
			s.shell("cli", "beadle run support Read --file orders.csv", "Finished"),
		}
	}},
	{"history", 50, func(s *stage, n int) []way {
		s.script(apptest.Clerk, "history: 10000")
		turn, visitor := object{"target": support, "input": "order A1", "thread": "t"}, s.widget("support")("regular")
		widget := way{name: "widget", want: "shipped", do: func() string {
			return visitor.Do("POST /channels/default/site/messages", object{"text": "order A1"}).OK().Body
		}}
		for range n {
			s.Run(turn)
			widget.do()
		}
		exchange := []object{{"role": "assistant", "content": prose(2)}, {"role": "user", "content": "order A1"}}
		return []way{
			s.api("api", "POST /runs", turn, "shipped"), s.shell("cli", "beadle run support 'order A1' --thread t", "shipped"), widget,
			s.openAI("v1", object{"model": "support", "messages": slices.Repeat(exchange, n)}, "shipped"),
			s.api("read", "GET /runs?thread=t", nil, "shipped"),
		}
	}},
	{"memories", 20, func(s *stage, n int) []way {
		s.script(apptest.Clerk, "memory: {inject: all, tools: true}")
		s.many(n, func(i int) (string, any) {
			return "POST /api/v1/end-users/u/memories", object{"text": fmt.Sprint("Bought teapot ", i)}
		})
		return []way{
			s.api("api", "POST /runs", object{"target": support, "input": "order A1", "user": "u"}, "shipped"),
			s.shell("cli", "beadle profile show u", "teapot"),
		}
	}},
	{"secrets", 50, func(s *stage, n int) []way {
		s.many(n, func(i int) (string, any) {
			return fmt.Sprint("PUT /api/v1/secrets/S", i), object{"value": fmt.Sprint("a-value-to-mask-", i)}
		})
		return append(s.doors(support, "order A1", "shipped"), s.shell("list", "beadle secret list", "S1"), s.shell("audit", "beadle audit", "secret"))
	}},
}
