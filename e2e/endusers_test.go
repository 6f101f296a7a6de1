package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"beadle/internal/apptest"
)

const endUsers = "/api/v1/end-users"

type keptMemory struct{ ID, Text string }

func endUserIDs(c *apptest.Client) (ids []string) {
	for cursor := ""; ; {
		page := apptest.Decode[struct {
			Items []struct{ ID string }
			Next  string
		}](c.Do("GET "+endUsers+"?limit=2&cursor="+url.QueryEscape(cursor), nil))
		for _, user := range page.Items {
			ids = append(ids, user.ID)
		}
		if cursor = page.Next; cursor == "" {
			return slices.Sorted(slices.Values(ids))
		}
	}
}

func TestEndUserFields(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node := apptest.Start(t, db)
		const fields = " " + endUsers + "/u/fields"
		send := func(method, body, want string) {
			t.Helper()
			equal(t, method+" "+body, node.Do(method+fields, body).OK().Body, want+"\n")
			equal(t, "the profile", node.Do("GET "+endUsers+"/u", nil).OK().Body, `{"fields":`+want+`,"memories":[]}`+"\n")
		}
		send("PATCH", `{"z": 12345678901234567891, "a": {"x": 1}, "b": 1}`, `{"z":12345678901234567891,"a":{"x":1},"b":1}`)
		send("PATCH", `{"a": {"y": null}, "b": null, "c": null, "a.b": 1.10}`, `{"z":12345678901234567891,"a":{"y":null},"a.b":1.10}`)
		send("PUT", `{"only": "\u0000"}`, `{"only":"\u0000"}`)

		for _, body := range []string{`[]`, `null`, `"text"`, `{"a":` + strings.Repeat("[", 500) + strings.Repeat("]", 500) + `}`} {
			node.Do("PATCH"+fields, body).Refused(http.StatusUnprocessableEntity)
		}
		node.Do("PUT"+fields, `{"a": 1, "a": 2}`).Refused(http.StatusBadRequest, "duplicate")
		half := strings.Repeat("x", 32<<10)
		node.Do("PATCH"+fields, object{"a": half}).OK()
		node.Do("PATCH"+fields, object{"b": half}).Refused(http.StatusRequestEntityTooLarge, "64 KiB")
		node.Do("POST"+fields, "{}").Refused(http.StatusMethodNotAllowed, "PUT or PATCH")
		send("PATCH", `{"only": null, "a": null}`, `{}`)
		equal(t, "users with data", endUserIDs(node.Client), nil)

		var callers sync.WaitGroup
		for i := range 30 {
			callers.Go(func() {
				if resp, err := node.Send("PATCH"+fields, object{fmt.Sprint(i): i}); err != nil || resp.Status != http.StatusOK {
					t.Error(resp, err)
				}
			})
		}
		callers.Wait()
		equal(t, "fields set at once", len(apptest.Decode[struct{ Fields object }](node.Do("GET "+endUsers+"/u", nil)).Fields), 30)
	})
}

