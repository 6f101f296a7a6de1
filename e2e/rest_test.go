package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/work/httpcall"
)

// restTool is the tool api, on a shop's /v1. Each of the fields is one more line of it.
func restTool(shop *apptest.Shop, fields ...string) string {
	return fmt.Sprintf(`kind: tool
name: api
type: rest
trusted: true
base_url: %s/v1/
headers: {X-Api-Key: "{{secrets.REST_KEY}}"}
query: {shop_id: "7"}
%s
`, shop.URL, strings.Join(fields, "\n"))
}

const everyMethod = "methods: [GET, POST, DELETE]"

// newRest starts a world whose obedient agent is offered the tool api as entry says.
func newRest(t *testing.T, entry string, fields ...string) world {
	t.Helper()
	w := newWorld(t, apptest.SQLite(t), apptest.Obedient)
	w.SetSecret("REST_KEY", "rest-key-0123456789")
	w.Apply(restTool(w.shop, fields...) + "---\n" + offering(entry))
	return w
}

func restRun(args string) object {
	return object{"target": "tool/api", "input": json.RawMessage(args)}
}

func restAsk(args string) object {
	return object{"target": "agent/support", "input": apptest.Instruction("api", args)}
}

// lastSent is the latest request to a shop, as its method, address and body.
func lastSent(t *testing.T, shop *apptest.Shop) (line string, header http.Header) {
	t.Helper()
	visits := shop.Visits()
	if len(visits) == 0 {
		t.Fatal("did not run")
	}
	v := visits[len(visits)-1]
	return strings.TrimSpace(v.Method + " " + strings.TrimSuffix(v.Path+"?"+v.Query, "?") + " " + v.Body), v.Header
}

