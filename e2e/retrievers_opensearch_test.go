package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/contracts/retriever/retrievertest"
)

// searchIndex is a new index's name, on the server that BEADLE_TEST_OPENSEARCH names or else on a stand-in.
type searchIndex struct {
	*apptest.Client
	url, name string
	// meddle, if set, answers in the server's place when it returns true.
	meddle atomic.Pointer[func(w http.ResponseWriter, r *http.Request, server http.Handler) bool]
}

func newSearchIndex(t *testing.T) *searchIndex {
	address := os.Getenv("BEADLE_TEST_OPENSEARCH")
	if address == "" {
		address = standIn(t, (&openSearch{}).answer)
	}
	target, err := url.Parse(address)
	must(t, err)
	x, server := &searchIndex{name: "beadle-" + strings.ToLower(rand.Text())}, httputil.NewSingleHostReverseProxy(target)
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if meddle := x.meddle.Load(); meddle == nil || !(*meddle)(w, r, server) {
			r.Header.Del("Authorization")
			server.ServeHTTP(w, r)
		}
	}))
	x.url, x.Client = relay.URL, apptest.NewClient(t, relay.URL, "").With("Content-Type", "application/json")
	t.Cleanup(relay.Close)
	t.Cleanup(func() {
		x.meddle.Store(nil)
		r, _ := http.NewRequest(http.MethodDelete, "/"+x.name, nil)
		server.ServeHTTP(httptest.NewRecorder(), r)
	})
	return x
}

func (x *searchIndex) define(w world, more string) {
	w.defineStore("type: opensearch, url: %q, index: %s, %s", x.url, x.name, more)
}

func (x *searchIndex) count() int {
	return apptest.Decode[struct{ Count int }](x.Do("POST /"+x.name+"/_count", object{})).Count
}

// The index is someone else's, whose texts OpenSearch has mapped by itself: as words, with a keyword field below.
func TestOpenSearch(t *testing.T) {
	t.Parallel()
	w, x := withStores(t, apptest.Clerk), newSearchIndex(t)
	x.define(w, "")
	contains(t, w.testStore(), "does not exist")
	w.Do("POST "+policies+"/search", object{"query": "x"}).Refused(502, x.name+" does not exist")

	x.Do("PUT /"+x.name, object{"settings": object{"index.knn": true}, "mappings": object{"properties": object{
		"embedding": object{"type": "knn_vector", "dimension": retrievertest.Dimensions, "method": object{"name": "hnsw", "engine": "lucene", "space_type": "l2"}},
		"words":     object{"type": "text"},
		"grants":    object{"type": "nested", "properties": object{"to": object{"type": "keyword"}}},
	}}}).OK()
	var lines strings.Builder
	for _, k := range keptCorpus() {
		record := k.with(object{"embedding": k.vector, "metadata": object{"lang": k.fields["lang"]}})
		delete(record, "lang")
		doc, _ := json.Marshal(record)
		fmt.Fprintf(&lines, "{\"index\":{\"_id\":%q}}\n%s\n", k.id, doc)
	}
	contains(t, x.Do("POST /"+x.name+"/_bulk?refresh=true", strings.NewReader(lines.String())).OK().Body, `"errors":false`)

	x.define(w, "embedding: vectors, metric: euclidean, fields: {vector: embedding}")
	retrievertest.Run(t, retrievertest.Subject{Search: w.searchStore, Meaning: true, Words: true, Cosines: true})
	contains(t, w.testStore(), "with 135 records")
	x.define(w, "fields: {acl: words}")
	w.Do("POST "+policies+"/search", object{"query": "x"}).Refused(502, "words is cut into words")
	x.define(w, "fields: {acl: grants.to}")
	w.Do("POST "+policies+"/search", object{"query": "x"}).Refused(502, "grants is nested")
	x.define(w, "fields: {acl: title.readers}") // as in a text that holds JSON
	w.Do("POST "+policies+"/search", object{"query": "paid"}).Refused(502, "did not apply the access lists")
	x.define(w, "fields: {acl: raeders}")
	contains(t, w.testStore(), "No record has an access list in raeders")
	w.Do("POST "+policies+"/search", object{"query": "return"}).Refused(502, "No record has an access list")

	w.onAWS(x.url)
	x.define(w, "sign: aoss")
	x.meddle.Store(new(func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		equal(t, "the signature", []string{signerOf(r, "eu-west-1/aoss"), fmt.Sprint(len(r.Header.Get("X-Amz-Content-Sha256")))}, []string{"OWN", "64"})
		if strings.HasSuffix(r.URL.Path, "_search") {
			fmt.Fprint(w, `{"_shards": {"failed": 1, "failures": [{"reason": {"type": "io_exception", "reason": "a disk broke"}}]}, "hits": {"hits": []}}`)
		}
		return strings.HasSuffix(r.URL.Path, "_search")
	}))
	w.Do("POST "+policies+"/search", object{"query": "x"}).Refused(502, "a disk broke")
}

