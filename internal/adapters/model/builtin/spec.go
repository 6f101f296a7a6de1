package builtin

import (
	"cmp"
	"context"
	"fmt"
	"regexp"

	"beadle/internal/adapters/model/builtin/bert"
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
	"beadle/internal/ground/definition"
)

const cannotWrite = "a builtin model only embeds or reranks; use one of another provider to write answers"

// Spec defines a model that runs in this process. Its Model is a chosen one's name, or a repository.
type Spec struct {
	model.Common
	model.Prefixes

	library *Library
}

// Check implements [definition.Spec].
func (s *Spec) Check(c *definition.Check) {
	c.AdminOnly()
	if ok, _ := regexp.MatchString(`^\w[\w.-]*/\w[\w.-]*$`, repositoryOf(s.Model).Name); !ok {
		c.At("model").Errorf("must be %s, %s, %s, or a Hugging Face repository such as intfloat/e5-small-v2", english, multilingual, reranker)
	}
}

// Objections implements [model.Provider].
func (*Spec) Objections(model.Request) []model.Objection {
	return []model.Objection{{Setting: model.Writing, Why: cannotWrite}}
}

// Generate implements [model.Provider].
func (*Spec) Generate(context.Context, model.Credentials, model.Request) (model.Reply, error) {
	return model.Reply{}, wire.Failure(model.Rejected, cannotWrite)
}

// Purpose implements [model.Local].
func (s *Spec) Purpose(ctx context.Context) (model.Purpose, error) {
	e, err := s.library.encoder(ctx, repositoryOf(s.Model))
	if err == nil && e.network.Scores() {
		return model.Reranking, nil
	}
	return model.Embedding, err
}

// Space implements [model.Embedder].
func (s *Spec) Space() string {
	repo := repositoryOf(s.Model)
	return fmt.Sprintf("builtin/%s@%.12s%s", repo.Name, cmp.Or(repo.Revision, "main"), s.Mark())
}

// embedder returns the loaded model, and its prefixes as the definition corrects them.
func (s *Spec) embedder(ctx context.Context) (e *encoder, p model.Prefixes, err error) {
	if e, err = s.library.encoder(ctx, repositoryOf(s.Model)); err != nil {
		return nil, p, err
	} else if e.network.Scores() {
		return nil, p, wire.Failure(model.Rejected, "%s reranks, and makes no vectors; use %s or %s to embed", s.Model, english, multilingual)
	}
	return e, model.Prefixes{Query: cmp.Or(s.Query, e.queryPrefix), Passage: cmp.Or(s.Passage, e.passagePrefix)}, nil
}

// Ruler implements [model.Embedder].
func (s *Spec) Ruler(ctx context.Context) (model.Ruler, error) {
	e, prefixes, err := s.embedder(ctx)
	if err != nil {
		return model.Ruler{}, err
	}
	count := func(text string) int { return len(e.tokens(text)) }
	return prefixes.Ruler(e.tokenizer.Room(e.limit), count)
}

// Embed implements [model.Embedder].
func (s *Spec) Embed(ctx context.Context, _ model.Credentials, texts []string, query bool) ([][]float32, int64, error) {
	e, prefixes, err := s.embedder(ctx)
	if err != nil {
		return nil, 0, err
	}
	vectors, q := make([][]float32, len(texts)), s.library.passages
	if query {
		q = s.library.queries
	}
	total, err := q.each(ctx, len(texts), func(i int, pause func() error) (_ int, err error) {
		tokens := e.tokenizer.Single(e.tokens(prefixes.For(query)+texts[i]), e.limit)
		vectors[i], err = e.network.Vector(bert.Input{Tokens: tokens, Second: len(tokens), Pause: pause}, e.pooling)
		if err == nil && !wire.Unit(vectors[i]) {
			err = wire.Failure(model.Rejected, "the weights of %s are damaged; remove its folder to have it downloaded", s.Model)
		}
		return len(tokens), err
	})
	if err != nil {
		return nil, 0, err
	}
	return vectors, total, nil
}

// Rerank implements [model.Reranker].
func (s *Spec) Rerank(ctx context.Context, _ model.Credentials, query string, texts []string) ([]float32, int64, error) {
	e, err := s.library.encoder(ctx, repositoryOf(s.Model))
	if err != nil {
		return nil, 0, err
	} else if !e.network.Scores() {
		return nil, 0, wire.Failure(model.Rejected, "%s embeds, and is no cross-encoder; use %s to rerank", s.Model, reranker)
	}
	scores, asked := make([]float32, len(texts)), e.tokens(s.Query+query)
	total, err := s.library.pairs.each(ctx, len(texts), func(i int, pause func() error) (_ int, err error) {
		tokens, second := e.tokenizer.Pair(asked, e.tokens(s.Passage+texts[i]), e.limit)
		scores[i], err = e.network.Score(bert.Input{Tokens: tokens, Second: second, Pause: pause})
		return len(tokens), err
	})
	if err != nil {
		return nil, 0, err
	}
	return scores, total, nil
}
