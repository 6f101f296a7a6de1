package e2e

import (
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"beadle/internal/apptest"
)

type openAPI struct {
	OpenAPI string
	Paths   map[string]map[string]struct {
		OperationID string
		Security    []struct{ Key []string }
	}
	Components struct{ Schemas object }
}

func TestOpenAPIDocument(t *testing.T) {
	t.Parallel()
	anyone := apptest.Start(t, apptest.SQLite(t)).With("Authorization", "")
	anyone.Do("GET /healthz", nil).OK()
	resp := anyone.Do("GET /api/v1/openapi.json", nil)
	doc := apptest.Decode[openAPI](resp)
	contains(t, doc.OpenAPI, "3.1")
	contains(t, resp.Body, "text/event-stream", "application/problem+json")
	for path, method := range map[string]string{
		"/apply": "post", "/secrets/{name}": "put", "/runs": "post",
		"/runs/{id}": "get", "/runs/{id}/events": "get", "/runs/{id}/cancel": "post",
	} {
		if doc.Paths["/api/v1"+path][method].OperationID == "" {
			t.Errorf("%s %s is not described", method, path)
		}
	}
	for _, ref := range regexp.MustCompile(`"#/components/schemas/([^"]+)"`).FindAllStringSubmatch(resp.Body, -1) {
		if doc.Components.Schemas[ref[1]] == nil {
			t.Errorf("the schema %s is referred to, but not defined", ref[1])
		}
	}
}

type apiKey struct{ ID, Key string }

func newKey(c *apptest.Client, scopes ...string) apiKey {
	return apptest.Decode[apiKey](c.Do("POST /api/v1/keys", object{"name": "test", "scopes": scopes}))
}

func TestEveryCallNeedsAKeyWithItsScope(t *testing.T) {
	t.Parallel()
	node := apptest.Start(t, apptest.SQLite(t))
	scopes := []string{"read", "run", "approve", "build", "admin", "own"}
	parameter := regexp.MustCompile(`\{\w+\}`)
	for path, methods := range apptest.Decode[openAPI](node.Do("GET /api/v1/openapi.json", nil)).Paths {
		for method, operation := range methods {
			if len(operation.Security) == 0 || len(operation.Security[0].Key) == 0 {
				continue // signing in, and what anyone may do who has; the table of roles covers them
			}
			call := strings.ToUpper(method) + " " + parameter.ReplaceAllString(path, "x")
			resp := node.With("Authorization", "").Do(call, nil)
			resp.Refused(http.StatusUnauthorized, "Authorization: Bearer")
			equal(t, "the challenge", resp.Header.Get("WWW-Authenticate"), "Bearer")
			node.As("wrong").Do(call, nil).Refused(http.StatusUnauthorized, "wrong")

			needed := operation.Security[0].Key[0]
			others := slices.DeleteFunc(slices.Clone(scopes), func(s string) bool { return strings.HasPrefix(needed, s) })
			node.As(newKey(node.Client, others...).Key).Do(call, nil).Refused(http.StatusForbidden, needed)
		}
	}
}

func TestAPIKeys(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		key := apptest.Decode[apiKey](w.Do("POST /api/v1/keys", object{"name": "site"}))
		answered(t, w.As(key.Key).Run(say("hello")), "You said: hello")
		w.As(key.Key).Do("POST /api/v1/apply", pinned).Refused(http.StatusForbidden, "build")
		w.As(key.Key).Do("PUT /api/v1/secrets/S", object{"value": "v"}).Refused(http.StatusForbidden, "admin")
		equal(t, "the list", apptest.Items[apiKey](w.Do("GET /api/v1/keys", nil)), []apiKey{{ID: key.ID}})

		w.As(newKey(w.Client, "admin").Key).Do("POST /api/v1/keys", object{"name": "wider", "scopes": []string{"build"}}).
			Refused(http.StatusForbidden, "build")

		w.Do("DELETE /api/v1/keys/"+key.ID, nil).OK()
		w.As(key.Key).Do("GET /api/v1/runs", nil).Refused(http.StatusUnauthorized, "revoked")

		brief := w.As(apptest.Decode[apiKey](w.Do("POST /api/v1/keys", object{
			"name": "brief", "expires": time.Now().Add(2 * time.Second),
		})).Key)
		apptest.Eventually(t, "the key to expire", func() bool {
			return brief.Do("GET /api/v1/runs/none", nil).Status != http.StatusNotFound
		})
		brief.Do("GET /api/v1/runs", nil).Refused(http.StatusUnauthorized, "expired")
	})
}

