package bedrock

import (
	"net/url"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

func TestRecordedTraffic(t *testing.T) {
	modeltest.Replay(t, "bedrock-converse", func(t *testing.T, exchanges []modeltest.Exchange) {
		history := []model.Message{modeltest.Question}
		for _, e := range exchanges {
			s, stream := modeltest.Server{Response: e.Response}, strings.HasSuffix(e.URL, "-stream")
			p := dialect.Define(t, s.Client(), definitionFor(t, e.URL))
			req := model.Request{Messages: history, Tools: modeltest.Tools}
			if e.Request.Get("additionalModelRequestFields.thinking").Exists() {
				req.Effort = model.Low
			}
			if e.Response.Status != 200 {
				_, err := p.Generate(t.Context(), modeltest.Fill, req)
				modeltest.WantFailure(t, err, model.NotFound, "no such model: "+gjson.Get(e.Response.Body, "message").Str)
				continue
			}
			reply := modeltest.Ask(t, p, req, stream)
			modeltest.Equal(t, "address", s.Request.URL.String(), e.URL)
			if len(history) > 1 {
				for _, what := range []string{
					"messages.#.content.#.reasoningContent|@flatten", "additionalModelRequestFields.thinking.type",
					`messages.#.content.#.toolUse|@flatten|#(name!="nova_code_interpreter")#.[toolUseId,name,input]`,
				} {
					modeltest.Equal(t, what, gjson.GetBytes(s.Body, what).Value(), e.Request.Get(what).Value())
				}
			}
			checkReply(t, reply, e.Response.Body, stream)

			history = append(history, reply.Message)
			for _, c := range reply.Message.Calls {
				history = append(history, model.Message{Role: model.Tool, CallID: c.ID, Text: "done"})
			}
			if reply.Message.Calls == nil {
				history = append(history, modeltest.Question)
			}
		}
	})
}

// definitionFor returns the definition whose default address is the recorded one. It is never dialled.
func definitionFor(t *testing.T, address string) object {
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return object{"base_url": nil, "region": strings.Split(u.Host, ".")[1], "model": strings.Split(u.Path, "/")[2]}
}

// recorded returns the blocks of a whole answer or the pieces of a stream, and all its JSON as a list.
func recorded(t *testing.T, body string, stream bool) (pieces []gjson.Result, all gjson.Result) {
	if !stream {
		return gjson.Get(body, "output.message.content").Array(), gjson.Parse("[" + body + "]")
	}
	var payloads []string
	for in := strings.NewReader(body); in.Len() > 0; {
		m, err := eventstream.NewDecoder().Decode(in, nil)
		if err != nil {
			t.Fatal(err)
		}
		payloads, pieces = append(payloads, string(m.Payload)), append(pieces, gjson.GetBytes(m.Payload, "[start,delta].0"))
	}
	return pieces, gjson.Parse("[" + strings.Join(payloads, ",") + "]")
}

func checkReply(t *testing.T, reply model.Reply, body string, stream bool) {
	t.Helper()
	pieces, all := recorded(t, body, stream)
	want := model.Message{
		Role: model.Assistant, Text: modeltest.Joined(pieces, "text"), Native: reply.Message.Native,
		Reasoning: modeltest.Joined(pieces, "reasoningContent.text") + modeltest.Joined(pieces, "reasoningContent.reasoningText.text"),
	}
	var ours bool
	for _, piece := range pieces {
		use := piece.Get("toolUse")
		if use.Get("name").Exists() {
			if ours = use.Get("type").Str != "server_tool_use"; ours {
				want.Calls = append(want.Calls, model.Call{ID: use.Get("toolUseId").Str, Name: use.Get("name").Str, Arguments: modeltest.Compact(use.Get("input").Raw)})
			}
		} else if ours {
			want.Calls[len(want.Calls)-1].Arguments += use.Get("input").Str
		}
		for _, signed := range piece.Get("reasoningContent.[signature,reasoningText.signature,redactedContent]").Array() {
			if signed.Str != "" && !strings.Contains(modeltest.JSON(want.Native), signed.Raw) {
				t.Errorf("%.20s was not kept", signed.Str)
			}
		}
	}
	counts := all.Get("#.usage|0")
	output := counts.Get("outputTokens").Int()
	modeltest.Equal(t, "reply", reply, model.Reply{Message: want, Truncated: all.Get("#.stopReason|0").Str == "max_tokens", Usage: model.Usage{
		Input: counts.Get("totalTokens").Int() - output, Output: output,
		Cached: counts.Get("cacheReadInputTokens").Int(), CacheWrite: counts.Get("cacheWriteInputTokens").Int(),
	}})
}
