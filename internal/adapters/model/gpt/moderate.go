package gpt

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// ModerationPath follows a base URL.
const ModerationPath = "/moderations"

// Moderate sends post with text as its body, and returns the categories that were flagged. The
// model is named only if it is one for moderation, so that a chat model's definition serves too.
func Moderate(ctx context.Context, post wire.Post, name, text string) (flagged []string, err error) {
	body := map[string]string{"input": text}
	if strings.Contains(name, "moderation") {
		body["model"] = name
	}
	post.Body = body
	err = post.Send(ctx, func(r *wire.Response) *model.Error {
		return r.Decode(wire.WholeOnly(func(body []byte) *model.Error {
			result := gjson.GetBytes(body, "results.0")
			categories, verdict := result.Get("categories"), result.Get("flagged")
			if !gjson.ValidBytes(body) || !categories.IsObject() && !verdict.IsBool() {
				return wire.Unexpected(body)
			}
			for category, hit := range categories.ForEach {
				if hit.Bool() {
					flagged = append(flagged, category.Str)
				}
			}
			if flagged == nil && verdict.Bool() {
				flagged = []string{"unspecified"}
			}
			return nil
		}))
	})
	slices.Sort(flagged)
	return flagged, err
}
