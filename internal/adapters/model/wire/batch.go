package wire

import (
	"context"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"beadle/internal/contracts/model"
)

const (
	batchesAtOnce = 4
	// shortText is a size in bytes that fits any model, so cutting further would cure nothing.
	shortText = 128
)

// overlong is how servers of embedders and rerankers refuse a text for its length.
var overlong = Causes{
	"too large to process": model.TooLong, "max context size": model.TooLong, "maximum input length": model.TooLong,
	"must have less than": model.TooLong, "maximum model length": model.TooLong, "max allowed tokens": model.TooLong,
}

// A Batch is one request, which gives a result for each text and the tokens that it billed, if it says.
type Batch[T any] func(ctx context.Context, texts []string) (results []T, tokens int64, err error)

// Each sends texts in batches of at most size, a few at once. The tokens are billed even with an error.
func (send Batch[T]) Each(ctx context.Context, texts []string, size int) ([]T, int64, error) {
	var total atomic.Int64
	results := make([]T, len(texts))
	// The group's own context would hand one batch's error to the others, which would then all amend it.
	group, failed := errgroup.WithContext(context.WithoutCancel(ctx))
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(failed, cancel)
	group.SetLimit(batchesAtOnce)
	for from := 0; from < len(texts); from += size {
		to := min(from+size, len(texts))
		group.Go(func() error { return send.fitting(ctx, texts[from:to], results[from:to], &total) })
	}
	if err := group.Wait(); err != nil {
		return nil, total.Load(), err
	}
	return results, total.Load(), nil
}

// fitting sends one batch. Lengths are only estimated, so if it is refused as too long, the text at fault is
// found by halving the batch, and is then halved itself.
func (send Batch[T]) fitting(ctx context.Context, texts []string, into []T, total *atomic.Int64) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	results, tokens, err := send(ctx, texts)
	fail, failed := errors.AsType[*model.Error](overlong.Refine(err))
	switch half := len(texts) / 2; {
	case failed && fail.Cause == model.TooLong && half > 0:
		if err := send.fitting(ctx, texts[:half], into, total); err != nil {
			return err
		}
		return send.fitting(ctx, texts[half:], into[half:], total)
	case failed && fail.Cause == model.TooLong && len(texts[0]) > shortText:
		return send.fitting(ctx, []string{model.Head(texts[0], len(texts[0])/2)}, into, total)
	case err != nil:
		return err
	case len(results) != len(texts):
		return Failure(model.Garbled, "the answer has %d results for %d texts", len(results), len(texts))
	}
	if tokens == 0 {
		for _, text := range texts {
			tokens += model.TokensIn(len(text))
		}
	}
	total.Add(tokens)
	copy(into, results)
	return nil
}
