package index_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"beadle/internal/ground/index"
)

// passes is the filter's rules, written plainly.
func passes(d index.Document, f index.Filter) bool {
	shared := func(have, want []string) (n int) {
		for _, s := range want {
			if slices.Contains(have, s) {
				n++
			}
		}
		return n
	}
	tags := len(f.Tags)
	if f.AnyTag {
		tags = min(tags, 1)
	}
	fields, _ := decode(d.Metadata).(map[string]any)
	return (len(d.ACL) == 0 || shared(d.ACL, f.Readers) > 0) &&
		(len(f.Names) == 0 || slices.Contains(f.Names, d.Name)) &&
		shared(d.Tags, f.Tags) >= tags &&
		!slices.ContainsFunc(f.Metadata, func(c index.Condition) bool { return !holds(fields[c.Field], c.Op, decode(c.Value)) })
}

func holds(field any, op string, value any) bool {
	if op == "ne" {
		return !holds(field, "eq", value)
	}
	if list, ok := field.([]any); ok {
		return slices.ContainsFunc(list, func(member any) bool { return holds(member, op, value) })
	}
	if op == "in" {
		return slices.ContainsFunc(value.([]any), func(member any) bool { return holds(field, "eq", member) })
	}
	var order int
	a, b := fmt.Sprint(field), fmt.Sprint(value)
	switch kinds := fmt.Sprintf("%T %T", field, value); {
	case kinds == "string string", kinds == "bool bool":
		order = cmp.Compare(a, b)
	case strings.Contains(kinds, "Number") && numeric.MatchString(a) && numeric.MatchString(b):
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		order = x.Cmp(y)
	default:
		return false
	}
	return map[string]bool{"eq": order == 0, "gt": order > 0, "gte": order >= 0, "lt": order < 0, "lte": order <= 0}[op]
}

var numeric = regexp.MustCompile(`^-?\d+(\.\d+)?(e\d+)?$`)

func decode(data []byte) (value any) {
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // no metadata is nil
	return value
}

type dice struct{ *rand.Rand }

func (r dice) one(of ...string) string { return of[r.IntN(len(of))] }

func (r dice) some(most int, of ...string) (chosen []string) {
	for range r.IntN(most + 1) {
		chosen = append(chosen, r.one(of...))
	}
	return chosen
}

var (
	readers = []string{"ann", "Ann", "ann ", "an", "group:hr", "", "%"}
	names   = []string{"a.pdf", "A.pdf", "b.csv", ""}
	tags    = []string{"red", "Red", "blue", "ann"}
	fields  = []string{"x", "y", "a.b", ""}
	fruits  = []string{"apple", "pear", "plum"}
	scalars = []string{
		`9`, `10`, `10.0`, `1e1`, `-2.5`, `"9"`, `"10"`, `"010"`, `"NaN"`, `""`, `"b"`, `"B"`, `"é"`, `"2024-01-31"`, `"2024-10-01"`,
		`true`, `false`, `"true"`, `9007199254740992`, `9007199254740993`, `"` + strings.Repeat("c", 300) + `"`,
	}
)

func (r dice) list() string { return "[" + strings.Join(r.some(3, scalars...), ",") + "]" }

func (r dice) document(key string) index.Document {
	d := index.Document{Key: key, Name: r.one(names...), ACL: r.some(2, readers...), Tags: r.some(3, tags...), Space: r.one("s", "s", "old")}
	metadata := map[string]json.RawMessage{}
	for _, field := range r.some(5, fields...) {
		metadata[field] = json.RawMessage(r.one(r.one(scalars...), r.one(scalars...), r.list(), r.one(`null`, `{"b": 9}`)))
	}
	if len(metadata) > 0 {
		d.Metadata, _ = json.Marshal(metadata)
	}
	for range r.IntN(4) {
		d.Chunks = append(d.Chunks, index.Chunk{Text: strings.Join(r.some(2, fruits...), " "), Vector: around(r.Rand, make([]float32, 4), 1)})
	}
	return d
}

func (r dice) filter() index.Filter {
	f := index.Filter{Readers: r.some(3, readers...), Names: r.some(2, names...), Tags: r.some(2, tags...), AnyTag: r.IntN(2) == 0}
	for _, op := range r.some(2, "eq", "ne", "in", "gt", "gte", "lt", "lte") {
		value := r.one(scalars...)
		if op == "in" {
			value = r.list()
		}
		f.Metadata = append(f.Metadata, index.Condition{Field: r.one(fields...), Op: op, Value: json.RawMessage(value)})
	}
	return f
}

// The base spans two blocks, and its documents are replaced and removed between searches.
func TestAgainstAModel(t *testing.T) {
	each(t, func(f fixture) {
		r := dice{rand.New(rand.NewPCG(5, 5))}
		model := map[string]index.Document{}
		found := 0
		for round, size := range []int{6000, 1, 30, 900, 0, 5, 200} {
			var put []index.Document
			var remove []string
			for range r.IntN(300) {
				remove = append(remove, fmt.Sprint(r.IntN(4000)))
				delete(model, remove[len(remove)-1])
			}
			for range size {
				d := r.document(fmt.Sprint(r.IntN(4000)))
				put, model[d.Key] = append(put, d), d
			}
			must(f.T, f.Write(f.Context(), base, put, remove, nil))
			for range 30 {
				q := index.Query{Text: r.one(fruits...), Vector: []float32{1, 0, 0, 0}, Space: "s", TopK: 1 << 30, Filter: r.filter()}
				q.VectorWeight, q.KeywordWeight = float64(r.IntN(2)), float64(min(r.IntN(4), 1))
				want, got := map[string]string{}, map[string]string{}
				for _, d := range model {
					if !passes(d, q.Filter) {
						continue
					}
					for i, c := range d.Chunks {
						if q.VectorWeight > 0 && d.Space == "s" || q.KeywordWeight > 0 && strings.Contains(c.Text, q.Text) {
							want[fmt.Sprint(d.Key, "#", i)] = c.Text
						}
					}
				}
				hits := f.search(q)
				for _, h := range hits {
					got[fmt.Sprint(h.Key, "#", h.Position)] = h.Text
				}
				if found += len(want); len(hits) != len(want) || !maps.Equal(got, want) {
					filter, _ := json.Marshal(q.Filter)
					f.Fatalf("round %d: %s found %d chunks, which are not the model's %d", round, filter, len(hits), len(want))
				}
			}
		}
		if found < 10000 {
			f.Errorf("the filters passed only %d chunks, too few to show anything", found)
		}
	})
}

func TestLongValuesAreToldApart(t *testing.T) {
	each(t, func(f fixture) {
		value := func(end string) string { return `"` + strings.Repeat("x", 1000) + end + `"` }
		for _, key := range []string{"a", "b"} {
			d := doc(key, "text")
			d.Metadata = json.RawMessage(`{"url": ` + value(key) + `}`)
			f.put(d)
		}
		q := query("text")
		q.Filter.Metadata = []index.Condition{{Field: "url", Op: "eq", Value: json.RawMessage(value("b"))}}
		f.finds(q, "b")
	})
}
