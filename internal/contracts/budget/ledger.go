package budget

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"beadle/internal/contracts/project"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
)

// runCap is a limit on one run, with what the run has spent and reserved against it.
type runCap struct {
	limit
	chosen      bool // by someone, in place of the default
	spent, held int64
}

// lower applies a cap that someone set. It replaces the default, but never raises another's.
func (c *runCap) lower(setting string, most int64) {
	if !c.chosen || most < c.most {
		c.chosen, c.setting, c.most = true, setting, most
	}
}

// books are an execution's ledgers. Their lock guards all that changes in them.
type books struct {
	currency string

	mu     sync.Mutex
	byPath map[string]*ledger
}

// ledger is the budgets of a whole run, or of an agent or flow that works within one.
type ledger struct {
	*books
	outer *ledger
	owner string

	tokens, cost runCap
	own          []limit // its daily ones
	next         Ask     // about the least that the next model call here can be

	// Its own, with the outer ones':
	caps       []*runCap
	daily      []limit // in the order in which every run locks them
	needsPrice string  // a money budget that someone set
}

// ledgerOf returns the innermost ledger that holds at s.
func ledgerOf(s run.Scope) *ledger {
	b := run.Local(s, func() *books { return openBooks(s.Root()) })
	b.mu.Lock()
	defer b.mu.Unlock()
	path := s.Path()
	for b.byPath[path] == nil {
		path = path[:strings.LastIndexByte(path, '/')]
	}
	return b.byPath[path]
}

func openBooks(s run.Scope) *books {
	settings := project.Of(s.Catalog())
	l := &ledger{books: &books{currency: cmp.Or(settings.Currency, "USD")}}
	l.tokens.limit = limit{setting: "budget.run_tokens", most: DefaultRunTokens}
	l.cost.limit = limit{setting: "budget.run_cost", most: int64(run.MoneyOf(DefaultRunCost)), money: true}
	if cost := settings.Budget.DailyCost; cost != nil {
		l.needsPrice = "the project's budget.daily_cost"
		l.own = append(l.own, limit{l.needsPrice, costAccount, true, int64(run.MoneyOf(*cost))})
	}
	l.add(s, "the project's", "user", settings.Budget.Limits)
	l.open(s, s.Target())
	l.byPath = map[string]*ledger{"": l}
	return l.books
}

// Under holds all that is done at and below s to the budget of def, beside those that hold already. It must come before
// def's first call there.
func Under(s run.Scope, def *definition.Definition) {
	if owner, ok := def.Spec.(Limited); !ok || owner.Limits() == (project.Limits{}) {
		return
	}
	outer := ledgerOf(s)
	for l := outer; l != nil; l = l.outer {
		if l.owner == def.Latest().String() {
			return
		}
	}
	l := &ledger{books: outer.books, outer: outer, caps: outer.caps, daily: outer.daily, needsPrice: outer.needsPrice}
	l.tokens.most, l.cost.most, l.cost.money = math.MaxInt64, math.MaxInt64, true
	l.open(s, def)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byPath[s.Path()] = l
}

// Leave ends what [Under] began at s, for a successor that works below it.
func Leave(s run.Scope) {
	l := ledgerOf(s)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.outer != nil && l.byPath[s.Path()] == l {
		l.byPath[s.Path()] = l.outer
	}
}

// open takes in the limits of the ledger's owner, and what an earlier execution spent at s.
func (l *ledger) open(s run.Scope, def *definition.Definition) {
	if owner, ok := def.Spec.(Limited); ok {
		l.owner = def.Latest().String()
		l.add(s, l.owner+"'s", l.owner, owner.Limits())
	}
	used := s.Usage()
	l.tokens.spent, l.cost.spent = l.tokens.of(used), l.cost.of(used)
	l.caps = slices.Concat(l.caps, []*runCap{&l.tokens, &l.cost})
	l.daily = slices.Concat(l.daily, l.own)
	slices.SortFunc(l.daily, lockOrder)
}

// add takes in one owner's limits.
func (l *ledger) add(s run.Scope, owner, accounts string, limits project.Limits) {
	if limits.RunTokens != nil {
		l.tokens.lower(owner+" budget.run_tokens", *limits.RunTokens)
	}
	if limits.RunCost != nil {
		l.needsPrice = owner + " budget.run_cost"
		l.cost.lower(l.needsPrice, int64(run.MoneyOf(*limits.RunCost)))
	}
	// An eval must not use up what a real user may spend.
	if req := s.Request(); limits.DailyUserTokens != nil && req.Via != run.EvalKeys {
		l.own = append(l.own, limit{owner + " budget.daily_user_tokens", accounts + "/" + req.User, false, *limits.DailyUserTokens})
	}
}

// lockOrder puts the project's cost first, and then the user's accounts: the project's, flows' and agents'.
func lockOrder(a, b limit) int {
	switch {
	case a.money:
		return -1
	case b.money:
		return 1
	}
	return strings.Compare(b.account, a.account)
}
