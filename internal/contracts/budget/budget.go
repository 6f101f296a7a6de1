// Package budget holds runs to their limits on tokens and money. A model call first reserves the most
// that it could cost and has its output clamped to that, so calls at the same time cannot overshoot.
package budget

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"beadle/internal/contracts/project"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
)

// The cap on a run that sets none.
const (
	DefaultRunTokens = 5_000_000
	DefaultRunCost   = 25
)

// Limited is a definition with a budget of its own, which binds it wherever it works.
type Limited interface{ Limits() project.Limits }

// Extension drops the reservations that a crash left behind a run.
var Extension = run.Extension{
	Ended: func(ctx context.Context, tx db.Tx, runID string) error { return tx.UnreserveRun(ctx, runID) },
}

// limit is one budget.
type limit struct {
	setting string // as a person would look for it
	account string // empty for a cap on the run itself
	money   bool   // counts [run.Money], not tokens
	most    int64
}

func (l limit) of(u run.Usage) int64 {
	if l.money {
		return int64(u.Cost)
	}
	return u.InputTokens + u.OutputTokens
}

// afford fails the run unless a limit has room for the least that a call can be.
func (l *ledger) afford(lim limit, spent int64, ask Ask) error {
	needed := ask.against(lim, ask.Input, 1)
	if spent < lim.most && spent+needed <= lim.most {
		return nil
	}
	amount := func(n int64) string { return strconv.FormatInt(n, 10) + " tokens" }
	if lim.money {
		amount = func(n int64) string { return run.Money(n).String() + " " + l.currency }
	}
	state, advice := "it is spent", "raise it, or split the work into smaller runs"
	if spent < lim.most {
		state = fmt.Sprintf("%s is spent, and the next model call needs about %s", amount(spent), amount(needed))
	}
	if lim.account != "" {
		advice = "raise it, or wait for midnight UTC"
	}
	return run.Fatal(fmt.Errorf("over budget: %s is %s, and %s; %s", lim.setting, amount(lim.most), state, advice))
}

// Expect notes a call that the run will have to make again, with more in it, to tell its user what
// its tools did.
func Expect(s run.Scope, ask Ask) {
	l := ledgerOf(s)
	l.mu.Lock()
	defer l.mu.Unlock()
	for ; l != nil; l = l.outer {
		l.next = ask
	}
}

// Check refuses to let a run act, as by calling a tool, once any of its budgets is spent, or has too
// little left for the call that it expects.
func Check(s run.Scope) error {
	for l := ledgerOf(s); l != nil; l = l.outer {
		if err := l.check(s); err != nil {
			return err
		}
	}
	return nil
}

func (l *ledger) check(s run.Scope) error {
	l.mu.Lock()
	next, tokens, cost := l.next, l.tokens, l.cost
	l.mu.Unlock()
	err := cmp.Or(l.afford(tokens.limit, tokens.spent, next), l.afford(cost.limit, cost.spent, next))
	for i := 0; err == nil && i < len(l.own); i++ {
		var spent int64
		err = s.Database(func(ctx context.Context, d *db.DB) (err error) {
			spent, err = spentToday(ctx, d.Read, s.Request().Project, l.own[i])
			return err
		})
		err = cmp.Or(err, l.afford(l.own[i], spent, next))
	}
	return err
}
