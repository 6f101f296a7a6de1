package e2e

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"beadle/internal/apptest"
	"beadle/internal/contracts/retriever"
	"beadle/internal/contracts/retriever/retrievertest"
)

// These stand-ins are written from the API models in botocore.

func (w world) onAWS(url string) {
	w.Apply(fmt.Sprintf(`{kind: connection, name: aws, type: aws, region: eu-west-1, endpoint: %q, access_key_id: OWN, secret_access_key: "{{secrets.KEY}}"}`, url))
}

var signedFor = regexp.MustCompile(`Credential=(\w+)/\d+/([\w/-]+)/aws4_request`)

// signerOf returns the key that signed a request, if it did so for a region and service.
func signerOf(r *http.Request, scope string) string {
	if m := signedFor.FindStringSubmatch(r.Header.Get("Authorization")); m != nil && m[2] == scope {
		return m[1]
	}
	return ""
}

func awsRefusal(status int, kind, message string) (int, any) {
	return status, object{"__type": kind, "message": message}
}

// awsPage gives a list in pages of at most 100, of which the first is empty.
func awsPage(key string, found []object, token gjson.Result, size int64) (int, any) {
	if size > 100 {
		return awsRefusal(http.StatusBadRequest, "ValidationException", "at most 100")
	} else if !token.Exists() {
		return http.StatusOK, object{key: []any{}, "nextToken": "0"}
	}
	end := min(token.Int()+size, int64(len(found)))
	page := object{key: found[token.Int():end]}
	if end < int64(len(found)) {
		page["nextToken"] = fmt.Sprint(end)
	}
	return http.StatusOK, page
}

var awsOrders = map[string]string{"greaterThan": "gt", "greaterThanOrEquals": "gte", "lessThan": "lt", "lessThanOrEquals": "lte"}

func bedrockPasses(filter gjson.Result, fields object) bool {
	passes := func(inner gjson.Result) bool { return bedrockPasses(inner, fields) }
	op, inner := onlyMember(filter)
	field, value := fields[inner.Get("key").Str], inner.Get("value")
	_, isList := field.([]any)
	switch op {
	case "":
		return true
	case "andAll":
		return len(inner.Array()) > 1 && allOf(inner, passes)
	case "orAll":
		return len(inner.Array()) > 1 && slices.ContainsFunc(inner.Array(), passes)
	case "equals", "in", "listContains":
		return isList == (op == "listContains") && value.IsArray() == (op == "in") && compares(field, "eq", value)
	case "notEquals":
		return !compares(field, "eq", value)
	}
	return compares(field, awsOrders[op], value)
}

// bedrockCorpus has each record's source and page under these names.
func bedrockCorpus(source, page string) []kept {
	corpus := keptCorpus()
	for _, k := range corpus {
		if k.fields["acl"] == nil {
			k.fields["acl"] = []any{"*"}
		}
		k.fields[source], k.fields[page] = k.fields["document"], k.fields["page"]
		delete(k.fields, "document")
		delete(k.fields, "page")
	}
	return corpus
}

func bedrockBases() storeAnswer {
	corpora := map[string][]kept{
		"vectorSearchConfiguration":  bedrockCorpus("x-amz-bedrock-kb-source-uri", "x-amz-bedrock-kb-document-page-number"),
		"managedSearchConfiguration": bedrockCorpus("_source_uri", "_excerpt_page_number"),
	}
	return func(r *http.Request, body gjson.Result) (int, any) {
		kind, settings := onlyMember(body.Get("retrievalConfiguration"))
		switch wanted := map[string]string{"VECTORS123": "vectorSearchConfiguration", "MANAGED123": "managedSearchConfiguration"}[strings.Split(r.URL.Path, "/")[2]]; {
		case signerOf(r, "eu-west-1/bedrock") != "OWN":
			return awsRefusal(http.StatusForbidden, "AccessDeniedException", "not signed")
		case strings.Contains(r.URL.Path, "TABLES1234"): // a base of structured data, to which no filter applies
			row := []object{{"columnName": "salary", "columnValue": "90000"}}
			return http.StatusOK, object{"retrievalResults": []object{{"content": object{"row": row}, "location": object{"type": "SQL"}}}}
		case wanted == "":
			return awsRefusal(http.StatusNotFound, "ResourceNotFoundException", "no such base")
		case kind != wanted:
			return awsRefusal(http.StatusBadRequest, "ValidationException", kind+" is not supported; use "+wanted)
		}
		var found []object
		for _, k := range ranked(corpora[kind], func(k kept) bool { return bedrockPasses(settings.Get("filter"), k.fields) }, byMeaning(body.Get("retrievalQuery.text").Str), 1000) {
			metadata := k.with(nil)
			delete(metadata, "text")
			found = append(found, object{"content": object{"text": k.fields["text"]}, "metadata": metadata, "score": k.score,
				"location": object{"type": "WEB", "webLocation": object{"url": "https://shop.example/" + k.id}}})
		}
		return awsPage("retrievalResults", found, body.Get("nextToken"), settings.Get("numberOfResults").Int())
	}
}

