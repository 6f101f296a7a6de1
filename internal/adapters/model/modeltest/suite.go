package modeltest

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
)

// Person is a schema within every provider's subset.
const Person = `{"type":"object","properties":{"name":{"type":"string"}},"required":["name"],"additionalProperties":false}`

// Samples that tests share.
var (
	Question = model.Message{Role: model.User, Text: "Where is my order?"}
	Tools    = []model.Function{
		{Name: "find", Description: "Finds a person.", Parameters: json.RawMessage(Person)},
		{Name: "now", Description: "Tells the time."},
	}
	Hello = Answer{Pieces: []string{"Hel", "lo,", " \"wörld\" 🙂\n\ndata: x"}, Usage: model.Usage{Input: 12, Output: 5}}

	calls = []model.Call{
		{ID: "call_1", Name: "find", Arguments: `{"name":"Zoë \"Z\" {"}`},
		{ID: "call_2", Name: "now", Arguments: `{}`},
	}
	results = []model.Message{
		{Role: model.Tool, CallID: "call_1", Text: "found"},
		{Role: model.Tool, CallID: "call_2", Text: "no clock", Failed: true},
	}
	thoughtful = Answer{
		Reasoning: "I should look.", Signature: "c2lnbmVkIGJ5IHRoZSBtb2RlbA==",
		Pieces: []string{"One ", "moment."}, Calls: calls, Usage: Hello.Usage,
	}
)

// Run holds a provider to the contract, with answers that are whole and streamed.
func Run(t *testing.T, d Dialect) {
	for name, test := range map[string]func(trial){
		"text": trial.text, "usage": trial.usage, "tools": trial.tools, "tool choice": trial.toolChoice,
		"output limit": trial.outputLimit, "images": trial.images, "structured output": trial.output,
		"reasoning": trial.reasoning, "foreign history": trial.foreignHistory, "refusal": trial.refusal,
		"faults": trial.faults, "wrong address": trial.wrongAddress, "secrets": trial.secrets,
		"cut short": trial.cutShort, "stall": trial.stall, "slow answer": trial.slow, "cancel": trial.cancel,
	} {
		t.Run(name+"/whole", func(t *testing.T) { test(trial{t, d, false}) })
		t.Run(name+"/streamed", func(t *testing.T) { test(trial{t, d, true}) })
	}
}

// A trial is one test of one dialect.
type trial struct {
	*testing.T
	Dialect
	stream bool
}

// exchange has req answered with a, and returns the reply and the request, read and raw.
func (t trial) exchange(req model.Request, a Answer, fields map[string]any) (model.Reply, Sent, string) {
	t.Helper()
	if req.Messages == nil {
		req.Messages = []model.Message{Question}
	}
	before := JSON(req.Messages)
	s := Server{Response: t.Write(a, t.stream)}
	reply := Ask(t, t.Define(t, s.Client(), fields), req, t.stream)
	if JSON(req.Messages) != before {
		t.Errorf("the caller's messages were changed to %s", JSON(req.Messages))
	}
	for i, c := range reply.Message.Calls {
		reply.Message.Calls[i].Arguments = Compact(c.Arguments)
	}
	return reply, t.Read(t, s.Request, s.Body), string(s.Body)
}

func (t trial) send(req model.Request) Sent {
	t.Helper()
	_, sent, _ := t.exchange(req, Hello, nil)
	return sent
}

func (t trial) text() {
	history := []model.Message{{Role: model.User, Text: "Hi"}, {Role: model.Assistant, Text: "Yes?"}, Question}
	req := model.Request{System: "Be brief.", Messages: history, Temperature: new(0.0), MaxTokens: 77}
	reply, sent, _ := t.exchange(req, Hello, nil)
	said := model.Message{Role: model.Assistant, Text: strings.Join(Hello.Pieces, "")}
	Equal(t, "reply", reply, model.Reply{Message: said, Usage: Hello.Usage})
	Equal(t, "request", sent, Sent{Stream: t.stream, System: req.System, Messages: history, Temperature: new(0.0), MaxTokens: 77})
}

func (t trial) usage() {
	a := Hello
	a.Usage = model.Usage{Input: 1000, Cached: 600, CacheWrite: 300, Output: 50, Reasoning: 20}
	if t.Lacks.CacheWrite {
		a.Usage.CacheWrite = 0
	}
	if t.Lacks.ReasoningCount {
		a.Usage.Reasoning = 0
	}
	reply, _, _ := t.exchange(model.Request{Continues: true}, a, nil)
	Equal(t, "usage", reply.Usage, a.Usage)
}

