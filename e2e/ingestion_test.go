package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"beadle/internal/apptest"
)

// embeddings is a provider whose vectors count letters, in as many dimensions as its model's name says.
type embeddings struct {
	*apptest.Shop
	texts  atomic.Int64
	status atomic.Int64
	// refuses is a phrase for which it fails.
	refuses atomic.Pointer[string]
}

func newEmbeddings(t *testing.T) *embeddings {
	e := &embeddings{Shop: apptest.NewShop(t)}
	e.refuses.Store(new("poison"))
	e.Handle("/embeddings", func(w http.ResponseWriter, r *http.Request) {
		var (
			asked struct {
				Model string
				Input []string
			}
			size int
			data []object
		)
		_ = json.NewDecoder(r.Body).Decode(&asked)
		if status := e.status.Load(); status != 0 || strings.Contains(fmt.Sprint(asked.Input), *e.refuses.Load()) {
			http.Error(w, `{"error": {"message": "no vectors today"}}`, int(cmp.Or(status, http.StatusUnprocessableEntity)))
			return
		}
		_, _ = fmt.Sscanf(asked.Model, "d%d", &size)
		for i, text := range asked.Input {
			vector := make([]int, size)
			for _, letter := range text {
				vector[int(letter)%size]++
			}
			data = append(data, object{"index": i, "embedding": vector})
		}
		e.texts.Add(int64(len(data)))
		_ = json.NewEncoder(w).Encode(object{"data": data})
	})
	return e
}

func (e *embeddings) define(size int) string {
	return fmt.Sprintf("{kind: model, name: vectors, provider: openai-compatible, base_url: %q, model: d%d}", e.URL, size)
}

func numbered(n int) (documents []object) {
	for i := range n {
		documents = append(documents, object{"name": fmt.Sprint("d", i), "text": fmt.Sprint("Document number ", i)})
	}
	return documents
}

func TestChangingTheEmbedderIndexesAgain(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w, e := newWorld(t, db, apptest.Clerk), newEmbeddings(t)
		w.Apply(e.define(16))
		withPolicies(w, "embedding: vectors, rows: {}", append(numbered(3), object{"name": "t.csv", "text": "a,b\n1,2\n3,4"})...)
		equal(t, "texts embedded", e.texts.Load(), 5)
		w.add(object{"name": "t.csv", "text": "a,b\n5,6\n1,2\n3,4"})
		equal(t, "with one more row", e.texts.Load(), 6)

		gate := e.Hold("/embeddings")
		w.Apply(e.define(24))
		gate.Await(1)
		equal(t, "waiting", w.standing().Reindexing, 4)
		equal(t, "by words meanwhile", w.search("number 2", object{"vector_weight": 0})[0].Document, "d2")
		gate.Open()
		w.settled(t)
		equal(t, "by vectors", w.finds(object{"keyword_weight": 0}), "d0 d1 d2 t.csv")
	})
}

func TestIngestionOutlivesACrash(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		p, e := apptest.Spawn(t, db), newEmbeddings(t)
		w, gate := world{Node: &apptest.Node{Client: p.Client}}, e.Hold("/embeddings")
		w.Apply(e.define(16))
		withPolicies(w, "embedding: vectors")
		equal(t, "status", w.Do("POST "+policies+"/documents", object{"documents": numbered(150)}).Status, http.StatusAccepted)
		gate.Await(1)
		p.Kill()
		gate.Open()
		p.Start()
		w.Client = p.Client
		equal(t, "ready", w.settled(t).Ready, 150)
		equal(t, "chunks", len(w.search("document", object{"top_k": 1000})), 150)
	})
}

func TestDocumentThatChangesWhileItIsEmbedded(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w, e := newWorld(t, db, apptest.Clerk), newEmbeddings(t)
		w.Apply(e.define(16))
		withPolicies(w, "embedding: vectors")
		gate := e.Hold("/embeddings")
		w.Do("POST "+policies+"/documents", object{"documents": numbered(3)}).OK()
		gate.Await(1)
		w.Do("DELETE "+policies+"/documents/d0", nil).OK()
		w.Do("POST "+policies+"/documents", object{"documents": []object{{"name": "d1", "text": "Now secret", "acl": []string{"staff"}}}}).OK()
		gate.Open()
		equal(t, "ready", w.settled(t).Ready, 2)
		equal(t, "found", w.finds(object{}), "d2")
	})
}