func TestBedrockKnowledgeBases(t *testing.T) {
	t.Parallel()
	w := withStores(t, apptest.Clerk)
	w.Do("POST /api/v1/apply", "{kind: knowledge, name: policies, type: bedrock, id: VECTORS123}").Refused(422, "no AWS credentials")
	w.onAWS(standIn(t, busyAtFirst(http.StatusTooManyRequests, bedrockBases())))
	for _, id := range []string{"VECTORS123", "MANAGED123"} {
		w.defineStore("type: bedrock, id: %s, fields: {title: title, tags: tags, acl: acl}", id)
		retrievertest.Run(t, retrievertest.Subject{Search: w.searchStore, Meaning: true})
	}
	w.defineStore("type: bedrock, id: 'arn:aws:bedrock:eu-west-1:123456789012:knowledge-base/TABLES1234'")
	equal(t, "a row", w.search("pay", object{})[0].Text, "salary: 90000")
	w.defineStore("type: bedrock, id: TABLES1234, fields: {acl: acl}")
	w.Do("POST "+policies+"/search", object{"query": "pay"}).Refused(502, "did not apply the access lists in acl")
	w.Do("POST /api/v1/apply", "{kind: knowledge, name: policies, type: bedrock, id: my-manuals}").Refused(422, "id")

	w.defineStore("type: bedrock, id: MANAGED123, fields: {document: none}, search: {top_k: 2, metadata: {lang: de}}")
	contains(t, w.testStore(), "MANAGED123")
	equal(t, "a managed base, with a fixed filter", w.finds(object{"metadata": object{"lang": []string{"de", "en"}}}), "https://shop.example/2")
	w.defineStore("type: bedrock, id: NOTHING123")
	w.Do("POST "+policies+"/test", nil).Refused(502, "ResourceNotFoundException")
}

const (
	qID       = "11111111-2222-3333-4444-555555555555"
	qSignInTo = "arn:aws:sso::123456789012:application/ssoins-1/apl-1"
)

// qBusiness stands in for STS and Identity Center too. A code, and all that it leads to, spells out who its user is.
type qBusiness struct {
	// life is how many seconds a sign-in lasts until it must be refreshed, and ended that this is refused.
	life, refreshes atomic.Int64
	ended           atomic.Bool
	corpus          []kept
}

func (q *qBusiness) answer(r *http.Request, body gjson.Result) (int, any) {
	switch r.URL.RequestURI() {
	case "/":
		if signerOf(r, "eu-west-1/sts") != "OWN" || r.FormValue("Tags.member.1.Key")+"="+r.FormValue("Tags.member.1.Value") != "qbusiness-dataaccessor:ExternalId=t1" {
			return http.StatusForbidden, "<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>"
		}
		return http.StatusOK, fmt.Sprintf("<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ROLE%s</AccessKeyId><SecretAccessKey>s3cr3t</SecretAccessKey>"+
			"<Expiration>%s</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>",
			r.FormValue("ProvidedContexts.member.1.ContextAssertion"), time.Now().Add(time.Hour).Format(time.RFC3339))
	case "/token?aws_iam=t":
		if signerOf(r, "us-west-2/sso-oauth") != "ROLE" || body.Get("clientId").Str != qSignInTo {
			return awsRefusal(http.StatusBadRequest, "AccessDeniedException", "")
		}
		token := object{"expiresIn": q.life.Load()}
		switch code, grant := body.Get("code").Str, body.Get("grantType").Str; {
		case grant == "authorization_code" && strings.HasSuffix(body.Get("redirectUri").Str, "/oauth/callback"):
			token["refreshToken"], token["awsAdditionalDetails"] = code, object{"identityContext": code}
		case grant == "refresh_token" && !q.ended.Load():
			q.refreshes.Add(1)
			token["idToken"] = "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"sts:identity_context":`+body.Get("refreshToken").Raw+`}`)) + ".x"
		default:
			return awsRefusal(http.StatusBadRequest, "InvalidGrantException", "")
		}
		return http.StatusOK, token
	}
	who, err := hex.DecodeString(strings.TrimPrefix(signerOf(r, "eu-west-1/qbusiness"), "ROLE"))
	if len(who) == 0 || err != nil || r.URL.Path != "/applications/"+qID+"/relevant-content" || body.Get("contentSource.retriever.retrieverId").Str != qID {
		return awsRefusal(http.StatusForbidden, "AccessDeniedException", "no identity")
	}
	var found []object
	for _, k := range ranked(q.corpus, func(k kept) bool {
		readable := k.fields["acl"] == nil || compares(k.fields["acl"], "eq", gjson.ParseBytes(who))
		return readable && qPasses(body.Get("attributeFilter"), k.with(object{"_document_id": k.fields["document"]}))
	}, byMeaning(body.Get("queryText").Str), 1000) {
		found = append(found, object{
			"content": k.fields["text"], "documentId": k.fields["document"], "documentTitle": k.fields["title"],
			"scoreAttributes": object{"scoreConfidence": []string{"LOW", "MEDIUM", "HIGH", "VERY_HIGH"}[int(k.score*3.99)]},
			"documentAttributes": []object{
				{"name": "year", "value": object{"longValue": k.fields["year"]}}, {"name": "_excerpt_page_number", "value": object{"longValue": k.fields["page"]}},
			},
		})
	}
	return awsPage("relevantContent", found, body.Get("nextToken"), body.Get("maxResults").Int())
}

