package e2e

import (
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
}

func newEmbeddings(t *testing.T) *embeddings {
	e := &embeddings{Shop: apptest.NewShop(t)}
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
		if status := e.status.Load(); status != 0 || strings.Contains(fmt.Sprint(asked.Input), "poison") {
			http.Error(w, `{"error": {"message": "no vectors today"}}`, int(max(status, http.StatusBadRequest)))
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
