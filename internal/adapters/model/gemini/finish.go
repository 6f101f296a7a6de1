package gemini

import (
	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

type ratings []struct {
	Category    string `json:"category"`
	Probability string `json:"probability"`
	Blocked     bool   `json:"blocked"`
}

// finish takes in the reason, if any, for which the model stopped.
func (a *answer) finish(c *candidate) *model.Error {
	cause, what := model.Broken, "the model stopped early"
	switch c.Reason {
	case "", "FINISH_REASON_UNSPECIFIED":
		return nil
	case "STOP", "MAX_TOKENS", "CONTINUATION":
		a.finished, a.truncated = true, c.Reason != "STOP"
		return nil
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR", "ESCALATION",
		"PUP_LIMITED_DISABLED", "IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION":
		cause, what = model.Filtered, "the content filter stopped the answer"
	case "MISSING_THOUGHT_SIGNATURE":
		cause, what = model.Rejected, "a tool call in the history lacks the model's signature"
	case "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL": // another sample is usually sound
		what = "the model wrote a tool call that is not valid"
	}
	return wire.Failure(cause, "%s (%s)", what, explain(c.Reason, c.Message, c.Ratings))
}

// explain adds to a reason the categories that caused it, and Google's own words.
func explain(reason, message string, rated ratings) string {
	for _, r := range rated {
		if r.Blocked || r.Probability == "HIGH" {
			reason += ", " + r.Category
		}
	}
	if message != "" {
		reason += ": " + message
	}
	return reason
}
