package anthropic

import (
	"cmp"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

// TestReplay holds each recorded conversation again. Our requests, which carry our earlier replies,
// must say what the recorded ones did.
func TestReplay(t *testing.T) {
	modeltest.Replay(t, "anthropic", func(t *testing.T, exchanges []modeltest.Exchange) {
		var replies []model.Message
		for _, e := range exchanges {
			recorded := translate(t, e.Request)
			req := recorded.Request(replies)
			if recorded.Thinks {
				req.Effort = model.Low
			}
			s := modeltest.Server{Response: e.Response}
			p := dialect.Define(t, s.Client(), map[string]any{"base_url": nil, "model": e.Request.Get("model").Str})
			got := modeltest.Ask(t, p, req, recorded.Stream)
			replies = append(replies, got.Message)

			modeltest.Equal(t, "address", s.Request.URL.String(), e.URL)
			modeltest.Equal(t, "request", read(t, s.Request, s.Body), recorded)
			for _, path := range []string{"messages.#.content.#.type", "messages.#.content.#.{thinking,signature}"} {
				s.Holds(t, path, e.Request.Get(path).Raw)
			}
			got.Message.Native = nil // checked by way of the next request
			modeltest.Equal(t, "reply", got, oracle(modeltest.Frames(e.Response.Body)))
		}
	})
}

// oracle reads an answer by plain look-ups.
func oracle(frames []gjson.Result) model.Reply {
	m := model.Message{Role: model.Assistant}
	var counts gjson.Result
	for _, f := range frames {
		for _, b := range f.Get("[content,content_block,delta]|@flatten").Array() {
			m.Text += b.Get("text").Str
			m.Reasoning += b.Get("thinking").Str
			if b.Get("type").Str == "tool_use" {
				m.Calls = append(m.Calls, model.Call{ID: b.Get("id").Str, Name: b.Get("name").Str, Arguments: f.Get(`content.#(id=="` + b.Get("id").Str + `").input`).Raw})
			} else if b.Get("partial_json").Exists() {
				m.Calls[len(m.Calls)-1].Arguments += b.Get("partial_json").Str
			}
		}
		if f.Get("usage").Exists() {
			counts = f.Get("usage")
		}
	}
	for i := range m.Calls {
		m.Calls[i].Arguments = cmp.Or(m.Calls[i].Arguments, "{}")
	}
	u := model.Usage{
		Cached: counts.Get("cache_read_input_tokens").Int(), CacheWrite: counts.Get("cache_creation_input_tokens").Int(),
		Output: counts.Get("output_tokens").Int(),
	}
	u.Input = counts.Get("input_tokens").Int() + u.Cached + u.CacheWrite
	return model.Reply{Message: m, Usage: u}
}
