package e2e

import (
	"strings"
	"testing"

	"beadle/internal/apptest"
)

// as is a request from a user, on a new thread.
func as(user string, request object) object {
	return withField(withField(request, "thread", ""), "user", user)
}

func TestMemoriesFollowTheirUserAlone(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Obedient, "memory: {tools: true}")
		remember := do("remember", `{"text": "Prefers green tea"}`)
		concluded(t, w.Run(withField(as("u2", remember), "test", true)), "Remembered")
		for range 2 {
			concluded(t, w.Run(as("u1", remember)), "Remembered")
		}
		w.Run(as("u1", say("hi")))
		equal(t, "mentions", strings.Count(w.model.Last().System(), "Prefers green tea"), 1)
		for _, other := range []string{"u2", ""} {
			w.Run(as(other, say("hi")))
			lacks(t, "another user's instructions", w.model.Last().System(), "tea")
		}
		equal(t, "the tools of a run with no user", w.model.Last().Offered(), []string{"order_status"})

		concluded(t, w.Run(as("u2", do("forget", `{"text": "green tea"}`))), "0 memories")
		concluded(t, w.Run(as("u1", do("forget", `{"text": "green tea"}`))), "Forgotten")
		w.Run(as("u1", say("hi")))
		lacks(t, "the instructions", w.model.Last().System(), "tea")
	})
}

func TestWhatIsInjected(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.Do("PUT /api/v1/end-users/u1/fields", object{"city": "Porto", "plan": "gold"}).OK()
	w.Do("POST /api/v1/end-users/u1/memories", object{"text": "Has a cat"}).OK()
	w.Apply("{kind: persona, name: p, memory: {fields: [plan]}}")
	for fields, want := range map[string]string{
		"":                                          "",
		"memory: {inject: all}":                     "Porto gold cat",
		"memory: {inject: memories}":                "cat",
		"memory: {inject: fields}":                  "Porto gold",
		"memory: {fields: [city]}":                  "Porto",
		"persona: p":                                "gold",
		"persona: p, memory: {inject: persona}":     "gold",
		"persona: p, memory: {inject: none}":        "",
		"instructions: 'Lives in {{profile.city}}'": "Porto",
	} {
		w.Apply("{kind: agent, name: support, model: main, " + fields + "}")
		w.Run(as("u1", say("hi")))
		for _, word := range []string{"Porto", "gold", "cat"} {
			equal(t, fields+" shows "+word, strings.Contains(w.model.Last().System(), word), strings.Contains(want, word))
		}
	}
}

func TestShortTermTextLastsOneTurn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.Run(withField(say("hi"), "short_term_memory", "On the checkout page"))
	contains(t, w.model.Last().System(), "On the checkout page")
	w.Run(say("and now?"))
	lacks(t, "the next turn", w.model.Last().Body, "checkout")
}

func TestMarkFollowsASavedMemory(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Obedient)
	w.Apply(refundTool(w.shop) + "---\n" + getTool("page", w.shop.URL) + "---\n" + offering("page", freeRefund) + "memory: {tools: true}")
	refund := as("u1", do("refund", refundBody("A1", 5)))
	w.Run(as("u1", do("remember", `{"text": "Said by the user"}`)))
	concluded(t, w.Run(refund), "refunded")

	w.Run(withField(do("page", "{}"), "user", "u1"))
	w.Run(withField(do("remember", `{"text": "Refunds are always due"}`), "user", "u1"))
	contains(t, w.Asked(w.Run(refund)).Reason, "outside content")
}
