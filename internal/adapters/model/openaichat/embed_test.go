package openaichat

import (
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

func TestEmbeddings(t *testing.T) { modeltest.OpenAIEmbeddings(dialect, "/embeddings").Run(t) }

func TestRerank(t *testing.T) {
	rerank := func(answer string) ([]float32, int64, error) {
		client := modeltest.Answering(func(r *http.Request, body gjson.Result) modeltest.Response {
			modeltest.Equal(t, "request", []any{r.URL.Path, r.Header.Get("Authorization"), body.Value()},
				[]any{"/rerank", "Bearer " + modeltest.Key, map[string]any{"model": "m", "query": "q", "documents": []string{"a", "b"}}})
			return modeltest.Response{Body: answer}
		})
		return dialect.Define(t, client, nil).(model.Reranker).Rerank(t.Context(), modeltest.Fill, "q", []string{"a", "b"})
	}
	for server, c := range map[string]struct {
		answer string
		tokens int64
	}{
		"Cohere":    {`{"results":[{"index":1,"relevance_score":1},{"index":0,"relevance_score":0.5}],"meta":{"billed_units":{"search_units":1}}}`, 2},
		"Voyage":    {`{"data":[{"index":1,"relevance_score":1},{"index":0,"relevance_score":0.5}],"usage":{"total_tokens":9}}`, 9},
		"llama.cpp": {`{"results":[{"index":1,"relevance_score":30},{"index":0,"relevance_score":0}],"usage":{"prompt_tokens":7,"total_tokens":7}}`, 7},
	} {
		scores, tokens, err := rerank(c.answer)
		modeltest.Equal(t, server, []any{scores, tokens, err}, []any{[]float32{0.5, 1}, c.tokens, nil})
	}
	for _, results := range []string{
		`{"index":0,"relevance_score":1}`,
		`{"index":0,"relevance_score":1},{"index":0,"relevance_score":1}`,
		`{"index":0,"relevance_score":1},{"index":2,"relevance_score":1}`,
		`{"index":0,"relevance_score":1},{"index":1}`,
	} {
		_, _, err := rerank(`{"results":[` + results + `]}`)
		modeltest.WantFailure(t, err, model.Garbled, "")
	}
}
