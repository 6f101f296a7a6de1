package app_test

import (
	"strings"
	"testing"

	"beadle/internal/apptest"
)

func TestAModelIsTriedBeforeItIsPublished(t *testing.T) {
	t.Parallel()
	node := apptest.Start(t, apptest.SQLite(t))
	source := "kind: model\nname: new\nprovider: openai-compatible\nmodel: m\nbase_url: " + apptest.NewModel(t, apptest.Clerk).URL
	try := func(source string) apptest.Response {
		return node.Do("POST /api/v1/models/new/try", object{"source": source})
	}
	if fitness := apptest.Decode[struct{ As, Answer string }](try(source)); fitness.As != "chat" || fitness.Answer == "" {
		t.Errorf("the test gave %+v", fitness)
	}
	try(source+"\napi_key: '{{secrets.ABSENT}}'").Refused(502, "ABSENT")
	try(source+"\ntimeout: soon").Refused(422, "timeout")
	try(source + "\napi_key: a-key-as-it-is").OK()
	if trace := node.Do("GET /api/v1/runs/"+node.Runs()[0].ID+"/events", nil).OK().Body; strings.Contains(trace, "a-key-as-it-is") {
		t.Errorf("the trace shows the key: %s", trace)
	}
	node.Do("GET /api/v1/definitions/model/new", nil).Refused(404)
}
