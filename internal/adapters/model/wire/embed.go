package wire

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
)

// frameTokens is room for the tokens that a model puts around a text.
const frameTokens = 4

// Vectors holds the settings of a hosted model that embeds.
type Vectors struct {
	Dimensions int `json:"dimensions,omitempty" min:"1" max:"16384" doc:"Asks an embedding model that can shorten its vectors for this many numbers."`
	model.Prefixes
}

// An Embedding is what every hosted embedder does around its requests.
type Embedding struct {
	Vectors
	Settings *model.Common
	// Origin names the model, with its server if the name alone does not settle which it is.
	Origin string
	// Window is the tokens that it reads, unless its definition says. Size is the texts in a request.
	Window, Size int
}

// Space implements [model.Embedder].
func (e Embedding) Space() string { return fmt.Sprintf("%s/%d%s", e.Origin, e.Dimensions, e.Mark()) }

func (e Embedding) room() int { return cmp.Or(int(e.Settings.Window), e.Window) - frameTokens }

// Ruler implements [model.Embedder].
func (e Embedding) Ruler() (model.Ruler, error) { return e.Prefixes.Ruler(e.room(), Estimate) }

// Embed implements [model.Embedder] with send, which gives an array of numbers for each text.
func (e Embedding) Embed(ctx context.Context, texts []string, query bool, send Batch[gjson.Result]) ([][]float32, int64, error) {
	inputs := make([]string, len(texts))
	for i, text := range texts {
		if inputs[i] = Cut(e.For(query)+text, e.room()); strings.TrimSpace(inputs[i]) == "" {
			inputs[i] = "." // providers refuse a blank text, and with it the whole batch
		}
	}
	vectors, tokens, err := Batch[[]float32](func(ctx context.Context, texts []string) ([][]float32, int64, error) {
		arrays, tokens, err := send(ctx, texts)
		vectors := make([][]float32, len(arrays))
		for i := 0; i < len(arrays) && err == nil; i++ {
			vectors[i], err = vectorIn(arrays[i])
		}
		return vectors, tokens, err
	}).Each(ctx, inputs, e.Size)
	for _, vector := range vectors {
		switch {
		case e.Dimensions != 0 && len(vector) != e.Dimensions:
			return nil, tokens, Failure(model.Rejected, "its vectors have %d numbers, though dimensions is %d; remove that field", len(vector), e.Dimensions)
		case len(vector) != len(vectors[0]):
			return nil, tokens, Failure(model.Garbled, "its vectors differ in length")
		}
	}
	return vectors, tokens, err
}

func vectorIn(array gjson.Result) (vector []float32, err error) {
	numeric := array.IsArray()
	for _, x := range array.ForEach {
		vector, numeric = append(vector, float32(x.Num)), numeric && x.Type == gjson.Number
	}
	if !numeric || !Unit(vector) {
		return nil, Failure(model.Garbled, "the answer has something else in place of a vector")
	}
	return vector, nil
}

// Field returns what each entry has at path.
func Field(entries []gjson.Result, path string) []gjson.Result {
	fields := make([]gjson.Result, len(entries))
	for i, entry := range entries {
		fields[i] = entry.Get(path)
	}
	return fields
}
