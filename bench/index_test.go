package bench

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/ground/index"
)

func hybrid(text string, vector []float32) index.Query {
	return index.Query{Text: text, Vector: vector, Space: "minilm", TopK: 10, VectorWeight: 1, KeywordWeight: 1}
}

const passageCount = 100_000

// passages returns some questions, and chunks of 150 words made of real sentences. Each has the vector of its first.
func passages(b *testing.B) (sentences, []string, func(i int) index.Document) {
	const n = passageCount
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
	return s, questions, document
}

// BenchmarkIndex searches and writes those. A filter must not slow a search, nor a large base a write.
func BenchmarkIndex(b *testing.B) {
	const n = passageCount
	s, questions, document := passages(b)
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
