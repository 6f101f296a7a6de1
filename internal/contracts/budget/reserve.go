package budget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sort"
	"time"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/pace"
)

const (
	// clampedOutput is the output reserved for a call that sets no max_tokens but must have a limit.
	// Every model in use accepts it.
	clampedOutput = 4096
	// anyOutput is as much as a model writes when it is given no limit.
	anyOutput = 128_000
)

// Ask describes a model call that is about to be made.
type Ask struct {
	Model string
	// Input is an estimate, by which the call is clamped or refused. MostInput is a bound, which is held
	// against other calls so that the estimates' errors cannot add up.
	Input, MostInput int64
	// Output is the call's own limit, or zero.
	Output int64
	// Cost prices a call. It is nil for a model with no price.
	Cost func(input, output int64) run.Money
}

// against is what a call of the given size would add to a limit.
func (a Ask) against(l limit, input, output int64) int64 {
	switch {
	case !l.money:
		return input + output
	case a.Cost == nil:
		return 0
	}
	return int64(a.Cost(input, output))
}

// hold is what is reserved from a limit for the call, with the given output.
func (a Ask) hold(l limit, output int64) int64 { return a.against(l, a.MostInput, output) }

// fit returns the most output, up to want, that costs no more than room.
func (a Ask) fit(l limit, room, want int64) int64 {
	if a.against(l, a.Input, want) <= room {
		return want
	}
	return int64(sort.Search(int(want), func(n int) bool { return a.against(l, a.Input, int64(n)+1) > room }))
}

// Grant is leave to make one model call.
type Grant struct {
	// MaxTokens is the limit to send with the call. Zero means none.
	MaxTokens int

	ledger *ledger
	scope  run.Scope
	held   []int64 // by cap
	day    int64
}

// errCrowded says that the call fits a budget, but not beside the calls that are under way.
var errCrowded = errors.New("other calls hold the rest of the budget")

// Reserve sets aside the most that a call could cost, or fails the run. Calls under way mostly cost
// far less than they reserved, so one that does not fit beside them waits, and is not refused.
func Reserve(ctx context.Context, s run.Scope, ask Ask) (*Grant, error) {
	l := ledgerOf(s)
	if ask.Cost == nil && l.needsPrice != "" {
		return nil, run.Fatal(fmt.Errorf("model %s has no price, so %s cannot be held; give the model a price", ask.Model, l.needsPrice))
	}
	g := &Grant{ledger: l, scope: s, held: make([]int64, len(l.caps))}
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		err := g.reserveInRun(ask)
		if err == nil && l.daily != nil {
			if err = g.reserveDaily(ask); err != nil {
				g.release(run.Usage{})
			}
		}
		if !errors.Is(err, errCrowded) {
			return g, err
		}
		if err := pace.Sleep(ctx, pause/2+rand.N(pause)); err != nil {
			return nil, err
		}
	}
}

// allow applies one limit to the output that a call wants.
func (l *ledger) allow(lim limit, ask Ask, spent, held, want int64) (int64, error) {
	if err := l.afford(lim, spent, ask); err != nil {
		return 0, err
	}
	output := ask.fit(lim, lim.most-spent, want)
	if held > 0 && ask.hold(lim, output) > lim.most-spent-held {
		return 0, errCrowded
	}
	return output, nil
}

func (g *Grant) reserveInRun(ask Ask) (err error) {
	l := g.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	// While a run is far from its caps, the provider is sent no limit that the user did not set.
	unlimited := ask.Output == 0 && l.daily == nil
	for _, c := range l.caps {
		unlimited = unlimited && ask.hold(c.limit, anyOutput) <= c.most-c.spent
	}
	output := cmp.Or(ask.Output, clampedOutput)
	if unlimited {
		output = anyOutput
	}
	for _, c := range l.caps {
		if output, err = l.allow(c.limit, ask, c.spent, c.held, output); err != nil {
			return err
		}
	}
	for i, c := range l.caps {
		g.held[i] = ask.hold(c.limit, output)
		c.held += g.held[i]
	}
	if g.MaxTokens = int(output); unlimited {
		g.MaxTokens = 0
	}
	return nil
}

func (g *Grant) release(used run.Usage) {
	l := g.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, c := range l.caps {
		c.held, c.spent = c.held-g.held[i], c.spent+c.of(used)
	}
}

// Settle replaces the reservation with what the step really used, when the step is stored.
func (g *Grant) Settle(step *run.Step) {
	if g.release(step.Usage); g.ledger.daily != nil {
		step.With(g.charge(step.Usage))
	}
}
