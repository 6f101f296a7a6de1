package modeltest

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
)

// Embeddings describes a provider's embedding API to the suite.
type Embeddings struct {
	Dialect
	// Name is the model's, Path is where it is asked, and Most is the texts that it takes in a request.
	Name, Path string
	Most       int
	// These are paths in a request. Role is empty if the API has none, and otherwise holds Query or Passage.
	Texts, Dimensions, Role string
	Query, Passage          string
	// Answer returns a response's body. Unless the API is Uncounted, that bills one token for each vector.
	Answer    func(vectors [][]float32) any
	Uncounted bool
}

// Answering returns a client that passes each request's body to answer, one at a time.
func Answering(answer func(r *http.Request, body gjson.Result) Response) *http.Client {
	var mu sync.Mutex
	return Transport(func(r *http.Request) (*http.Response, error) {
		mu.Lock()
		defer mu.Unlock()
		body, err := io.ReadAll(r.Body)
		response := answer(r, gjson.ParseBytes(body))
		return response.with(strings.NewReader(response.Body)), err
	}).Client()
}

func (e Embeddings) define(t *testing.T, client *http.Client, fields map[string]any) model.Embedder {
	e.Model = e.Name
	return e.Define(t, client, fields).(model.Embedder)
}

// server gives a text of n bytes the vector (n, 1), refuses one longer than limit, and shows each request to saw.
func (e Embeddings) server(t *testing.T, limit int, saw func(body gjson.Result)) *http.Client {
	return Answering(func(r *http.Request, body gjson.Result) Response {
		texts := body.Get(e.Texts).Array()
		if r.URL.Path != e.Path || len(texts) > e.Most || !strings.Contains(JSON(r.Header), Key) {
			t.Errorf("%d texts went to %s with %v", len(texts), r.URL.Path, r.Header)
		}
		saw(body)
		var vectors [][]float32
		for _, text := range texts {
			if strings.TrimSpace(text.Str) == "" || strings.ContainsRune(text.Str, utf8.RuneError) {
				t.Errorf("it sent the text %q", text.Str)
			} else if len(text.Str) > limit {
				return e.Faults[model.TooLong]
			}
			vectors = append(vectors, []float32{float32(len(text.Str)), 1})
		}
		return Response{Body: JSON(e.Answer(vectors))}
	})
}

// lengths embeds texts, and returns how long each was when it reached the server.
func lengths(t *testing.T, embedder model.Embedder, query bool, texts ...string) (sizes []int, tokens int64) {
	t.Helper()
	vectors, tokens, err := embedder.Embed(t.Context(), Fill, texts, query)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range vectors {
		if math.Abs(math.Hypot(float64(v[0]), float64(v[1]))-1) > 1e-6 {
			t.Errorf("%v is not a unit vector", v)
		}
		sizes = append(sizes, int(math.Round(float64(v[0]/v[1]))))
	}
	return sizes, tokens
}

// Run runs the suite that every provider with embeddings passes.
func (e Embeddings) Run(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"batches": e.batches, "settings": e.settings, "long texts": e.longTexts, "failures": e.embedFailures, "silence": e.silence,
	} {
		t.Run(e.Name+"/"+name, test)
	}
}

func (e Embeddings) batches(t *testing.T) {
	embedder := e.define(t, e.server(t, math.MaxInt, func(body gjson.Result) {
		if body.Get(e.Dimensions).Exists() {
			t.Error("it asked for dimensions")
		}
	}), nil)
	texts, want := []string{" "}, []int{1}
	for n := range 250 {
		texts, want = append(texts, strings.Repeat("x", n+1)), append(want, n+1)
	}
	got, tokens := lengths(t, embedder, false, texts...)
	Equal(t, "the order", got, want)
	if billed := int64(len(texts)); e.Uncounted && tokens <= billed || !e.Uncounted && tokens != billed {
		t.Errorf("it counted %d tokens", tokens)
	}
	got, _ = lengths(t, embedder, false)
	Equal(t, "the vectors of no texts", len(got), 0)
}

