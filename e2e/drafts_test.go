package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"beadle/internal/apptest"
)

type draft struct {
	Source, Diff string
	Edit, Latest int
	Version      *int
	Effect       *struct {
		Changes bool `json:"changes_data"`
	}
	Problems []struct {
		Field, Message string
		Path           []string
	}
}

func TestDrafts(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		const path = toolPath + "/draft"
		w.Do("GET "+path, nil).Refused(http.StatusNotFound, "no draft")

		broken := apptest.Decode[draft](w.Do("PUT "+path, object{"source": toolSaying(w.shop, "is") + "trustd: true\n"}))
		if len(broken.Problems) != 1 || broken.Problems[0].Field != "trustd" {
			t.Errorf("the draft's problems are %+v; want one, with trustd", broken.Problems)
		}
		w.Do("POST "+path+"/publish", nil).Refused(http.StatusUnprocessableEntity, "trustd")

		mine := toolSaying(w.shop, "was")
		w.Do("PUT "+path, object{"source": mine, "base": broken.Edit}).OK()
		w.Do("PUT "+path, object{"source": "theirs", "base": broken.Edit}).Refused(http.StatusConflict, "read it again")
		kept := apptest.Decode[draft](w.Do("GET "+path, nil))
		equal(t, "the draft", kept.Source, mine)
		contains(t, kept.Diff, `+output: "{{inputs.order}} was`)

		equal(t, "publishing", summary(apptest.Items[apptest.Change](w.Do("POST "+path+"/publish", nil))),
			[]string{"tool/order_status@2 updated"})
		w.Do("GET "+path, nil).Refused(http.StatusNotFound)

		w.Do("PUT "+path, object{"source": "second thoughts"}).OK()
		w.Do("DELETE "+path, nil).OK()
		w.Do("GET "+path, nil).Refused(http.StatusNotFound)
	})
}

func TestStaleEditorCannotOverwriteALaterDraft(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		const path = toolPath + "/draft"
		stale := apptest.Decode[draft](w.Do("PUT "+path, object{"source": toolSaying(w.shop, "was")}))
		w.Do("POST "+path+"/publish", nil).OK()
		w.Do("PUT "+path, object{"source": toolSaying(w.shop, "gets")}).OK()
		w.Do("PUT "+path, object{"source": stale.Source, "base": stale.Edit}).Refused(http.StatusConflict)
	})
}

func TestDraftsOverwriteNothingSilently(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		const path = toolPath + "/draft"
		save := func(body object) draft { return apptest.Decode[draft](w.Do("PUT "+path, body)) }
		at := func(edit int) string { return fmt.Sprintf("?base=%d", edit) }
		mine := toolSaying(w.shop, "was")
		first := save(object{"source": mine, "version": 1})
		w.Do("PUT "+path, object{"source": "theirs", "version": 1}).Refused(http.StatusConflict, "someone else")

		w.Apply(toolSaying(w.shop, "gets"))
		second := save(object{"source": mine, "base": first.Edit})
		equal(t, "the version and the latest", []int{*second.Version, second.Latest}, []int{1, 2})
		w.Do("POST "+path+"/publish"+at(first.Edit), nil).Refused(http.StatusConflict, "someone else")
		w.Do("DELETE "+path+at(first.Edit), nil).Refused(http.StatusConflict, "someone else")
		w.Do("POST "+path+"/publish"+at(second.Edit), nil).Refused(http.StatusConflict, "version 2")

		third := save(object{"source": mine, "base": second.Edit, "version": 2})
		w.Do("POST "+path+"/publish"+at(third.Edit), nil).OK()
		w.Do("POST "+path+"/publish"+at(third.Edit), nil).Refused(http.StatusConflict)

		save(object{"source": mine, "version": 0})
		plain := save(object{"source": mine})
		equal(t, "the version of a save that says nothing", plain.Version, nil)
		w.Do("DELETE "+path+at(plain.Edit), nil).OK()
	})
}

func TestDraftSaysWhatItDoesAndWhatItsAuthorMayNot(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	builder := w.As(newKey(w.Client, "read", "build").Key)
	save := func(source string) draft {
		return apptest.Decode[draft](builder.Do("PUT /api/v1/definitions/tool/x/draft", object{"source": source}))
	}
	waived := save(getTool("x", w.shop.URL, "method: POST", "read_only: true"))
	equal(t, "the problem's path", waived.Problems[0].Path, []string{"steps", "0", "read_only"})
	contains(t, waived.Problems[0].Message, "only an admin")
	for _, unreadable := range []string{"{", "{kind: tool, name: x, type: steps, steps: [{name: a, type: tool, use: x}]}"} {
		equal(t, "the effect of "+unreadable, save(unreadable).Effect, nil)
	}
	save("{kind: tool, name: x, type: rest, base_url: '', paths: ['{']}")
	unfinished := save(getTool("x", "", "method: POST"))
	if len(unfinished.Problems) == 0 || !unfinished.Effect.Changes {
		t.Errorf("want a problem, and an effect that changes data: %+v", unfinished)
	}

	type item struct {
		Name, Description, Type string
		Updated                 time.Time
	}
	items := apptest.Items[item](w.Do("GET /api/v1/definitions", nil))
	published, drafted := items[1], items[len(items)-1]
	equal(t, "the list", []string{published.Type, drafted.Name, drafted.Type, drafted.Description},
		[]string{"openai-compatible", "x", "steps", "Gets a page."})
	if time.Since(published.Updated) > time.Minute || !drafted.Updated.After(published.Updated) {
		t.Errorf("the times are %v and %v", published.Updated, drafted.Updated)
	}
}

func TestSchemaIsGzippedForThoseWhoAcceptIt(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, apptest.SQLite(t))
	plain := n.With("Accept-Encoding", "gzip;q=0").Do("GET /api/v1/schema", nil).OK().Body
	packed, err := gzip.NewReader(strings.NewReader(n.With("Accept-Encoding", "gzip, br").Do("GET /api/v1/schema", nil).OK().Body))
	must(t, err)
	unpacked, err := io.ReadAll(packed)
	must(t, err)
	contains(t, plain, `"x-kinds":["model"]`)
	equal(t, "the two are the same", strings.TrimSpace(string(unpacked)) == plain, true)
}