func TestOpenSearchPassesTheSuiteOnWhatWasUploaded(t *testing.T) {
	t.Parallel()
	w, x := withStores(t, apptest.Clerk), newSearchIndex(t)
	x.define(w, `user: admin, password: "{{secrets.KEY}}"`)
	var documents []object
	for _, r := range retrievertest.Corpus() {
		metadata := object{"year": r.Year}
		if r.Lang != "" {
			metadata["lang"] = r.Lang
		}
		documents = append(documents, object{"name": r.Document, "text": r.Text, "tags": append([]string{}, r.Tags...), "acl": append([]string{}, r.ACL...), "metadata": metadata})
	}
	equal(t, "an upload", w.add(documents...)[0], state{Name: "returns.md", Status: "ready", Chunks: 1})
	equal(t, "an empty one", w.add(documents[0], object{"name": "blank", "text": " "})[1].Error, "it holds no text")
	// An upload of text has no title or page.
	w.Do("DELETE "+policies+"/documents/returns.md", nil).OK()
	w.Do("DELETE "+policies+"/documents/returns.md", nil).Refused(404, "no document")
	x.Do("PUT /"+x.name+"/_create/own?refresh=true", object{
		"document": "returns.md", "title": "Returns", "page": 3, "text": documents[0]["text"], "tags": documents[0]["tags"], "metadata": documents[0]["metadata"],
	}).OK()
	retrievertest.Run(t, retrievertest.Subject{Search: w.searchStore, Words: true})
	w.Do("POST "+policies+"/documents?keep_labels=true", object{"documents": documents[:1]}).Refused(422, "outside store")
}