func (e Embeddings) settings(t *testing.T) {
	var last gjson.Result
	client := e.server(t, math.MaxInt, func(body gjson.Result) { last = body })
	embedder := e.define(t, client, map[string]any{"dimensions": 2, "query_prefix": "q: ", "passage_prefix": "p: "})
	for query, want := range map[bool][]string{true: {"q: text", e.Query, "2"}, false: {"p: text", e.Passage, "2"}} {
		lengths(t, embedder, query, "text")
		Equal(t, "the text, role and dimensions", []string{last.Get(e.Texts).Array()[0].Str, last.Get(e.Role).Str, last.Get(e.Dimensions).Raw}, want)
	}
	_, _, err := e.define(t, client, map[string]any{"dimensions": 3}).Embed(t.Context(), Fill, []string{"text"}, false)
	WantFailure(t, err, model.Rejected, "dimensions is 3")

	usual := e.define(t, nil, nil).Space()
	for field, value := range map[string]any{"dimensions": 2, "passage_prefix": "p: ", "model": e.Name + "-next", "timeout": "5s"} {
		Equal(t, "whether "+field+" keeps the space", e.define(t, nil, map[string]any{field: value}).Space() == usual, field == "timeout")
	}
}

func (e Embeddings) longTexts(t *testing.T) {
	embedder := e.define(t, e.server(t, math.MaxInt, func(gjson.Result) {}), map[string]any{"context_window": 300})
	ruler, err := embedder.Ruler(t.Context())
	if err != nil || ruler.Max > 300 || ruler.Max < 250 {
		t.Fatalf("%d tokens fit: %v", ruler.Max, err)
	}
	long := strings.Repeat("é", 5000)
	got, _ := lengths(t, embedder, false, long)
	Equal(t, "the tokens that were sent", ruler.Count(long[:got[0]]), ruler.Max)

	strict := e.define(t, e.server(t, 200, func(gjson.Result) {}), nil)
	got, _ = lengths(t, strict, false, long[:180], long[:600], "short")
	Equal(t, "what a stricter server was sent", got, []int{180, 150, 5})
}

func (e Embeddings) embedFailures(t *testing.T) {
	fails := func(response Response, cause model.Cause) {
		t.Helper()
		client := Answering(func(*http.Request, gjson.Result) Response { return response })
		_, _, err := e.define(t, client, nil).Embed(t.Context(), Fill, []string{"text"}, false)
		if fail := WantFailure(t, err, cause, ""); strings.Contains(fail.Detail, Key) {
			t.Errorf("the key is in %q", fail.Detail)
		}
	}
	for cause, response := range e.Faults {
		fails(response, cause)
	}
	good := JSON(e.Answer([][]float32{{7, 9}}))
	fails(Response{Body: good[:len(good)-1]}, model.Broken)
	for _, body := range []string{"<html>" + Key, "{}", strconv.Quote(Key)} {
		fails(Response{Body: body}, model.Garbled)
	}
	for _, vector := range []string{"[]", "[0,0]", "[7,null]", "[7,1e99]", `"AAAA"`, "null"} {
		fails(Response{Body: strings.Replace(good, "[7,9]", vector, 1)}, model.Garbled)
	}
	if e.Most > 1 {
		fails(Response{Body: JSON(e.Answer(slices.Repeat([][]float32{{7, 9}}, 2)))}, model.Garbled)
	}
}

func (e Embeddings) silence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		embedder := e.define(t, Transport(func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		}).Client(), map[string]any{"timeout": "5s"})
		texts := slices.Repeat([]string{"text"}, 500)
		_, _, err := embedder.Embed(t.Context(), Fill, texts, false)
		WantFailure(t, err, model.Stalled, "5s")

		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		if _, _, err := embedder.Embed(ctx, Fill, texts, false); !errors.Is(err, context.Canceled) {
			t.Errorf("after a cancellation, it gave %v", err)
		}
	})
}

// OpenAIEmbeddings describes OpenAI's API at path. Its answers are out of order, as their indexes allow.
func OpenAIEmbeddings(d Dialect, path string) Embeddings {
	return Embeddings{
		Dialect: d, Name: "text-embedding-3-small", Path: path, Most: 32, Texts: "input", Dimensions: "dimensions",
		Answer: func(vectors [][]float32) any {
			var data []any
			for i, vector := range slices.Backward(vectors) {
				data = append(data, map[string]any{"index": i, "embedding": vector})
			}
			return map[string]any{"data": data, "usage": map[string]int{"prompt_tokens": len(vectors)}}
		},
	}
}
