package wire

import (
	"context"
	"errors"
	"sync/atomic"

	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"beadle/internal/contracts/model"
)

// Tokens keeps a model's access token until it expires or its secret changes.
type Tokens[T interface{ Valid() bool }] struct {
	last     atomic.Pointer[granted[T]]
	fetching singleflight.Group
}

type granted[T any] struct {
	secret string
	token  T
}

// Get returns the token for secret. Calls that need a new one share one fetch, which therefore
// outlives a call that is cancelled, and must limit its own time.
func (s *Tokens[T]) Get(ctx context.Context, secret string, fetch func(context.Context) (T, error)) (none T, _ error) {
	if token, ok := s.kept(secret); ok {
		return token, nil
	}
	fetched := s.fetching.DoChan(secret, func() (any, error) {
		if token, ok := s.kept(secret); ok {
			return token, nil
		}
		token, err := fetch(context.WithoutCancel(ctx))
		if err == nil {
			s.last.Store(&granted[T]{secret, token})
		}
		return token, err
	})
	select {
	case <-ctx.Done():
		return none, context.Cause(ctx)
	case result := <-fetched:
		return result.Val.(T), result.Err
	}
}

func (s *Tokens[T]) kept(secret string) (none T, _ bool) {
	if g := s.last.Load(); g != nil && g.secret == secret && g.token.Valid() {
		return g.token, true
	}
	return none, false
}

// ForgetIfRefused drops the token if err says that the provider did not accept it.
func (s *Tokens[T]) ForgetIfRefused(err error) {
	if fail, ok := errors.AsType[*model.Error](err); ok && fail.Cause == model.Unauthorized {
		s.last.Store(nil)
	}
}

// NoToken tells credentials that are wrong from a token service that is down.
func NoToken(err error, secrets ...string) *model.Error {
	cause, words := model.Unreachable, err.Error()
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		fail := Refused(refusal.Response.StatusCode, refusal.Body)
		if cause, words = model.Unauthorized, fail.Detail; fail.Cause == model.Busy {
			cause = model.Busy
		}
	}
	return Failure(cause, "no token for the credentials: %s", Presentable(words, secrets...))
}