func TestOpenSearchAsASink(t *testing.T) {
	t.Parallel()
	w, x := withStores(t, apptest.Clerk), newSearchIndex(t)
	x.define(w, "trusted: true, embedding: vectors, chunks: {size: 32, overlap: 0}, mask: [email]")
	sink := func(name, fields string) string {
		return drawn(name, "s: {type: sink, use: knowledge/policies, "+fields+"}", "start s end")
	}
	w.Apply(sink("keep", "name: note.md, tags: [notes], acl: ['{{user}}']") + sink("replace", "name: note.md, replace: true, acl: []") +
		drawn("each", "s: {type: split, by: words, size: 1}, k: {type: sink, use: knowledge/policies, name: same.txt}, m: {type: merge}", "start s k m end") +
		drawn("search", "get: {type: knowledge, use: policies, top_k: 1}, "+payAfter, "start get pay end"))
	equal(t, "before the index is made", w.finds(object{}), "")

	long := strings.Repeat("A return is paid within thirty days of its arrival at our warehouse. ", 6) + "Ask ann@shop.example."
	failed(t, w.Run(toFlow("keep", long)), "readers is empty") // and not open to all
	keep := withField(toFlow("keep", long), "user", "u1")
	// The first bulk request is stored, but its answer is lost. Of the second, one record is turned away for now.
	var bulks atomic.Int64
	x.meddle.Store(new(func(w http.ResponseWriter, r *http.Request, server http.Handler) bool {
		switch {
		case !strings.HasSuffix(r.URL.Path, "_bulk") || bulks.Add(1) > 2:
			return false
		case bulks.Load() == 1:
			server.ServeHTTP(httptest.NewRecorder(), r)
			apptest.Drop(w, r)
		}
		fmt.Fprint(w, `{"errors": true, "items": [{"index": {"status": 201}}, {"index": {"status": 429, "error": {"type": "rejected_execution_exception"}}}]}`)
		return true
	}))
	concluded(t, w.Run(keep))
	chunks := x.count()
	equal(t, "requests, and several chunks", []any{bulks.Load(), chunks > 2}, []any{int64(3), true})
	concluded(t, w.Run(keep)) // as after a crash
	equal(t, "chunks after doing it again", x.count(), chunks)
	equal(t, "for others, and for its reader", []string{w.finds(object{"user": "u2"}), w.finds(object{"user": "u1", "tags": []string{"notes"}})}, []string{"", "note.md"})
	equal(t, "by meaning", w.search("refund", object{"user": "u1", "min_similarity": 0.2})[0].Document, "note.md")
	contains(t, fmt.Sprint(w.search("ask", object{"user": "u1"})), "Ask [email]")

	concluded(t, w.Run(toFlow("replace", "Parcels come by pigeon.")))
	equal(t, "chunks after a shorter one", x.count(), 1)
	equal(t, "a run that reads our own data", w.Run(toFlow("search", "pigeon")).Status, "done")
	concluded(t, w.Run(attach(withField(toFlow("keep", "Send a walrus."), "user", "u1"), object{"text": "outside"})))
	equal(t, "chunks after another of its name", x.count(), 2)
	equal(t, "a run that reads outside content", w.Run(withField(toFlow("search", "walrus"), "user", "u1")).Status, "waiting")
	concluded(t, w.Run(toFlow("each", "one two three four")))
	equal(t, "chunks after four at once", x.count(), 6)

	w.add(object{"name": "a", "text": "x", "metadata": object{"year": 2020}})
	w.Do("POST "+policies+"/documents", object{"documents": []object{{"name": "b", "text": "x", "metadata": object{"year": "soon"}}}}).
		Refused(502, "1 of 1 records failed", "mapper_parsing_exception", "metadata.year")
}

func TestOpenSearchKeepsTheReadersOfWhatIsReplaced(t *testing.T) {
	t.Parallel()
	w, x := withStores(t, apptest.Clerk), newSearchIndex(t)
	x.define(w, "embedding: vectors")
	w.add(object{"name": "pay.md", "text": "A return is paid.", "acl": []string{"u1"}})
	w.add(object{"name": "pay.md", "text": "A return is paid at once."})
	equal(t, "for others, and for its reader", []string{w.finds(object{"user": "u2"}), w.finds(object{"user": "u1"})}, []string{"", "pay.md"})
	w.add(object{"name": "pay.md", "text": "A return is paid to all.", "acl": []string{}})
	equal(t, "once it is opened", w.finds(object{"user": "u2"}), "pay.md")
}

func TestOpenSearchReplacesADocumentBehindAnAlias(t *testing.T) {
	t.Parallel()
	if os.Getenv("BEADLE_TEST_OPENSEARCH") == "" {
		t.Skip("it needs OpenSearch; run scripts/systems opensearch")
	}
	w, x := withStores(t, apptest.Clerk), newSearchIndex(t)
	x.Do("PUT /"+x.name+"-000001", object{"aliases": object{x.name: object{"is_write_index": true}}}).OK()
	x.define(w, "")
	w.add(object{"name": "pay.md", "text": "Handbook: the old salaries."})
	x.Do("POST /"+x.name+"/_rollover", object{}).OK()
	w.add(object{"name": "pay.md", "text": "Handbook: the new salaries.", "acl": []string{"Pay Roll"}})
	equal(t, "records", x.count(), 1)
	found := func(user string) int { return len(w.search("salaries", object{"user": user})) }
	equal(t, "for others, and for its reader", []int{found("pay"), found("Pay Roll")}, []int{0, 1})

	x.Do("POST /"+x.name+"/_rollover", object{"mappings": object{"properties": object{"acl": object{"type": "text"}}}}).OK()
	w.Do("POST "+policies+"/search", object{"query": "x"}).Refused(502, "acl is a keyword in only some")
	x.Do(fmt.Sprintf("DELETE /%[1]s-000001,%[1]s-000002,%[1]s-000003", x.name), nil).OK()
}
