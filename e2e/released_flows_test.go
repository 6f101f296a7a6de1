package e2e

import (
	"slices"
	"testing"

	"beadle/internal/apptest"
)

func toSavedFlow(input string) object {
	return attach(withField(toFlow("saved", input), "thread", "flow"), object{"file_name": "a.txt", "text": "one two"})
}

// populateFlows leaves a run that waits within a loop within a split, with an event that it has yet to take.
func populateFlows(t *testing.T, c *apptest.Client) {
	c.Apply(flowParts + drawn("saved", `log: {type: set, extend: true, context: {log: "{{input}}"}}, again: {type: router}, read: {type: process},
		words: {type: split, by: words, size: 1}, w: `+wrapping+`, r: {type: router}, q: {type: ask, message: "{{input}}"}, all: {type: merge},
		n: {type: wait, event: go}`,
		"start log again", `{from: again, to: end, when: "input == 'again'"}`, "{from: again, to: read, default: true}", "read words w r",
		`{from: r, to: q, when: "input == '<one>'"}`, "{from: q, to: w, max: 1}", "{from: r, to: all, default: true}", "all n end",
		`output: "{{context.log}} {{nodes.all.output}} {{input}}"`) +
		drawn("yearly", "", "start end", `trigger: {type: schedule, cron: "@yearly", missed: skip}`))
	post(c, c.Asked(c.Run(toSavedFlow("first"))).Run, "go", "sent early").OK()
	startBatch(t, c, "tool/wrap", "text\n007\n", nil).reaches("done", batchCounts{Done: 1})
	apptest.Eventually(t, "the flow to wait again", func() bool {
		return !slices.ContainsFunc(c.Runs(), func(r apptest.Run) bool { return r.Status == "running" })
	})
}

func checkSavedFlows(t *testing.T, c *apptest.Client) {
	answered(t, c.Approve(c.Approvals("status=pending")[0]), "[\"first\"] <<one>>\n\n<two> sent early")
	answered(t, c.Run(toSavedFlow("again")), `["first","again"]  again`)
	contains(t, c.Do("GET /api/v1/flows/yearly/trigger", nil).OK().Body, "-01-01T00:00:00Z")
	batch := testBatch{t, c, "/api/v1/batches/" + apptest.Items[batchState](c.Do("GET /api/v1/batches", nil))[0].ID}
	equal(t, "the batch", batch.outputs(), []any{"<007>"})
}