func (t trial) tools() {
	reply, sent, _ := t.exchange(model.Request{Tools: Tools}, Answer{Pieces: []string{"Wait."}, Calls: calls}, nil)
	Equal(t, "calls", reply.Message.Calls, calls)
	if len(sent.Tools) != 2 || sent.Tools[1].Name != "now" {
		t.Fatalf("tools = %s", JSON(sent.Tools))
	}
	Equal(t, "tool", sent.Tools[0], Tools[0])

	history := append([]model.Message{Question, reply.Message}, results...)
	sent = t.send(model.Request{Tools: Tools, Messages: history, Continues: true})
	history[1].Native, history[3].Failed = nil, !t.Lacks.FailedResults
	Equal(t, "history", sent.Messages, history)

	sent = t.send(model.Request{Messages: history})
	if len(sent.Tools) > 0 && sent.ToolChoice != model.None || !strings.Contains(JSON(sent.Messages), "no clock") {
		t.Errorf("with no tools offered, sent %s", JSON(sent))
	}

	twins := Answer{Calls: []model.Call{calls[0], {ID: calls[0].ID, Name: "now", Arguments: "{}"}}}
	reply, _, _ = t.exchange(model.Request{Tools: Tools}, twins, nil)
	if got := reply.Message.Calls; len(got) != 2 || got[0].ID == got[1].ID || got[1].ID == "" {
		t.Errorf("calls with one id became %v", got)
	}
}

func (t trial) toolChoice() {
	Equal(t, "required", t.send(model.Request{Tools: Tools, ToolChoice: model.Required}).ToolChoice, model.Required)
	if got := t.send(model.Request{Tools: Tools, ToolChoice: model.Auto}).ToolChoice; got != "" && got != model.Auto {
		t.Errorf("auto became %q", got)
	}
	if sent := t.send(model.Request{Tools: Tools, ToolChoice: model.None}); t.Lacks.ChoiceNone {
		Equal(t, "tools with none", len(sent.Tools), 0)
	} else {
		Equal(t, "none", sent.ToolChoice, model.None)
	}
	Equal(t, "without tools", t.send(model.Request{ToolChoice: model.Required, Serial: true}).ToolChoice, "")
}

func (t trial) outputLimit() {
	reply, _, _ := t.exchange(model.Request{}, Answer{Pieces: []string{"It is"}, Stop: AtLimit}, nil)
	Equal(t, "reply", reply, model.Reply{Message: model.Message{Role: model.Assistant, Text: "It is"}, Truncated: true})

	cut := model.Call{ID: "call_2", Name: "find", Arguments: `{"name":"Z`}
	if t.Lacks.PartialCalls || !t.stream {
		cut.Arguments = "{}"
	}
	reply, _, _ = t.exchange(model.Request{Tools: Tools}, Answer{Calls: []model.Call{calls[0], cut}, Stop: AtLimit}, nil)
	cut.Cut = true
	Equal(t, "calls", reply.Message.Calls, []model.Call{calls[0], cut})
}

func (t trial) images() {
	images := []model.Image{{Type: "image/png", Data: []byte("\x89PNG\xff\xfe")}, {Type: "image/jpeg", Data: []byte("\xff\xd8")}}
	for _, text := range []string{"What is this?", ""} {
		history := []model.Message{{Role: model.User, Text: text, Images: images}}
		got := t.send(model.Request{Messages: history}).Messages
		Equal(t, "messages", got, history)
		if !slices.EqualFunc(got[0].Images, images, func(a, b model.Image) bool { return bytes.Equal(a.Data, b.Data) }) {
			t.Errorf("images = %v", got[0].Images)
		}
	}
}

