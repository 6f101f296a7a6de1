package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"beadle/internal/apptest"
)

const base = "/api/v1/knowledge/k"

// lines reads a file of the Cranfield collection, or skips the benchmark.
func lines[T any](b *testing.B, name string) (all []T) {
	file, err := os.Open("../../shared/data/cranfield/" + name)
	if err != nil {
		b.Skip("this needs the Cranfield collection: ", err)
	}
	defer file.Close()
	for decoder := json.NewDecoder(bufio.NewReader(file)); decoder.More(); {
		var item T
		if err := decoder.Decode(&item); err != nil {
			b.Fatal(err)
		}
		all = append(all, item)
	}
	return all
}

type abstract struct{ ID, Text string }

type question struct {
	Text     string
	Relevant []string
}

type found struct{ Document string }

// ndcg scores the first ten documents of a ranking, against judgements of relevant or not.
func ndcg(ranking []found, relevant []string) float64 {
	var gain, ideal float64
	var seen []string
	for _, hit := range ranking {
		if len(seen) < 10 && !slices.Contains(seen, hit.Document) {
			if seen = append(seen, hit.Document); slices.Contains(relevant, hit.Document) {
				gain += 1 / math.Log2(float64(len(seen)+1))
			}
		}
	}
	for i := range min(len(relevant), 10) {
		ideal += 1 / math.Log2(float64(i+2))
	}
	return gain / ideal
}

// BenchmarkCranfield ingests a test collection with the default settings, chatting meanwhile, and scores the search.
func BenchmarkCranfield(b *testing.B) {
	abstracts, questions := lines[abstract](b, "corpus.jsonl"), lines[question](b, "queries.jsonl")
	var documents []apptest.JSON
	for _, a := range abstracts {
		documents = append(documents, apptest.JSON{"name": a.ID, "text": a.Text})
	}
	eachDatabase(b, func(b *testing.B, db apptest.Database) {
		node := startSupport(b, db, "---\n{kind: knowledge, name: k}")
		node.Do("POST "+base+"/documents?wait=true", apptest.JSON{"documents": documents[:1]}).OK() // loads the model
		chat := func() time.Duration {
			began := time.Now()
			node.Run(ask(""))
			return time.Since(began)
		}
		var status struct{ Pending, Chunks int }
		var turns []time.Duration
		began := time.Now()
		node.Do("POST "+base+"/documents", apptest.JSON{"documents": documents}).OK()
		for status.Pending = 1; status.Pending > 0; time.Sleep(200 * time.Millisecond) {
			turns, status = append(turns, chat()), apptest.Decode[struct{ Pending, Chunks int }](node.Do("GET "+base, nil))
		}
		b.ReportMetric(float64(status.Chunks)/time.Since(began).Seconds(), "chunks/s")
		slices.Sort(turns)
		b.ReportMetric(micros(turns[len(turns)/2])/1000, "chat-p50-ms")
		b.ReportMetric(micros(turns[len(turns)*99/100])/1000, "chat-p99-ms")

		for name, settings := range map[string]string{"": "", "keywords-": `, "vector_weight": 0`, "vectors-": `, "keyword_weight": 0`} {
			score, began := 0.0, time.Now()
			for _, q := range questions {
				query, _ := json.Marshal(q.Text)
				body := fmt.Sprintf(`{"query": %s, "top_k": 20%s}`, query, settings)
				score += ndcg(apptest.Items[found](node.Do("POST "+base+"/search", body)), q.Relevant) / float64(len(questions))
			}
			if b.ReportMetric(score, name+"nDCG@10"); name == "" {
				b.ReportMetric(micros(time.Since(began))/1000/float64(len(questions)), "query-ms")
				atLeast(b, "nDCG@10", score, 0.42)
			}
		}
	})
}