func qPasses(filter gjson.Result, fields object) bool {
	passes := func(inner gjson.Result) bool { return qPasses(inner, fields) }
	op, inner := onlyMember(filter)
	kind, value := onlyMember(inner.Get("value"))
	switch op {
	case "":
		return true
	case "andAllFilters":
		return allOf(inner, passes)
	case "orAllFilters":
		return slices.ContainsFunc(inner.Array(), passes)
	case "notFilter":
		return !passes(inner)
	}
	return (kind == "stringListValue") == (op == "containsAny") && compares(fields[inner.Get("name").Str], cmp.Or(awsOrders[op], "eq"), value)
}

// signInToQ has a user sign in, as someone whom Identity Center knows by some names.
func (w world) signInToQ(t *testing.T, user string, names ...string) apptest.Response {
	link, err := url.Parse(apptest.Decode[struct{ URL string }](w.Do("POST "+policies+"/connect", object{"user": user})).URL)
	must(t, err)
	equal(t, "the page", []string{link.Path, link.Query().Get("client_id"), link.Query().Get("response_type")}, []string{"/authorize", qSignInTo, "code"})
	who, _ := json.Marshal(names)
	return w.Do(fmt.Sprintf("GET /api/v1/oauth/callback?state=%s&code=%x", link.Query().Get("state"), who), nil)
}

func TestQBusiness(t *testing.T) {
	t.Parallel()
	w, q := withStores(t, apptest.Clerk), &qBusiness{corpus: keptCorpus()}
	q.life.Store(3600)
	w.onAWS(standIn(t, q.answer))
	base := fmt.Sprintf(`{kind: knowledge, name: policies, type: qbusiness, application: %s, retriever: %[1]s, fields: {tags: tags},
		identity_center: {application: %q, region: us-west-2, role_arn: "arn:aws:iam::123456789012:role/q", tenant: t1}}`, qID, qSignInTo)
	w.Do("POST /api/v1/apply", strings.Replace(base, "tags: tags", "acl: readers", 1)).Refused(422, "fields.acl", "its own access lists")
	w.Apply(base + "\n---\n" + drawn("ask", "k: {type: knowledge, use: policies}", "start k end"))
	contains(t, w.testStore(), "role/q", "No search was tried")
	search := func(user string) apptest.Response {
		return w.Do("POST "+policies+"/search", object{"query": "salaries", "user": user})
	}
	search("ann").Refused(403, "must sign in")
	contains(t, w.events(w.Run(withField(toFlow("ask", "pay"), "user", "ann"))), `{"connect":"knowledge/policies"}`)
	failed(t, w.Run(toFlow("ask", "pay")), "name one as user")

	retrievertest.Run(t, retrievertest.Subject{Meaning: true, Search: func(query string, settings object) ([]retriever.Passage, error) {
		user, _ := settings["user"].(string)
		groups, _ := settings["groups"].([]string)
		w.signInToQ(t, user, append(groups, user)...).OK()
		return w.searchStore(query, settings)
	}})

	q.life.Store(1) // which is too short to be used
	w.signInToQ(t, "ann", "staff-eu").OK()
	w.signInToQ(t, "bob", "bob").OK()
	contains(t, search("ann").OK().Body, "pay.md")
	lacks(t, "what another finds", search("bob").OK().Body, "pay.md")
	equal(t, "refreshed", q.refreshes.Load() >= 2, true)

	slack := services["slack"](t)
	w.SetSecret("SERVICE_KEY", apptest.ServiceKey)
	w.Apply("{kind: agent, name: support, model: main, knowledge: {use: [policies], when: always}}\n---\n" + slack.Channel("support"))
	w.signInToQ(t, slack.User(1), "staff-eu").OK()
	for i, inGroup := range []bool{false, true} {
		slack.Post(w.Client, incoming{ID: i + 1, Person: 1, Text: "salaries", InGroup: inGroup}).OK()
		slack.Await(i + 1)
		equal(t, "model calls, and whether the last was shown a document", []any{len(w.model.Requests()), strings.Contains(w.model.Last().Body, "pay.md")}, []any{i + 1, !inGroup})
	}
	w.Apply("{kind: agent, name: support, model: main}")

	w.Do("POST "+policies+"/disconnect", object{"user": "bob"}).OK()
	search("bob").Refused(403, "must sign in")
	q.ended.Store(true)
	search("ann").Refused(403, "must sign in")

	search("u9").OK()
	w.Do("DELETE /api/v1/definitions/flow/ask", nil).OK()
	w.Do("DELETE /api/v1/definitions/knowledge/policies", nil).OK()
	w.Apply(base)
	search("u9").Refused(403, "must sign in")
}
