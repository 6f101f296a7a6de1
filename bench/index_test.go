package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/ground/index"
)

func hybrid(text string, vector []float32) index.Query {
	return index.Query{Text: text, Vector: vector, Space: "minilm", TopK: 10, VectorWeight: 1, KeywordWeight: 1}
}

// BenchmarkIndex searches and writes 100,000 chunks of 150 words, made of real sentences. Each has the vector of
// its first. A filter must not slow a search, nor a large base a write.
func BenchmarkIndex(b *testing.B) {
	const n = 100_000
	s := readSentences(b)
	lines := strings.Split(string(embedded(b, "sentences.txt")), "\n")
	questions, lines := lines[:heldOut], lines[heldOut:]
	document := func(i int) index.Document {
		text := lines[i%n]
		for j := 1; strings.Count(text, " ") < 145; j++ {
			text += " " + lines[(i*31+j*7919)%len(lines)]
		}
		return index.Document{
			Key: strconv.Itoa(i), Name: fmt.Sprint("file", i/20), ACL: []string{"staff", fmt.Sprint("team:", i%100)},
			Metadata: fmt.Appendf(nil, `{"row": %d}`, i), Space: "minilm", Chunks: []index.Chunk{{Text: text, Vector: s.vector(i % n)}},
		}
	}
	eachDatabase(b, func(b *testing.B, where apptest.Database) {
		x := index.New(openDatabase(b, where))
		search := func(base index.Base, reader string, conditions ...index.Condition) func(int) {
			return func(i int) {
				q := hybrid(questions[i], s.queries[i])
				q.Filter = index.Filter{Readers: []string{reader}, Metadata: conditions}
				if hits, err := x.Search(b.Context(), base, q); len(hits) != q.TopK {
					b.Fatalf("found %d hits: %v", len(hits), err)
				}
			}
		}
		replace := func(base index.Base, size int) func(int) {
			return func(i int) {
				d := document(n + i)
				d.Key = strconv.Itoa(i * size / heldOut)
				check(b, x.Write(b.Context(), base, []index.Document{d}, nil, nil))
			}
		}
		small := index.Base{Project: "default", Name: "small"}
		fill(b, x, small, 4000, document)
		b.ReportMetric(fill(b, x, library, n, document), "chunks/s")

		half := index.Condition{Field: "row", Op: "gte", Value: json.RawMessage("50000")}
		searches := medianMillis(heldOut, search(library, "staff"), search(library, "team:7"), search(library, "staff", half), search(small, "staff"))
		for i, unit := range []string{"ms", "1%-ms", "range-ms", "small-ms"} {
			b.ReportMetric(searches[i], unit)
		}
		atMost(b, "1%/all", searches[1]/searches[0], 1.25)
		writes := medianMillis(heldOut, replace(library, n), replace(small, 4000))
		b.ReportMetric(writes[0], "write-ms")
		atMost(b, "large/small-write", writes[0]/writes[1], 2)
	})
}

type judged struct {
	ID, Title, Text string
	Relevant        []string
}

func readJudged(b *testing.B, name string) (all []judged) {
	folder := os.Getenv("BEADLE_BENCH_COLLECTION")
	data, err := os.ReadFile(filepath.Join(folder, name))
	if folder == "" || err != nil {
		b.Skipf("BEADLE_BENCH_COLLECTION does not name a folder with Cranfield's %s", name)
	}
	for line := range bytes.Lines(data) {
		all = append(all, judged{})
		check(b, json.Unmarshal(line, &all[len(all)-1]))
	}
	return all
}

// BenchmarkFusion measures nDCG@10 on the Cranfield collection, a document to a chunk, for each side and for both.
func BenchmarkFusion(b *testing.B) {
	corpus, queries := readJudged(b, "corpus.jsonl"), readJudged(b, "queries.jsonl")
	stored, asked := readVectors(b, "corpus.f32"), readVectors(b, "queries.f32")
	eachDatabase(b, func(b *testing.B, where apptest.Database) {
		x := index.New(openDatabase(b, where))
		fill(b, x, library, len(corpus), func(i int) index.Document {
			d := corpus[i]
			return index.Document{Key: d.ID, Title: d.Title, Space: "minilm", Chunks: []index.Chunk{{Text: d.Text, Vector: stored[i]}}}
		})
		nDCG := func(vectorWeight, keywordWeight float64) (mean float64) {
			for i, query := range queries {
				q := hybrid(query.Text, asked[i])
				q.VectorWeight, q.KeywordWeight = vectorWeight, keywordWeight
				hits, err := x.Search(b.Context(), library, q)
				check(b, err)
				var gain, ideal float64
				for rank := range q.TopK {
					worth := 1 / math.Log2(float64(rank+2))
					if rank < len(hits) && slices.Contains(query.Relevant, hits[rank].Key) {
						gain += worth
					}
					if rank < len(query.Relevant) {
						ideal += worth
					}
				}
				mean += gain / ideal / float64(len(queries))
			}
			return mean
		}
		b.ReportMetric(nDCG(1, 0), "vector-nDCG")
		b.ReportMetric(nDCG(0, 1), "keyword-nDCG")
		atLeast(b, "nDCG@10", nDCG(1, 1), 0.42)
	})
}
