package responses

import (
	"encoding/json"
	"strings"
	"testing"

	sdk "github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

// TestReplay holds each recorded conversation again. Replies are checked against OpenAI's own
// client, and requests, which carry our earlier replies, against the ones that were recorded.
func TestReplay(t *testing.T) {
	modeltest.Replay(t, "openai-responses", func(t *testing.T, exchanges []modeltest.Exchange) {
		var replies []model.Message
		encrypted := []string{} // the recording client sent none back, so it is taken from the answers
		for _, e := range exchanges {
			recorded := translate(t, e.Request)
			req := recorded.Request(replies)
			req.Effort = model.Effort(e.Request.Get("reasoning.effort").Str)
			d, fields := openAI, map[string]any{"base_url": nil, "model": e.Request.Get("model").Str}
			if base, _, ok := strings.Cut(e.URL, "/openai/"); ok {
				d, fields["base_url"] = azure, base
			}
			s := modeltest.Server{Response: e.Response}
			got := modeltest.Ask(t, d.Define(t, s.Client(), fields), req, recorded.Stream)
			replies = append(replies, got.Message)

			modeltest.Equal(t, "address", s.Request.URL.String(), e.URL)
			ours := read(t, s.Request, s.Body)
			ours.Output, recorded.Output = outline(ours.Output), outline(recorded.Output)
			modeltest.Equal(t, "request", ours, recorded)
			s.Holds(t, "input.#.encrypted_content", modeltest.JSON(encrypted))

			frames := modeltest.Frames(e.Response.Body)
			for _, f := range frames {
				if f.Get("type").Str != "response.output_item.added" {
					for _, v := range f.Get("[item.encrypted_content,output.#.encrypted_content]|@flatten").Array() {
						encrypted = append(encrypted, v.Str)
					}
				}
			}
			got.Message.Native = nil
			modeltest.Equal(t, "reply", got, oracle(t, frames[len(frames)-1]))
		}
	})
}

// outline keeps what closing a schema does not change.
func outline(schema string) string {
	return gjson.Get(schema, "[properties.@keys,properties.@values.#.type,required.#]").Raw
}

func oracle(t *testing.T, last gjson.Result) model.Reply {
	if last.Get("response").Exists() {
		last = last.Get("response")
	}
	var r sdk.Response
	if err := json.Unmarshal([]byte(last.Raw), &r); err != nil {
		t.Fatal(err)
	}
	m := model.Message{Role: model.Assistant, Text: r.OutputText()}
	var thoughts []string
	for _, o := range r.Output {
		if c := o.AsFunctionCall(); o.Type == "function_call" {
			m.Calls = append(m.Calls, model.Call{ID: c.CallID, Name: c.Name, Arguments: c.Arguments})
		}
		for _, s := range o.Summary {
			thoughts = append(thoughts, s.Text)
		}
	}
	m.Reasoning = strings.Join(thoughts, "\n\n")
	u := r.Usage
	return model.Reply{Message: m, Usage: model.Usage{
		Input: u.InputTokens, Cached: u.InputTokensDetails.CachedTokens,
		Output: u.OutputTokens, Reasoning: u.OutputTokensDetails.ReasoningTokens,
	}}
}
