package history

import (
	"math"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db/query"
)

// Figures describe some runs. All but their number count only those that have ended.
type Figures struct {
	Runs   int64 `json:"runs"`
	Errors int64 `json:"errors" doc:"Those that failed."`
	run.Usage
	Median *float64 `json:"median_ms" doc:"Within 2%, of those that were not cancelled and never waited. Null if there are none."`
	P95    *float64 `json:"p95_ms"`
}

// sum is [Figures] in a form that can be added up.
type sum struct {
	Runs   int64 `json:"r"`
	Errors int64 `json:"e,omitzero"`
	Input  int64 `json:"i,omitzero"`
	Output int64 `json:"o,omitzero"`
	Cost   int64 `json:"c,omitzero"`
	// Took counts runs by the band of their latency.
	Took bands `json:"t,omitzero"`
}

// end adds what is known of a run once it has ended.
func (s *sum) end(row query.ListTotalsRow) {
	s.Input, s.Output, s.Cost = s.Input+row.InputTokens, s.Output+row.OutputTokens, s.Cost+row.Cost
	if run.Status(row.Status) == run.Failed {
		s.Errors++
	}
	if run.Status(row.Status) != run.Cancelled && row.Signals == 0 {
		s.Took.count(int(math.Round(math.Log(float64(max(row.Ended.Int64-row.Created, 1)))/math.Log(bandRatio))), 1)
	}
}

func (s *sum) add(more *sum) {
	s.Runs, s.Errors = s.Runs+more.Runs, s.Errors+more.Errors
	s.Input, s.Output, s.Cost = s.Input+more.Input, s.Output+more.Output, s.Cost+more.Cost
	for band, n := range more.Took {
		s.Took.count(band, n)
	}
}

func (s *sum) figures() Figures {
	return Figures{
		Runs: s.Runs, Errors: s.Errors, Usage: run.Usage{InputTokens: s.Input, OutputTokens: s.Output, Cost: run.Money(s.Cost)},
		Median: s.Took.quantile(0.5), P95: s.Took.quantile(0.95),
	}
}
