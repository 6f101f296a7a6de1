package agent

import (
	"slices"

	"beadle/internal/contracts/connection"
	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/work/attachment"
	"beadle/internal/work/knowledge"
)

// Given returns the conversation that the run's caller keeps in place of a thread. Such a caller keeps no marks
// with it, so it counts as marked if an earlier answer may be quoting outside content that def can fetch.
func Given(s run.Scope, def *definition.Definition) (messages []model.Message, marked bool, err error) {
	err = schema.Unmarshal(s.Request().History, &messages)
	for i := range messages {
		messages[i].Images = attachment.Images(s, i+1)
	}
	answered := slices.ContainsFunc(messages, func(m model.Message) bool { return m.Role == model.Assistant })
	return messages, answered && fetches(s.Catalog(), def), err
}

type fetchesKey struct{ *definition.Definition }

func fetches(c *definition.Catalog, def *definition.Definition) bool {
	return definition.Memo(c, fetchesKey{def}, func() bool {
		return slices.ContainsFunc(c.Reach(def), func(reached *definition.Definition) bool {
			if base, ok := reached.Spec.(knowledge.Defined); ok { // a flow may put outside content in a trusted one
				return !base.Common().Trusted || knowledge.FedByFlows(c, reached.Ref)
			}
			_, holdsFiles := reached.Spec.(connection.Files)
			_, isTool := reached.Spec.(tool.Tool)
			return holdsFiles || isTool && tool.EffectOf(c, reached.Ref).Fetches
		})
	})
}
