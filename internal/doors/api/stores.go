package api

import (
	"context"
	"time"

	"beadle/internal/ground/auth"
	"beadle/internal/ground/definition"
	"beadle/internal/work/grant"
	"beadle/internal/work/knowledge"
)

// StoreUser says whose sign-in a call is about.
type StoreUser struct {
	User string `json:"user,omitempty" doc:"The end user. By default, the caller."`
}

type storeUserInput struct {
	Exchange
	BaseName
	Body *StoreUser
}

func (s *Server) storeRoutes() {
	const base = "POST /knowledge/{name}"
	handle(s, call{base + "/test", "testKnowledge", "Reach an outside store, and try a search", auth.Build},
		func(ctx context.Context, by auth.Caller, in *unpublishedInput) (*reply[ConnectionTest], error) {
			all, def, err := s.inUse(ctx, by, Named{knowledge.KindName, in.Name}, orZero(in.Body).Source)
			if err != nil {
				return nil, err
			}
			b, err := knowledge.Find(all, def.Latest())
			if err != nil {
				return nil, err
			}
			began := time.Now()
			finding, err := b.Test(ctx, by.Name)
			return answer(ConnectionTest{finding, time.Since(began).Milliseconds()}, err)
		})

	handle(s, call{base + "/connect", "connectKnowledge", "Get a link at which a user signs in to an outside store", auth.RunReads},
		onAnyBase(s, func(ctx context.Context, by auth.Caller, b knowledge.Base, in *storeUserInput) (*reply[ConnectLink], error) {
			account, err := in.account(ctx, by, b)
			if err != nil {
				return nil, err
			}
			return connectLink(account.Begin(ctx, s.callback(in.Exchange)))
		}))

	handle(s, call{base + "/disconnect", "disconnectKnowledge", "Forget a user's sign-in to an outside store", auth.RunReads},
		onAnyBase(s, func(ctx context.Context, by auth.Caller, b knowledge.Base, in *storeUserInput) (*nothing, error) {
			account, err := in.account(ctx, by, b)
			if err != nil {
				return nil, err
			}
			return nil, account.Forget(ctx)
		}))
}

func (in *storeUserInput) account(ctx context.Context, by auth.Caller, b knowledge.Base) (*grant.Access, error) {
	user, err := speakingFor(by, orZero(in.Body).User)
	if err != nil {
		return nil, err
	}
	return b.Account(ctx, user)
}

// storeAccount finds the account of someone who has come back from signing in.
func (s *Server) storeAccount(ctx context.Context, h grant.Holder) (*grant.Access, error) {
	all, err := s.Definitions.Catalog(ctx, h.Project)
	if err != nil {
		return nil, err
	}
	b, err := knowledge.Find(all, definition.Ref{Name: h.Name})
	if err != nil {
		return nil, err
	}
	return b.Account(ctx, h.User)
}
