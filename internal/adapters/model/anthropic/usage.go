package anthropic

import (
	"cmp"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// usage counts input in three parts that do not overlap.
type usage struct {
	Fresh      float64 `json:"input_tokens"`
	Cached     float64 `json:"cache_read_input_tokens"`
	CacheWrite float64 `json:"cache_creation_input_tokens"`
	Output     float64 `json:"output_tokens"`
	Details    struct {
		Thinking float64 `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
}

// update takes later counts, which are totals, but may leave some out.
func (u *usage) update(later usage) {
	*u = usage{
		cmp.Or(later.Fresh, u.Fresh), cmp.Or(later.Cached, u.Cached), cmp.Or(later.CacheWrite, u.CacheWrite),
		cmp.Or(later.Output, u.Output), cmp.Or(later.Details, u.Details),
	}
}

// Usage implements [wire.Answer].
func (a *answer) Usage() model.Usage {
	u := a.usage
	t := model.Usage{Cached: wire.Count(u.Cached), CacheWrite: wire.Count(u.CacheWrite), Output: wire.Count(u.Output)}
	t.Input, t.Reasoning = wire.Count(u.Fresh)+t.Cached+t.CacheWrite, min(wire.Count(u.Details.Thinking), t.Output)
	return t
}
