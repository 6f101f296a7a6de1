package bert

import (
	"math"
	"sync"

	"beadle/internal/adapters/model/builtin/matrix"
)

// blockWork is about how many multiplications are done between pauses: a few tenths of a millisecond.
const blockWork = 16 << 20

// Input is one text, or pair of texts, to encode.
type Input struct {
	// Tokens must not be empty, nor more than [Config.MaxTokens].
	Tokens []int32
	// Second is the index at which the second segment begins, or else the number of tokens.
	Second int
	// Pause is called between small blocks of work. An error from it ends the work.
	Pause func() error
}

// Pooling says how the tokens' vectors become one.
type Pooling int

// The poolings.
const (
	Mean Pooling = iota
	First
)

// Vector encodes the input, and returns its pooled vector.
func (m *Model) Vector(in Input, pooling Pooling) ([]float32, error) {
	p := passes.Get().(*pass)
	defer passes.Put(p)
	p.Model, p.Input, p.err = m, in, nil
	p.embed()
	for i := 0; i < len(m.layers) && p.err == nil; i++ {
		p.attend(&m.layers[i])
		p.feed(&m.layers[i])
	}
	if p.err != nil {
		return nil, p.err
	}
	vector, pooled := make([]float32, m.Width), len(in.Tokens)
	if pooling == First {
		pooled = 1
	}
	for i := range vector {
		for _, x := range p.state.Row(i)[:pooled] {
			vector[i] += x
		}
		vector[i] /= float32(pooled)
	}
	return vector, nil
}

// Score returns a cross-encoder's verdict on a pair of texts, from 0 to 1.
func (m *Model) Score(in Input) (float32, error) {
	first, err := m.Vector(in, First)
	if err != nil {
		return 0, err
	}
	logit := float64(m.classifier.Bias[0])
	for i, sum := range m.pooler.Bias {
		for k, weight := range m.pooler.Data[i*m.Width:][:m.Width] {
			sum += weight * first[k]
		}
		logit += math.Tanh(float64(sum)) * float64(m.classifier.Data[i])
	}
	return float32(1 / (1 + math.Exp(-logit))), nil
}

// A pass takes one input through the layers. Once it has an error, it skips the rest of its work.
type pass struct {
	*Model
	Input
	err error

	state, queries, keys, values, weights, inner matrix.Matrix
}

var passes = sync.Pool{New: func() any { return new(pass) }}

func (p *pass) embed() {
	n := len(p.Tokens)
	for _, m := range []*matrix.Matrix{&p.state, &p.queries, &p.keys, &p.values} {
		m.Resize(p.Width, n)
	}
	p.inner.Resize(p.Inner, n)
	p.weights.Resize(p.state.Cols, n)
	clear(p.state.Data[:p.Width*p.state.Stride]) // spare columns are computed too, though never read
	for col, token := range p.Tokens {
		position, segment := p.positions[(p.firstPosition()+col)*p.Width:], p.segments
		if col >= p.Second && p.Segments > 1 {
			segment = segment[p.Width:]
		}
		for i, x := range p.words[int(token)*p.Width:][:p.Width] {
			p.state.Data[i*p.state.Stride+col] = x + segment[i] + position[i]
		}
	}
	p.normalize(p.norm)
}

func (p *pass) attend(l *layer) {
	p.dense(p.queries, l.query, p.state, false)
	p.dense(p.keys, l.key, p.state, false)
	p.dense(p.values, l.value, p.state, false)
	size := p.Width / p.Heads
	weights := p.weights.Slice(0, len(p.Tokens)) // no attention goes to spare columns
	for at := 0; at < p.Width && p.proceed(); at += size {
		queries, keys, values := p.queries.Slice(at, size), p.keys.Slice(at, size), p.values.Slice(at, size)
		matrix.Product(p.weights, matrix.Factor{Data: keys.Data, Down: 1, Across: keys.Stride}, queries, false)
		matrix.Softmax(weights, float32(1/math.Sqrt(float64(size))))
		// The head's result takes the place of its queries.
		matrix.Product(queries, matrix.Factor{Data: values.Data, Down: values.Stride, Across: 1}, weights, false)
	}
	p.dense(p.state, l.merge, p.queries, true)
	p.normalize(l.afterAttention)
}

func (p *pass) feed(l *layer) {
	p.dense(p.inner, l.expand, p.state, false)
	matrix.GELU(p.inner)
	p.dense(p.state, l.contract, p.inner, true)
	p.normalize(l.afterFeeding)
}

// dense is [matrix.Product] in blocks.
func (p *pass) dense(out matrix.Matrix, w matrix.Factor, in matrix.Matrix, keep bool) {
	rows := (blockWork/(in.Rows*in.Cols*matrix.Band) + 1) * matrix.Band
	for at := 0; at < out.Rows && p.proceed(); at += rows {
		block := matrix.Factor{Data: w.Data[at*w.Down:], Down: w.Down, Across: w.Across, Bias: w.Bias[at:]}
		matrix.Product(out.Slice(at, min(rows, out.Rows-at)), block, in, keep)
	}
}

func (p *pass) normalize(n norm) { matrix.Normalize(p.state, n.gain, n.bias, p.Epsilon) }

func (p *pass) proceed() bool {
	if p.err == nil {
		p.err = p.Pause()
	}
	return p.err == nil
}