func TestEmbeddersFailureLosesNothing(t *testing.T) {
	t.Parallel()
	w, e := newWorld(t, apptest.SQLite(t), apptest.Clerk), newEmbeddings(t)
	w.Apply(e.define(16))
	withPolicies(w, "embedding: vectors")
	e.status.Store(http.StatusUnauthorized)
	w.Do("POST "+policies+"/documents?wait=true", object{"documents": numbered(2)}).Refused(http.StatusServiceUnavailable, "no vectors today", "api_key")
	w.Do("POST "+policies+"/search", object{"query": "a"}).Refused(http.StatusBadGateway, "no vectors today")

	e.status.Store(0)
	states := w.add(object{"name": "bad", "text": "poison"}, object{"name": "good", "text": "fine"})
	equal(t, "statuses", []string{states[0].Status, states[1].Status}, []string{"failed", "ready"})
	equal(t, "found", w.finds(object{}), "d0 d1 good")
}

// hosted starts a world whose base has these fields and documents, on an embedder that the test controls.
func hosted(t *testing.T, db apptest.Database, fields string, documents ...object) (world, *embeddings) {
	w, e := newWorld(t, db, librarian), newEmbeddings(t)
	w.Apply(e.define(16))
	return withPolicies(w, "embedding: vectors, "+fields, documents...), e
}

func (w world) texts(query string) (all []string) {
	for _, p := range w.search(query, object{"vector_weight": 0, "top_k": 1000}) {
		all = append(all, p.Row+" "+p.Text)
	}
	return all
}

func TestTableIsReplacedWholeOrNotAtAll(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		table := func(word string) object {
			text := "id,note\n"
			for i := range 200 {
				text += fmt.Sprintf("r%d,%s\n", i, word)
			}
			return object{"name": "t.csv", "text": text}
		}
		w, _ := hosted(t, db, "rows: {key: id}", table("public"))
		bad := object{"name": "t.csv", "acl": []string{"hr"}, "text": table("salary")["text"].(string) + "z,poison\n"}
		w.Do("POST "+policies+"/documents?wait=true", object{"documents": []object{bad}}).Refused(http.StatusUnprocessableEntity)
		withPolicies(w, "embedding: vectors, rows: {key: id}, chunks: {size: 128}").settled(t)
		equal(t, "old and new rows", []int{len(w.texts("public")), len(w.texts("salary"))}, []int{200, 0})
		w.add(table("fresh"))
		equal(t, "after a good replacement", []int{len(w.texts("public")), len(w.texts("fresh"))}, []int{0, 200})
	})
}

func TestNewMaskAndColumnsReachWhatIsStored(t *testing.T) {
	t.Parallel()
	w, e := hosted(t, apptest.SQLite(t), "rows: {key: email}",
		object{"name": "t.csv", "text": "email,ssn,pay,team\none@example.com,,10,red\ntwo@example.com,,20,blue"},
		object{"name": "note", "text": "Team mail goes to one@example.com"})
	e.refuses.Store(new("mail goes")) // which must not keep the old text searchable
	withPolicies(w, "embedding: vectors, mask: [email, us_ssn], rows: {key: email, columns: [ssn, team]}").settled(t)
	w.Do("POST "+policies+"/tables/t.csv/rows", object{"cells": object{"email": "three@example.com", "ssn": 536221234, "team": "green"}}).OK()
	found := w.texts("team")
	equal(t, "found", len(found), 4)
	for _, gone := range []string{"example.com", "536221234", "pay"} {
		lacks(t, "the results", fmt.Sprint(found), gone)
	}
	contains(t, w.Do("GET "+policies+"/documents/note", nil).Body, "words alone")
}

func TestNewBaseInheritsNothingAndLosesNothing(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w, e := hosted(t, db, "", numbered(300)...)
		gate := e.Hold("/embeddings")
		w.Do("POST "+policies+"/documents", object{"documents": []object{{"name": "late", "text": "late"}}}).OK()
		gate.Await(1)
		w.Do("DELETE /api/v1/definitions/knowledge/policies", nil).OK()
		withPolicies(w, "embedding: vectors")
		equal(t, "at once", w.texts("document"), nil)
		gate.Open()
		equal(t, "an upload like an old one", w.add(numbered(1)...)[0], state{Name: "d0", Status: "ready", Chunks: 1})
		equal(t, "found", w.finds(object{}), "d0")
	})
}

func TestPinnedBaseIsSearchedWithItsPresentEmbedder(t *testing.T) {
	t.Parallel()
	w, e := hosted(t, apptest.SQLite(t), "", numbered(1)...)
	w.Apply("{kind: agent, name: support, model: main, knowledge: {use: [policies@1], keyword_weight: 0}}")
	w.Apply(strings.Replace(e.define(24), "vectors", "wider", 1))
	withPolicies(w, "embedding: wider").settled(t)
	equal(t, "citations", documentsOf(w.Run(say("anything"))), []string{"d0"})
}
