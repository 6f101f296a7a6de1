package opensearch

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"beadle/internal/contracts/connection/connectiontest"
	"beadle/internal/contracts/connection/service"
	"beadle/internal/contracts/retriever"
	"beadle/internal/ground/definition"
)

func TestAHiddenAccessListIsNotTakenForNone(t *testing.T) {
	const unmapped, words = `{"reason": "No mapping found for [acl] in order to sort on"}`, `{"reason": "Text fields are not optimised"}`
	for name, c := range map[string]struct {
		status       int
		sorted, want string
	}{
		"absent":              {400, `{"error": {"root_cause": [` + unmapped + `]}}`, "open"},
		"hidden":              {200, `{"hits": {"hits": []}}`, "refused"},
		"hidden, as words":    {400, `{"error": {"root_cause": [` + unmapped + `,` + words + `]}}`, "refused"},
		"hidden in one index": {200, `{"_shards": {"failures": [{"reason": ` + unmapped + `}]}}`, "refused"},
		"not to be told":      {403, `{"error": {"root_cause": [{"reason": "no permissions"}]}}`, "failed"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := `{"fields": {}}`
			if strings.HasSuffix(r.URL.Path, "/_search") {
				w.WriteHeader(c.status)
				answer = c.sorted
			}
			_, _ = io.WriteString(w, answer)
		}))
		t.Cleanup(server.Close)
		x := index{Spec: Variant(nil).New().(*Spec), client: &service.Client{Net: connectiontest.Loopback(t), Explain: explain}, base: server.URL}
		x.Index = "notes"
		warnings, err := x.listWarnings(t.Context())
		got := "open"
		if err != nil {
			got = "failed"
		} else if slices.Contains(warnings, retriever.Unrestricted(usualACL)) {
			got = "refused"
		}
		if got != c.want {
			t.Errorf("%s: got %q, %v; want it %s", name, warnings, err, c.want)
		}
	}
}

func TestAnOAuthClientNeedsItsTokenURL(t *testing.T) {
	const doc = `{kind: knowledge, name: k, type: opensearch, url: "https://search.example", index: i, client_id: a, client_secret: "{{secrets.S}}"}`
	_, problems := definition.NewKinds(definition.NewFamily("knowledge", "type", Variant(nil))).CheckAlone(definition.File{Data: []byte(doc)})
	if err := problems.Err(); err == nil || !strings.Contains(err.Error(), "token_url: is required") {
		t.Errorf("got %v", err)
	}
}