func TestRESTSendsWhatTheModelWrote(t *testing.T) {
	t.Parallel()
	w := newRest(t, "api", everyMethod)
	for args, want := range map[string]string{
		`"GET","path":"/"`:                               "GET /v1/?shop_id=7",
		`"GET","path":"/users/@me/a b/é/"`:               "GET /v1/users/@me/a%20b/%C3%A9/?shop_id=7",
		`"GET","path":"/o","json":{},"form":{}`:          "GET /v1/o?shop_id=7",
		`"POST","path":"/o","json":{}`:                   "POST /v1/o?shop_id=7 {}",
		`"POST","path":"/o","form":{"a":["x&y=z",1.50]}`: "POST /v1/o?shop_id=7 a=x%26y%3Dz&a=1.50",

		`"GET","path":"/o/{id}.json","path_params":{"id":12345678901234567891}`: "GET /v1/o/12345678901234567891.json?shop_id=7",
		`"GET","path":"/o/{id}","path_params":{"id":"a?b#c;d{id}"}`:             "GET /v1/o/a%3Fb%23c%3Bd%7Bid%7D?shop_id=7",
		`"GET","path":"/o","query":{"t":["a b",true],"q":"{{secrets.REST_KEY}}"}`: "GET /v1/o?t=a%20b&t=true&" +
			"q=%7B%7Bsecrets.REST_KEY%7D%7D&shop_id=7",
		`"POST","path":"/o","json":{"n":0.10000000000000000001,"s":"{{secrets.REST_KEY}}"}`: "POST /v1/o?shop_id=7 " +
			`{"n":0.10000000000000000001,"s":"{{secrets.REST_KEY}}"}`,
	} {
		answered(t, w.Run(restRun(`{"method":`+args+`}`)), `{"status":"shipped"}`)
		line, header := lastSent(t, w.shop)
		equal(t, args, line, want)
		equal(t, "the key", header.Get("X-Api-Key"), "rest-key-0123456789")
	}
	concluded(t, w.Run(restRun(`{"method":"GET","path":"/o","headers":{"Accept":"{{secrets.REST_KEY}}"}}`)))
	_, header := lastSent(t, w.shop)
	equal(t, "the model's header", header.Get("Accept"), "{{secrets.REST_KEY}}")

	w.shop.Handle("/v1/gone", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no such order", http.StatusGone) })
	failed(t, w.Run(restRun(`{"method":"GET","path":"/gone"}`)), "410", "no such order")
}

func TestRESTRefusesBeforeAsking(t *testing.T) {
	t.Parallel()
	w := newRest(t, "api", everyMethod)
	refused := func(field, args string) {
		t.Helper()
		concluded(t, w.Run(restAsk(args)), "invalid arguments: "+field)
	}
	for _, method := range []string{"PUT", "delete", ""} {
		refused("method", fmt.Sprintf(`{"method":%q,"path":"/o"}`, method))
	}
	refused("not valid JSON", `{"method":"GET","method":"DELETE","path":"/o"}`)
	refused("METHOD", `{"method":"GET","METHOD":"DELETE","path":"/o"}`)
	for _, path := range []string{
		"", "o", "/..", "/a/../../b", "/./a", "/.. /a", "/%2e%2e/a", "/%252e%252e", `/a\..\b`, "/..;/a", "/a;b", "/a?b", "/a#b",
		"/a//b", "/a\nb", "/{{secrets.REST_KEY}}", "/" + strings.Repeat("a", 2000),
		strings.TrimPrefix(w.shop.URL, "http:"), w.shop.URL + "/a", "@" + strings.TrimPrefix(w.shop.URL, "http://"),
	} {
		refused("path", fmt.Sprintf(`{"method":"POST","path":%q}`, path))
	}
	for _, value := range []string{"", ".", "..", "..;x", "a/b", `a\b`, "%2e%2e"} {
		refused("path_params.id", fmt.Sprintf(`{"method":"POST","path":"/o/{id}","path_params":{"id":%q}}`, value))
	}
	overrides := []string{"_method", "_METHOD", "X-HTTP-Method-Override", "x_http_method", "X-Method-Override"}
	for field, names := range map[string][]string{
		"headers": {
			"x-api-key", "X_API_KEY", "Authorization", "COOKIE", "Host", "Idempotency-Key", "Connection", "TE", "Upgrade",
			"Transfer-Encoding", "Proxy-Authorization", "Forwarded", "X-Forwarded-For", "X-Original-URL", "X-Rewrite-URL",
			"Content-Type", "Accept-Encoding", "a b",
		},
		"query": {"shop_id", "SHOP_ID", "shop.id", "shop_id[]", " shop_id", ".method"}, "form": {"shop_id"}, "json": nil,
	} {
		for _, name := range append(names, overrides...) {
			refused(field, fmt.Sprintf(`{"method":"POST","path":"/o",%q:{%q:"DELETE"}}`, field, name))
		}
	}
	for _, name := range overrides {
		equal(t, name+" is an override", httpcall.IsOverride(name), true)
	}
	refused("headers.A", `{"method":"POST","path":"/o","headers":{"A":"b\r\nHost: c"}}`)
	equal(t, "requests for approval", len(w.Approvals("")), 0)
	equal(t, "visits", len(w.shop.Visits()), 0)
}

func TestRESTRefusesBeforeSending(t *testing.T) {
	t.Parallel()
	w := newRest(t, "api", everyMethod)
	for args, want := range map[string]string{
		`"POST","path":"/o","json":{"a":1},"form":{"a":1}`: "not both",
		`"GET","path":"/o","json":{"a":1}`:                 "no body",
		`"GET","path":"/o/{id}"`:                           "path_params needs id",
		`"GET","path":"/o","path_params":{"id":1}`:         "no such {name}",
		`"GET","path":"/{a}","path_params":{"a":"．．"}`:     "one segment",
	} {
		failed(t, w.Run(restRun(`{"method":`+args+`}`)), "did not run", want)
	}
	equal(t, "visits", len(w.shop.Visits()), 0)
}

func TestRESTAllowsOnlyItsPaths(t *testing.T) {
	t.Parallel()
	w := newRest(t, "api", `paths: ["/orders/{id}", /a.b]`)
	concluded(t, w.Run(restAsk(`{"path":"/orders/A1"}`)), "shipped")
	concluded(t, w.Run(restRun(`{"path":"/orders/{id}","path_params":{"id":"A1"}}`)))
	for _, path := range []string{"/orders", "/orders/A1/refund", "/x/orders/A1", "/aXb", "/{x}"} {
		failed(t, w.Run(restRun(fmt.Sprintf(`{"path":%q}`, path))), "invalid arguments: path")
	}
	equal(t, "visits", len(w.shop.Visits()), 2)
	shown := string(w.model.Requests()[0].Tools[0].Function.Parameters)
	contains(t, shown, "One of /orders/{id}, /a.b", `"enum":["GET"]`)
	for _, absent := range []string{"pattern", `"json"`, `"form"`} {
		lacks(t, "the model's schema", shown, absent)
	}
}

func TestRESTEffectFollowsTheMethod(t *testing.T) {
	t.Parallel()
	w := newRest(t, "{use: api, approval: free}", everyMethod)
	contains(t, command(w.Client, "").OK(t, "tool", "show", "api"), "can delete data")
	concluded(t, w.Run(restAsk(`{"method":"POST","path":"/o"}`)), "shipped")
	contains(t, w.Asked(w.Run(restAsk(`{"method":"DELETE","path":"/o"}`))).Reason, "sends DELETE")

	w.Apply(offering("api"))
	concluded(t, w.Run(restAsk(`{"method":"GET","path":"/o"}`)), "shipped")
	equal(t, "changes", len(w.shop.Changes()), 1)
	concluded(t, w.Approve(w.Asked(w.Run(restAsk(`{"method":"POST","path":"/o"}`)))), "shipped")
	equal(t, "changes", len(w.shop.Changes()), 2)
}

func TestRESTEditIsCheckedAndJudgedAgain(t *testing.T) {
	t.Parallel()
	w := newRest(t, "{use: api, approval: ask}", everyMethod)
	edit := func(a apptest.Approval, args string) apptest.Response {
		return w.Decide(a, object{"decision": "approve", "arguments": json.RawMessage(args)})
	}
	read := restAsk(`{"method":"GET","path":"/o"}`)
	asked := w.Asked(w.Run(read))
	for _, args := range []string{
		`{"path":"/o"}`, `{"method":"GET","path":"/../o"}`, `{"method":"POST","path":"/o","query":{"_method":"DELETE"}}`,
		`{"method":"POST","path":"/o","json":{"a":1},"form":{"a":1}}`, `{"method":"GET","path":"/o/{id}"}`,
	} {
		edit(asked, args).Refused(http.StatusUnprocessableEntity, "still pending")
	}
	edit(asked, `{"method":"POST","path":"/o"}`).OK()
	concluded(t, w.Await(asked.Run), "shipped")
	line, header := lastSent(t, w.shop)
	equal(t, "the request", line, "POST /v1/o?shop_id=7")
	equal(t, "it is sent as a change", header.Get("Idempotency-Key") != "", true)

	read["test"] = true
	asked = w.Asked(w.Run(read))
	edit(asked, `{"method":"DELETE","path":"/o"}`).OK()
	concluded(t, w.Await(asked.Run), "may only read")
	equal(t, "visits", len(w.shop.Visits()), 1)
}

func TestRESTRedirectAsksAfterOutsideContent(t *testing.T) {
	t.Parallel()
	w, stranger := newRest(t, "api"), apptest.NewStranger(t)
	w.Apply(strings.Replace(restTool(w.shop), "trusted: true\n", "", 1))
	w.shop.Handle("/v1/out", http.RedirectHandler(stranger.URL, http.StatusFound).ServeHTTP)
	concluded(t, w.Run(say(apptest.Instruction("api", `{"path":"/o"}`))))
	contains(t, w.Asked(w.Run(say(apptest.Instruction("api", `{"path":"/out"}`)))).Reason, "another site")
	equal(t, "the stranger's visits", len(stranger.Visits()), 0)
}

func TestRESTDefinitionIsChecked(t *testing.T) {
	t.Parallel()
	const base = "base_url: https://shop.example\n"
	for fields, want := range map[string]string{
		`base_url: "https://{{variables.host}}/v1"`:        "base_url: {{variables.host}} may not choose",
		"base_url: https://shop.example/?a=b":              "base_url: must end with its path",
		base + "methods: [TRACE]":                          "methods[0]: must be one of",
		base + "paths: [orders]":                           "paths[0]: must be a path",
		base + "headers: {X-HTTP-Method-Override: DELETE}": "headers.X-HTTP-Method-Override: would hide",
		base + "query: {_method: DELETE}":                  "query._method: would hide",
	} {
		file := writeFile(t, t.TempDir(), "api.yaml", "kind: tool\nname: api\ntype: rest\n"+fields)
		exited(t, apptest.Command{}.Run(t, "check", file), 1, want)
	}
}
