package openaichat

import (
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// usage holds floats because some servers write 12.0.
type usage struct {
	Prompt        float64 `json:"prompt_tokens"`
	Completion    float64 `json:"completion_tokens"`
	Total         float64 `json:"total_tokens"`
	Cached        float64 `json:"cached_tokens"`
	CacheHit      float64 `json:"prompt_cache_hit_tokens"`
	CacheCreation float64 `json:"cache_creation_input_tokens"`
	Reasoning     float64 `json:"reasoning_tokens"`
	PromptDetails struct {
		Cached     float64 `json:"cached_tokens"`
		CacheWrite float64 `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning float64 `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

// counted reports whether u is more than a placeholder.
func (u *usage) counted() bool { return u != nil && (u.Prompt > 0 || u.Completion > 0) }

// tokens returns u with reasoning counted in the output, which not every provider does. visible is
// the number of output tokens apart from reasoning, where the server said so.
func (u *usage) tokens(visible int64) model.Usage {
	t := model.Usage{
		Input:     wire.Count(u.Prompt),
		Cached:    wire.Count(max(u.PromptDetails.Cached, u.Cached, u.CacheHit)),
		Output:    wire.Count(u.Completion),
		Reasoning: wire.Count(max(u.CompletionDetails.Reasoning, u.Reasoning)),
	}
	t.Cached = min(t.Cached, t.Input)
	t.CacheWrite = min(wire.Count(max(u.PromptDetails.CacheWrite, u.CacheCreation)), t.Input-t.Cached)
	switch rest := wire.Count(u.Total) - t.Input - t.Output; {
	case rest > 0 && t.Input > 0: // xAI and Gemini count it in the total only
		t.Output += rest
		t.Reasoning = min(max(t.Reasoning, rest), t.Output)
	case t.Reasoning > t.Output, t.Output == visible: // Gemini behind Vercel counts it in neither
		t.Output += t.Reasoning
	}
	return t
}