func (t trial) output() {
	req := model.Request{Output: json.RawMessage(Person)}
	reply, sent, _ := t.exchange(req, Answer{Pieces: []string{`{"name":`, `"Zoë"}`}}, nil)
	if reply.Message.Text != `{"name":"Zoë"}` || gjson.Get(sent.Output, "properties.name.type").Str != "string" {
		t.Errorf("got %q for the schema %s", reply.Message.Text, sent.Output)
	}
	_, sent, _ = t.exchange(req, Hello, map[string]any{"supports": map[string]bool{"output_schema": false}})
	Equal(t, "schema on a model without them", sent.Output, "")

	req.Tools = Tools
	Equal(t, "tools beside a schema", len(t.send(req).Tools), len(Tools))
	// Read knows which of these its provider would refuse.
	for _, awkward := range []string{
		`{"type":"array","items":{"type":"string"},"minItems":2,"uniqueItems":true}`, `true`, `{}`, `{"type":"object"}`,
		`{"type":"object","properties":{"n":{"type":"integer","minimum":1,"not":{"const":3}},"s":{"type":"string","format":"iri"}}}`,
		`{"type":"object","properties":{"next":{"$ref":"#"},"tags":{"type":"object","additionalProperties":{"type":"string"}}}}`,
		`{"oneOf":[` + Person + `,{"type":"null"}]}`,
	} {
		t.send(model.Request{Output: json.RawMessage(awkward)})
		t.send(model.Request{Output: json.RawMessage(awkward), Strict: true})
	}
}

func (t trial) reasoning() {
	req := model.Request{Tools: Tools, Effort: model.Low}
	reply, sent, _ := t.exchange(req, thoughtful, nil)
	if m := reply.Message; !sent.Thinks || m.Reasoning != thoughtful.Reasoning || m.Text != "One moment." || m.Native == nil {
		t.Fatalf("got %s for %s", JSON(m), JSON(sent))
	}
	var stored model.Message
	if err := json.Unmarshal([]byte(JSON(reply.Message)), &stored); err != nil {
		t.Fatal(err)
	}
	req.Messages = append([]model.Message{Question, stored}, results...)
	if _, sent, body := t.exchange(req, Hello, nil); !sent.Thinks || strings.Count(body, `"`+thoughtful.Signature+`"`) != 1 {
		t.Errorf("the signature did not go back once, with reasoning still on: %s", body)
	}
	for _, other := range []map[string]any{{"model": t.Model + "-other"}, {"base_url": "http://other.test"}} {
		_, _, body := t.exchange(req, Hello, other)
		if strings.Contains(body, thoughtful.Signature) || strings.Contains(body, thoughtful.Reasoning) {
			t.Errorf("reasoning went to %v: %s", other, body)
		}
	}
}

func (t trial) foreignHistory() {
	long := strings.Repeat("id/", 40)
	theirs := &model.Native{Origin: "elsewhere/m", Data: json.RawMessage(`{"signature":"private"}`)}
	history := []model.Message{
		{Role: model.Assistant, Text: "Welcome."},
		{Role: model.User, Text: "one"}, {Role: model.User, Text: " "},
		{Role: model.Assistant, Reasoning: "private", Native: theirs},
		{Role: model.User, Text: "two"},
		{Role: model.Assistant, Text: "\n", Calls: []model.Call{
			{ID: "functions.find:0", Name: "find", Arguments: `{"name":`, Cut: true}, {ID: long, Name: "a.b", Arguments: "[]"},
		}},
		{Role: model.Tool, CallID: "functions.find:0", Text: "three", Failed: true}, {Role: model.Tool, CallID: long},
		{Role: model.User, Text: "four"},
		{Role: model.Assistant, Reasoning: "private", Native: theirs, Calls: []model.Call{{ID: "functions.find:0", Name: "find", Arguments: "{}"}}},
		{Role: model.Tool, CallID: "functions.find:0", Text: "five"},
	}
	_, sent, body := t.exchange(model.Request{Messages: history, Tools: Tools, Effort: model.Low, Continues: true}, Hello, nil)
	var open []string
	var said string
	for _, m := range sent.Messages {
		said += m.Text
		if i := slices.Index(open, m.CallID); i >= 0 {
			open = slices.Delete(open, i, i+1)
		} else if m.Role == model.Tool || len(open) > 0 {
			t.Errorf("%s comes when the open calls are %v", JSON(m), open)
		}
		for _, c := range m.Calls {
			open = append(open, c.ID)
			Equal(t, "arguments", Compact(c.Arguments), "{}")
		}
	}
	for _, words := range []string{"Welcome.", "one", "two", "three", "four", "five"} {
		var found bool
		if _, said, found = strings.Cut(said, words); !found {
			t.Fatalf("%q is missing or out of order in %s", words, body)
		}
	}
	if strings.Contains(body, "private") {
		t.Errorf("another model's reasoning is in %s", body)
	}
}
