package openaichat

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

func TestTextAndReasoning(t *testing.T) {
	long := strings.Repeat("é", 1<<18)
	hi := `{"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}]}`
	tests := []struct{ name, body, text, reasoning string }{
		{"stream", texts("h", "", "i") + stop + done, "hi", ""},
		{"JSON to a stream request", "\n \n" + whole(`"content":"hi"`), "hi", ""},
		{"JSON without a finish reason", `{"choices":[{"message":{"content":"hi"}}]}`, "hi", ""},
		{"whole message in a frame", modeltest.Events(whole(`"content":"hi"`)), "hi", ""},
		{"message repeats the deltas", texts("hi") + modeltest.Events(whole(`"content":"hi"`)), "hi", ""},
		{"CRLF", strings.ReplaceAll(texts("hi")+stop+done, "\n", "\r\n"), "hi", ""},
		{"byte order mark", "\ufeff" + modeltest.Events(hi), "hi", ""},
		{"no space", "data:" + hi + "\n\ndata:[DONE]\n\n", "hi", ""},
		{"multi-line data", modeltest.Events(strings.Replace(hi, "[", "[\ndata: ", 1)), "hi", ""},
		{"comments and other fields", ": wait\n\nid: 1\nevent: message\n: more\n" + modeltest.Events(hi), "hi", ""},
		{"pings", "event: ping\ndata: 12:00\n\ndata:\n\n" + modeltest.Events(`{"choices":[]}`, hi), "hi", ""},
		{"no last blank line", "data: " + hi, "hi", ""},
		{"long line", texts(long) + stop, long, ""},
		{"empty errors", modeltest.Events(`{"error":null}`, `{"error":{}}`, `{"error":""}`, hi), "hi", ""},
		{
			"closing count in place of a finish reason",
			texts("hi") + modeltest.Events(`{"usage":{"prompt_tokens":1,"completion_tokens":1}}`) + done, "hi", "",
		},
		{"invalid UTF-8", whole(`"content":"a` + "\xff" + `"`), "a\ufffd", ""},
		{
			"parts", whole(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"a"}]},
				{"type":"thinking","thinking":"b"},{"type":"reasoning","summary":[{"text":"c"}]},
				{"type":"text","text":"h"},{"type":"image_url"},{"type":"text","text":"i"}]`), "hi", "abc",
		},
		{"reasoning", deltas(`"reasoning":"a"`, `"reasoning":"b","content":"hi"`) + stop, "hi", "ab"},
		{"reasoning_content", whole(`"reasoning_content":"a","content":"hi"`), "hi", "a"},
		{"details", whole(`"reasoning_details":[{"type":"reasoning.summary","summary":"a"}]`), "", "a"},
		{
			"every spelling at once", deltas(`"reasoning":"a","reasoning_content":"a"`,
				`"reasoning_details":[{"type":"reasoning.text","text":"a"}]`) + stop, "", "a",
		},
		{"think block", whole(`"content":"\n<think>a<b</think>\n\nhi"`), "hi", "a<b"},
		{"split tags", texts("<th", "ink", ">a<", "/thin", "k>", "\n", "hi") + stop, "hi", "a"},
		{"block never closed", texts("<think>a</thi") + stop, "", "a</thi"},
		{"later tag", texts("Use ", "<think>", "a</think>") + stop, "Use <think>a</think>", ""},
		{"nearly a tag", texts(" <thi", "ng>") + stop, " <thing>", ""},
		{"ends as a tag might begin", texts(" <thi") + stop, " <thi", ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := listen(t, answering(tt.body)).Message
			if got.Role != model.Assistant || got.Text != tt.text || got.Reasoning != tt.reasoning {
				t.Errorf("got %.200s, want text %.50q and reasoning %q", modeltest.JSON(got), tt.text, tt.reasoning)
			}
			unheard, err := answering(tt.body).Generate(t.Context(), model.Request{})
			if err != nil || unheard.Message.Text != tt.text {
				t.Errorf("with no listener got %.50q, %v", unheard.Message.Text, err)
			}
		})
	}
}

// piece makes a frame of one call fragment. A negative index and empty strings are left out.
func piece(index int, id, name, arguments string) string {
	function := map[string]any{"arguments": arguments}
	f := map[string]any{"function": function}
	if index >= 0 {
		f["index"] = index
	}
	if id != "" {
		f["id"] = id
	}
	if name != "" {
		function["name"] = name
	}
	return deltas(`"tool_calls":[` + modeltest.JSON(f) + `]`)
}

func TestCalls(t *testing.T) {
	const x, y = `{"x":1}`, `{"y":2}`
	// Each call is wanted as "id name arguments", where ? is an id that the client made up.
	tests := []struct {
		name, body string
		want       []string
	}{
		{
			"interleaved",
			piece(0, "a", "f", "") + piece(1, "b", "g", `{"y"`) + piece(0, "", "", x) + piece(1, "", "", ":2}"),
			[]string{"a f " + x, "b g " + y},
		},
		{"all at index 0", piece(0, "a", "f", x) + piece(0, "b", "f", x), []string{"a f " + x, "b f " + x}},
		{
			"interleaved at index 0",
			piece(0, "a", "f", "") + piece(0, "b", "g", "") + piece(0, "a", "", x) + piece(0, "b", "", y),
			[]string{"a f " + x, "b g " + y},
		},
		{"index 0 and no ids", piece(0, "", "f", x) + piece(0, "", "f", y), []string{"? f " + x, "? f " + y}},
		{
			"no indexes or ids, in pieces",
			piece(-1, "", "f", "") + piece(-1, "", "", x) + piece(-1, "", "f", "") + piece(-1, "", "", y),
			[]string{"? f " + x, "? f " + y},
		},
		{
			"no indexes",
			piece(-1, "a", "f", `{"x"`) + piece(-1, "", "", ":1}") + piece(-1, "b", "g", y),
			[]string{"a f " + x, "b g " + y},
		},
		{
			"id and name on every fragment",
			piece(0, "a", "f", `{"x":`) + piece(0, "a", "f", "{}") + piece(0, "a", "f", "}") +
				piece(0, "a", "f", ""),
			[]string{`a f {"x":{}}`},
		},
		{"a new id each time", piece(0, "a", "f", `{"x"`) + piece(0, "b", "", ":1}"), []string{"a f " + x}},
		{"one id, two indexes", piece(0, "a", "f", x) + piece(1, "a", "f", x), []string{"a f " + x, "? f " + x}},
		{"one id, one index", piece(0, "a", "f", x) + piece(0, "a", "f", y), []string{"a f " + x, "? f " + y}},
		{"sent again", piece(0, "a", "f", x) + piece(0, "a", "f", x), []string{"a f " + x}},
		{"name in pieces", piece(0, "a", "get_", "") + piece(0, "", "x", x), []string{"a get_x " + x}},
		{"placeholder arguments", piece(0, "a", "f", "{}") + piece(0, "", "", x), []string{"a f " + x}},
		{"no arguments", piece(0, "", "f", "") + piece(0, "", "g", " "), []string{"? f {}", "? g {}"}},
		{"bad arguments", piece(0, "a", "f", x) + piece(0, "", "", y), []string{"a f " + x + y}},
		{"empty fragment", piece(0, "", "", ""), nil},
		{
			"whole, with object and null arguments",
			modeltest.Events(whole(`"tool_calls":[{"id":7,"function":{"name":"f","arguments":{"x":1}}},` +
				`{"id":7,"function":{"name":"f","arguments":null}},{"id":"","function":{"name":"f"}}]`)),
			[]string{"7 f " + x, "? f {}", "? f {}"},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var got []string
			seen := map[string]bool{"": true}
			for _, c := range listen(t, answering(tt.body+stop+done)).Message.Calls {
				if seen[c.ID] || c.Cut {
					t.Errorf("call %+v is cut, or has no id of its own", c)
				}
				seen[c.ID] = true
				if len(c.ID) == wire.PortableIDLength {
					c.ID = "?"
				}
				got = append(got, fmt.Sprintf("%s %s %s", c.ID, c.Name, c.Arguments))
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestOutputLimitCutsTheLastCall(t *testing.T) {
	body := piece(0, "a", "f", "{}") + piece(1, "b", "f", "{}") + finish("length") + stop + done
	got := listen(t, answering(body))
	if c := got.Message.Calls; !got.Truncated || len(c) != 2 || c[0].Cut || !c[1].Cut {
		t.Errorf("got %s", modeltest.JSON(got))
	}
}

func TestUsage(t *testing.T) {
	const (
		counts  = `"prompt_tokens":10,"completion_tokens":5`
		thought = counts + `,"completion_tokens_details":{"reasoning_tokens":3}`
	)
	plain, cached := model.Usage{Input: 10, Output: 5}, model.Usage{Input: 10, Cached: 4, Output: 5}
	added := model.Usage{Input: 10, Output: 8, Reasoning: 3}
	tests := []struct {
		name, fields string
		want         model.Usage
	}{
		{"absent", `"usage":null`, model.Usage{}},
		{"floats", `"usage":{"prompt_tokens":10.0,"completion_tokens":5.0}`, plain},
		{"negative", `"usage":{"prompt_tokens":10,"completion_tokens":-1}`, model.Usage{Input: 10}},
		{"x_groq", `"x_groq":{"usage":{` + counts + `}}`, plain},
		{"in the choice", `"choices":[{"usage":{` + counts + `,"cached_tokens":4}}]`, cached},
		{"cached", `"usage":{` + counts + `,"prompt_tokens_details":{"cached_tokens":4}}`, cached},
		{"cache hits", `"usage":{` + counts + `,"prompt_cache_hit_tokens":4}`, cached},
		{
			"reasoning included", `"usage":{` + thought + `,"total_tokens":15}`,
			model.Usage{Input: 10, Output: 5, Reasoning: 3},
		},
		{"reasoning in the total", `"usage":{` + thought + `,"total_tokens":18}`, added},
		{"reasoning in the total alone", `"usage":{` + counts + `,"total_tokens":18}`, added},
		{
			"reasoning in neither", `"usage":{` + thought + `,"total_tokens":15},"choices":[{"delta":` +
				`{"provider_metadata":{"google":{"usageMetadata":{"candidatesTokenCount":5}}}}}]`, added,
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			body := texts("hi") + stop + modeltest.Events("{"+tt.fields+"}", `{"usage":{"prompt_tokens":0}}`) + done
			if got := listen(t, answering(body)).Usage; got != tt.want {
				t.Errorf("got %+v, want %+v", got, tt.want)
			}
		})
	}
}