func TestBadRequestsGetProblemDocuments(t *testing.T) {
	const runs, apply = "POST /api/v1/runs", "POST /api/v1/apply"
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		for _, c := range []struct {
			call, body string
			status     int
			want       string
		}{
			{runs, `{"target": "agent/support",`, 400, "not valid JSON"},
			{runs, ``, 400, "body"},
			{runs, `[]`, 422, "object"},
			{runs, `{"input": "hello"}`, 422, "target"},
			{runs, `{"target": "agent/support", "inptu": "hello"}`, 422, "inptu"},
			{runs, `{"target": "agent/support", "input": "hello", "wait": "no"}`, 422, "wait"},
			{runs, `{"target": "agent/support", "input": " "}`, 422, "input is empty"},
			{runs, `{"target": "agent/support", "input": {"a": 1}}`, 422, "must be a string"},
			{runs, `{"target": "tool/order_status", "input": "A1"}`, 422, "JSON object"},
			{runs, `{"target": "agent/suppor", "input": "hello"}`, 404, "support"},
			{runs, `{"target": "agent/suppor", "input": "hello", "stream": true}`, 404, "support"},
			{runs, `{"target": "agent/support@7", "input": "hello"}`, 404, "version 7"},
			{runs, `{"target": "model/main", "input": "hello"}`, 404, "agent/NAME"},
			{runs, `{"target": "agent/a\u0000b", "input": "hello"}`, 404, "agent/NAME"},
			{apply, "kind: agent\nname: [a, b\nmodel: main", 422, "request:2"},
			{apply, "kind: agent\n\tname: a", 422, "request:"},
			{apply, "# nothing\n", 422, "no definitions"},
			{"GET /api/v1/runs/run_none", ``, 404, "run_none"},
			{"GET /api/v1/runs/run_none/events", ``, 404, "run_none"},
			{"GET /api/v1/runs/%00", ``, 422, "id"},
			{"GET /api/v1/definitions/agnet/support", ``, 404, "agent"},
			{"GET /api/v1/nothing", ``, 404, "openapi.json"},
			{"DELETE /api/v1/runs", ``, 405, "GET or POST"},
			{"DELETE /api/v1/knowledge/any/documents", ``, 405, "GET or POST"},
			{"GET /api/v1/knowledge/any/chunks", ``, 404, "openapi.json"},
			{"PUT /api/v1/knowledge/any/labels", ``, 404, "openapi.json"},
		} {
			w.Do(c.call, c.body).Refused(c.status, c.want)
		}
		equal(t, "runs", len(w.Runs()), 0)
	})
}

func TestBracketOpenAtTheEndIsFoundOnItsLine(t *testing.T) {
	t.Parallel()
	apptest.Start(t, apptest.SQLite(t)).Do("POST /api/v1/apply", "kind: agent\nname: a\ntools: [a,\n").
		Refused(http.StatusUnprocessableEntity, "request:3: ")
}

func TestOversizedBody(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	huge := `{"target": "agent/support", "thread": "t", "input": "` + strings.Repeat("x", 16<<20) + `"}`
	for _, call := range []string{"POST /api/v1/runs", "POST /api/v1/apply", "POST /v1/chat/completions"} {
		// Only the first says in advance how long it is.
		for _, body := range []any{huge, io.MultiReader(strings.NewReader(huge))} {
			resp := w.Do(call, body)
			equal(t, "the status of "+call, resp.Status, http.StatusRequestEntityTooLarge)
			contains(t, resp.Body, "16 MiB")
			if strings.Contains(call, "/api/") {
				resp.Refused(http.StatusRequestEntityTooLarge)
			}
		}
	}
	equal(t, "runs", len(w.Runs()), 0)
	answered(t, w.Run(say("hello")), "You said: hello")
}

func TestRunsArePaged(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newWorld(t, db, apptest.Clerk)
		var made, listed []apptest.Run
		for range 5 {
			made = append(made, w.Run(say("hello")))
		}
		for cursor, pages := "", 0; pages == 0 || cursor != "" && pages < 5; pages++ {
			page := apptest.Decode[struct {
				Items []apptest.Run
				Next  string
			}](w.Do("GET /api/v1/runs?limit=2&cursor="+cursor, nil))
			listed, cursor = append(listed, page.Items...), page.Next
		}
		slices.Reverse(made)
		equal(t, "runs", listed, made)
	})
}
