package e2e

import (
	"fmt"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

func TestAnAnswerInAGroupDrawsOnNothingPrivate(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"slack", "telegram"} {
		w, s := withStores(t, apptest.Replies(reply{Text: "Yes."})), services[kind](t)
		w.SetSecret("SERVICE_KEY", apptest.ServiceKey)
		w.defineStore("embedding: vectors")
		w.add(object{"name": "open.md", "text": "A return is paid in public."}, object{"name": "own.md", "text": "A return is paid in secret.", "acl": []string{s.User(1)}})
		w.Do("POST "+endUsers+"/"+s.User(1)+"/memories", object{"text": "Owns a walrus."}).OK()
		w.Do("PUT "+endUsers+"/"+s.User(1)+"/fields", object{"pet": "narwhal"}).OK()
		w.Apply("{kind: agent, name: support, model: main, instructions: 'They like a {{profile.pet}}.', memory: {inject: memories, tools: true}, knowledge: {use: [policies], when: always}}")
		for i, c := range []struct {
			fields           string
			inGroup, private bool
		}{{"", false, true}, {"", true, false}, {"private_in_groups: true", true, true}} {
			w.Apply(s.Channel("support") + c.fields)
			s.Post(w.Client, incoming{ID: i + 1, Person: 1, Text: "Is a return paid?", InGroup: c.inGroup}).OK()
			s.Await(i + 1)
			shown := w.model.Last().Body
			contains(t, shown, "in public")
			for _, private := range []string{"in secret", "walrus", "narwhal", `"forget"`} {
				equal(t, fmt.Sprint(kind, c, private), strings.Contains(shown, private), c.private)
			}
		}
	}
}
