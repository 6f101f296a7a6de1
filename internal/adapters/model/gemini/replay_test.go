package gemini

import (
	"cmp"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

func TestRecordedTraffic(t *testing.T) {
	modeltest.Replay(t, "gemini", func(t *testing.T, exchanges []modeltest.Exchange) {
		history := []model.Message{{Role: model.User, Text: exchanges[0].Request.Get("contents.0.parts.0.text").Str}}
		for _, e := range exchanges {
			s := modeltest.Server{Response: e.Response}
			d, fields := definitionFor(t, e.URL)
			reply := modeltest.Ask(t, d.Define(t, s.Client(), fields), model.Request{Messages: history}, strings.Contains(e.URL, ":stream"))
			modeltest.Equal(t, "address", s.Request.URL.String(), e.URL)
			// The recording client sent back only the calls' signatures.
			for _, what := range []string{"contents.#.parts.#(functionCall)#.functionCall.[name,args]", "contents.#.parts.#.functionResponse.name"} {
				modeltest.Equal(t, what, gjson.GetBytes(s.Body, what).Value(), e.Request.Get(what).Value())
			}
			for _, signature := range e.Request.Get("contents.#.parts.#.thoughtSignature|@flatten").Array() {
				if strings.Count(string(s.Body), signature.Raw) != 1 {
					t.Errorf("%.20s was not sent back once", signature.Str)
				}
			}
			checkReply(t, reply, modeltest.Frames(e.Response.Body))

			history = append(history, reply.Message)
			for _, c := range reply.Message.Calls {
				history = append(history, model.Message{Role: model.Tool, CallID: c.ID, Text: "done"})
			}
		}
	})
}

// definitionFor returns the definition whose default address is the recorded one. It is never dialled.
func definitionFor(t *testing.T, address string) (modeltest.Dialect, object) {
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	name, _, _ := strings.Cut(path.Base(u.Path), ":")
	if segments := strings.Split(u.Path, "/"); segments[2] == "projects" {
		return vertex, object{"base_url": nil, "model": name, "project": segments[3], "location": segments[5]}
	}
	return gemini, object{"base_url": nil, "model": name}
}

func checkReply(t *testing.T, reply model.Reply, frames []gjson.Result) {
	t.Helper()
	want := model.Message{Role: model.Assistant, Native: reply.Message.Native}
	for _, frame := range frames {
		for _, p := range frame.Get("candidates.0.content.parts").Array() {
			if p.Get("thought").Bool() {
				want.Reasoning += p.Get("text").Str
			} else {
				want.Text += p.Get("text").Str
			}
			if c := p.Get("functionCall"); c.Exists() {
				id := cmp.Or(c.Get("id").Str, reply.Message.Calls[len(want.Calls)].ID, "any but an empty one")
				want.Calls = append(want.Calls, model.Call{ID: id, Name: c.Get("name").Str, Arguments: modeltest.Compact(c.Get("args").Raw)})
			}
			if signature := p.Get("thoughtSignature").Str; !strings.Contains(modeltest.JSON(want.Native), signature) {
				t.Errorf("%.20s was not kept", signature)
			}
		}
	}
	modeltest.Equal(t, "message", reply.Message, want)

	counts := frames[len(frames)-1].Get("usageMetadata")
	input := counts.Get("promptTokenCount").Int()
	modeltest.Equal(t, "usage", reply.Usage, model.Usage{
		Input: input, Cached: counts.Get("cachedContentTokenCount").Int(),
		Output: counts.Get("totalTokenCount").Int() - input, Reasoning: counts.Get("thoughtsTokenCount").Int(),
	})
}
