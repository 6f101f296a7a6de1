package e2e

import (
	"errors"
	"net/http"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"beadle/internal/apptest"
)

func (w world) official(key string) *openai.Client {
	return new(openai.NewClient(option.WithBaseURL(w.URL+"/v1"), option.WithAPIKey(key)))
}

func chat(agent, input string) openai.ChatCompletionNewParams {
	return openai.ChatCompletionNewParams{
		Model: agent, Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(input)},
	}
}

// streamed gathers a streamed completion, and counts the chunks that had text.
func (w world) streamed(
	t *testing.T, params openai.ChatCompletionNewParams,
) (all openai.ChatCompletionAccumulator, pieces int, err error) {
	t.Helper()
	stream := w.official(apptest.AdminKey).Chat.Completions.NewStreaming(t.Context(), params)
	defer stream.Close()
	for stream.Next() {
		chunk := stream.Current()
		if !all.AddChunk(chunk) {
			t.Errorf("the client could not use the chunk %s", chunk.RawJSON())
		}
		if len(chunk.Choices) > 0 && chunk.Choices[0].Delta.Content != "" {
			pieces++
		}
	}
	return all, pieces, stream.Err()
}

func apiError(t *testing.T, err error, status int, phrases ...string) {
	t.Helper()
	refused, ok := errors.AsType[*openai.Error](err)
	if !ok || refused.StatusCode != status {
		t.Fatalf("got %v; want an API error with the status %d", err, status)
	}
	contains(t, refused.Message, phrases...)
}

func TestOpenAIPlain(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		answer, err := w.official(apptest.AdminKey).Chat.Completions.New(t.Context(), openai.ChatCompletionNewParams{
			Model: "support",
			Messages: []openai.ChatCompletionMessageParamUnion{
				openai.SystemMessage("Be brief."), openai.UserMessage("hello"), openai.AssistantMessage("Hello."),
				openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{openai.TextContentPart("order A1")}),
			},
		})
		must(t, err)
		equal(t, "the answer", answer.Choices[0].Message.Content, "A1 is shipped")
		equal(t, "finish_reason", answer.Choices[0].FinishReason, "stop")
		equal(t, "tokens", answer.Usage.TotalTokens, 2*(apptest.InputTokens+apptest.OutputTokens))
		equal(t, "instructions", ownInstructions(w.model.Last()), "You help customers.\n\nBe brief.")
		equal(t, "the history", w.model.Last().Said("user"), []string{"hello", "order A1"})
		answered(t, w.Get(answer.ID), "A1 is shipped")
	})
}

func TestOpenAIStreamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	params := chat("support", "order A1")
	params.StreamOptions.IncludeUsage = openai.Bool(true)
	all, pieces, err := w.streamed(t, params)
	must(t, err)
	equal(t, "the answer", all.Choices[0].Message.Content, "A1 is shipped")
	equal(t, "pieces", pieces, 3)
	equal(t, "calls that the client is asked to make", len(all.Choices[0].Message.ToolCalls), 0)
	equal(t, "finish_reason", all.Choices[0].FinishReason, "stop")
	equal(t, "tokens", all.Usage.PromptTokens, 2*apptest.InputTokens)
}

func TestOpenAIModels(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.Apply(pinned)
	models := w.official(apptest.AdminKey).Models
	page, err := models.List(t.Context())
	must(t, err)
	var names []string
	for _, listed := range page.Data {
		got, err := models.Get(t.Context(), listed.ID)
		must(t, err)
		names = append(names, got.ID)
	}
	equal(t, "models", names, []string{"pinned", "support"})
	_, err = models.Get(t.Context(), "main")
	apiError(t, err, http.StatusNotFound, "/v1/models")
}

func TestOpenAIErrors(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Status: http.StatusUnauthorized, Text: "bad key"}))
	withTools := chat("support", "hello")
	withTools.Tools = append(withTools.Tools,
		openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: "mine"}))
	for _, c := range []struct {
		key    string
		params openai.ChatCompletionNewParams
		status int
		want   string
	}{
		{"wrong", chat("support", "hello"), 401, "API key"},
		{newKey(w.Client, "read").Key, chat("support", "hello"), 403, "scope"},
		{apptest.AdminKey, chat("suppor", "hello"), 404, "support"},
		{apptest.AdminKey, withTools, 400, "own tools"},
		{apptest.AdminKey, openai.ChatCompletionNewParams{Model: "support"}, 400, "messages"},
		{apptest.AdminKey, chat("support", "hello"), 502, "bad key"},
	} {
		_, err := w.official(c.key).Chat.Completions.New(t.Context(), c.params)
		apiError(t, err, c.status, c.want)
	}
	equal(t, "runs, since the client must not send a failed one again", len(w.Runs()), 1)
}

func TestOpenAIRefusesDuplicateKeys(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	for _, field := range []string{"variables", "metadata"} {
		send := func(value string) apptest.Response {
			return w.Do("POST /v1/chat/completions",
				`{"model": "support", "messages": [{"role": "user", "content": "hello"}], "`+field+`": `+value+`}`)
		}
		for _, value := range []string{`{"a": 1, "\u0061": 2}`, `{"a": [{"b": 1, "b": 2}]}`} {
			resp := send(value)
			equal(t, "the status for "+value, resp.Status, http.StatusBadRequest)
			contains(t, resp.Body, field+" holds a duplicate key")
		}
		send(`{"a": {"a": "\ud83d"}}`).OK()
	}
	equal(t, "runs", len(w.Runs()), 2)
}

func TestOpenAIBrokenStreamIsNeverAShortAnswer(t *testing.T) {
	t.Parallel()
	broken := reply{Text: "It is not", Break: true}
	for name, c := range map[string]struct {
		retry reply
		whole bool
	}{
		"the retry says the same":    {reply{Text: "It is not shipped."}, true},
		"the retry says other words": {reply{Text: "Sadly, it is still here."}, false},
		"the retry says less":        {reply{Text: "It is"}, false},
		"every retry breaks":         {broken, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, apptest.SQLite(t), apptest.Replies(broken, c.retry))
			all, _, err := w.streamed(t, chat("support", "hello"))
			switch choice := all.Choices[0]; {
			case c.whole:
				must(t, err)
				equal(t, "the answer", choice.Message.Content, c.retry.Text)
			case err == nil || choice.FinishReason != "":
				t.Errorf("%q ended with the reason %q and the error %v", choice.Message.Content, choice.FinishReason, err)
			}
		})
	}
}