func TestEndUserMemoriesAndErasure(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node := apptest.Start(t, db)
		const user = " " + endUsers + "/u"
		remember := func(c *apptest.Client, text string) keptMemory {
			return apptest.Decode[keptMemory](c.Do("POST"+user+"/memories", object{"text": text}))
		}
		memories := func(c *apptest.Client) []keptMemory {
			return apptest.Decode[struct{ Memories []keptMemory }](c.Do("GET"+user, nil)).Memories
		}
		first, second := remember(node.Client, "private tea"), remember(node.Client, strings.Repeat("é", 1000))
		node.Do("PUT"+user+"/fields", object{"private": 1}).OK()
		for text, cause := range map[string]string{" ": "empty", second.Text + "!": "at most 1000"} {
			node.Do("POST"+user+"/memories", object{"text": text}).Refused(http.StatusUnprocessableEntity, cause)
			node.Do("PUT"+user+"/memories/"+first.ID, object{"text": text}).Refused(http.StatusUnprocessableEntity, cause)
		}

		other := node.As(apptest.Decode[apiKey](node.Do("POST /api/v1/projects", object{"id": "other"})).Key)
		equal(t, "another project's users", endUserIDs(other), nil)
		equal(t, "its profile", other.Do("GET"+user, nil).Body, `{"fields":{},"memories":[]}`+"\n")
		other.Do("PUT"+user+"/memories/"+first.ID, object{"text": "theirs"}).Refused(http.StatusNotFound)
		other.Do("DELETE"+user+"/memories/"+first.ID, nil).Refused(http.StatusNotFound)
		other.Do("DELETE"+user, nil).OK()
		theirs := remember(other, "theirs")
		equal(t, "the memories", memories(node.Client), []keptMemory{first, second})

		node.Do("PUT"+user+"/memories/"+first.ID, object{"text": "private coffee"}).OK()
		node.Do("DELETE"+user+"/memories/"+second.ID, nil).OK()
		equal(t, "what is left", memories(node.Client), []keptMemory{{first.ID, "private coffee"}})
		node.Do("DELETE"+user, nil).OK()
		equal(t, "users after erasure", endUserIDs(node.Client), nil)
		node.Do("PATCH"+user+"/fields", object{"new": 1}).OK()
		equal(t, "the profile afterwards", node.Do("GET"+user, nil).Body, `{"fields":{"new":1},"memories":[]}`+"\n")
		equal(t, "the other project's", memories(other), []keptMemory{theirs})

		for action, count := range map[string]int{"set": 2, "remember": 2, "correct": 1, "forget": 1, "erase": 1} {
			equal(t, "entries for "+action, len(node.Audit("profile."+action)), count)
		}
		lacks(t, "the audit log", node.Do("GET /api/v1/audit", nil).OK().Body, "private")
	})
}

func TestEndUserIDsAreAnyText(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node := apptest.Start(t, db)
		ids := []string{".", "..", "//", "a/fields", "a/../b", "%41", "A", "a b+c?d#e@example.com", strings.Repeat("é", 128)}
		for _, id := range ids {
			path := endUsers + "/" + strings.ReplaceAll(url.PathEscape(id), ".", "%2E")
			node.Do("PUT "+path+"/fields", object{"id": id}).OK()
			equal(t, "the fields", apptest.Decode[struct{ Fields object }](node.Do("GET "+path, nil)).Fields, object{"id": id})
		}
		equal(t, "the list", endUserIDs(node.Client), slices.Sorted(slices.Values(ids)))
		for _, id := range []string{"%00", "%FF", strings.Repeat("x", 257)} {
			node.Do("GET "+endUsers+"/"+id, nil).Refused(http.StatusUnprocessableEntity, "user")
			node.Do("PUT "+endUsers+"/"+id+"/fields", "{}").Refused(http.StatusUnprocessableEntity, "user")
		}
	})
}

func TestEndUserProfileCommand(t *testing.T) {
	t.Parallel()
	node := apptest.Start(t, apptest.SQLite(t))
	profile := func(verb string, args ...string) string {
		return command(node.Client, "").OK(t, append([]string{"profile", verb, ".."}, args...)...)
	}
	profile("set", "zip=01234", "note=a=b, c", "old=1")
	profile("set", "seats:=12345678901234567891", "old:=null")
	kept, dropped := strings.TrimSpace(profile("remember", "Likes tea.")), strings.TrimSpace(profile("remember", "Has a cat."))
	profile("remember", "Likes coffee.", "--replace", kept)
	profile("forget", dropped)
	equal(t, "the profile", profile("show"),
		`fields: {"zip":"01234","note":"a=b, c","seats":12345678901234567891}`+"\n"+kept+": Likes coffee.\n")
	exited(t, command(node.Client, "").Run(t, "profile", "set", "u", "seats:=three"), 1, "NAME:=JSON")
	profile("erase")
	equal(t, "after erasure", profile("show"), "fields: {}\n")
}
