// Package bert runs encoders of the BERT family: BERT itself, MiniLM and XLM-RoBERTa.
package bert

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"beadle/internal/adapters/model/builtin/matrix"
)

// Config is a model's config.json.
type Config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Placing    string  `json:"position_embedding_type"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	Words      int     `json:"vocab_size"`
	Positions  int     `json:"max_position_embeddings"`
	Segments   int     `json:"type_vocab_size"`
	Padding    int     `json:"pad_token_id"`
	Epsilon    float32 `json:"layer_norm_eps"`
}

// Check reports why a model cannot be run, which is worth knowing before its weights are fetched.
func (c Config) Check() error {
	sizes := []int{c.Width, c.Inner, c.Layers, c.Heads, c.Words, c.Segments, c.MaxTokens(), c.firstPosition() + 1}
	switch {
	case c.Type != "bert" && c.Type != "xlm-roberta":
		return fmt.Errorf("its model_type is %q, and only bert and xlm-roberta can be run", c.Type)
	case c.Activation != "gelu" || cmp.Or(c.Placing, "absolute") != "absolute":
		return fmt.Errorf("it has the activation %q and positions %q, and only gelu and absolute can be run", c.Activation, c.Placing)
	case slices.Min(sizes) < 1 || slices.Max(sizes) > 1<<24 || c.Width%(c.Heads*matrix.Band) != 0 || c.Inner%matrix.Band != 0:
		return fmt.Errorf("its sizes must be given, and those of its heads and layers must be multiples of %d", matrix.Band)
	}
	return nil
}

// MaxTokens is the longest input that the model has positions for.
func (c Config) MaxTokens() int { return c.Positions - c.firstPosition() }

func (c Config) firstPosition() int {
	if c.Type == "bert" {
		return 0
	}
	return c.Padding + 1
}

// Model is an encoder with its weights. Any number of goroutines may use it.
type Model struct {
	Config
	words, positions, segments []float32
	norm                       norm
	layers                     []layer
	// Only a cross-encoder has these.
	pooler, classifier matrix.Factor
}

type layer struct {
	query, key, value, merge, expand, contract matrix.Factor
	afterAttention, afterFeeding               norm
}

type norm struct{ gain, bias []float32 }

// Load makes a model from the content of its safetensors file, which it goes on reading from.
func Load(c Config, weights []byte) (*Model, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	t, err := readTensors(weights)
	if err != nil {
		return nil, err
	}
	dense := func(name string, out, in int) matrix.Factor {
		return matrix.Factor{Data: t.get(name+".weight", out, in), Down: in, Across: 1, Bias: t.get(name+".bias", out)}
	}
	square := func(name string) matrix.Factor { return dense(name, c.Width, c.Width) }
	normOf := func(name string) norm {
		return norm{t.get(name+".LayerNorm.weight", c.Width), t.get(name+".LayerNorm.bias", c.Width)}
	}
	const words = "embeddings.word_embeddings.weight"
	var root string
	for _, prefix := range []string{"bert.", "roberta."} {
		if t.has(prefix + words) {
			root = prefix
		}
	}
	m := &Model{
		Config:    c,
		words:     t.get(root+words, c.Words, c.Width),
		positions: t.get(root+"embeddings.position_embeddings.weight", c.Positions, c.Width),
		segments:  t.get(root+"embeddings.token_type_embeddings.weight", c.Segments, c.Width),
		norm:      normOf(root + "embeddings"),
	}
	for i := 0; i < c.Layers && t.err == nil; i++ {
		at := root + "encoder.layer." + strconv.Itoa(i)
		m.layers = append(m.layers, layer{
			query: square(at + ".attention.self.query"), key: square(at + ".attention.self.key"),
			value: square(at + ".attention.self.value"), merge: square(at + ".attention.output.dense"),
			expand: dense(at+".intermediate.dense", c.Inner, c.Width), contract: dense(at+".output.dense", c.Width, c.Inner),
			afterAttention: normOf(at + ".attention.output"), afterFeeding: normOf(at + ".output"),
		})
	}
	switch {
	case t.has("classifier.weight"):
		m.pooler, m.classifier = square(root+"pooler.dense"), dense("classifier", 1, c.Width)
	case t.has("classifier.out_proj.weight"):
		m.pooler, m.classifier = square("classifier.dense"), dense("classifier.out_proj", 1, c.Width)
	}
	return m, t.err
}

// Scores reports whether the model is a cross-encoder.
func (m *Model) Scores() bool { return m.classifier.Data != nil }
