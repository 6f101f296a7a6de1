package index_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/ground/db"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/index"
)

var base = index.Base{Project: "default", Name: "manuals"}

type fixture struct {
	*testing.T
	*index.Index
	db *db.DB
}

func open(t *testing.T, where apptest.Database) fixture {
	t.Helper()
	d, err := db.Open(t.Context(), where.Dir, where.URL, slog.New(slog.DiscardHandler))
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	return fixture{t, index.New(d), d}
}

func each(t *testing.T, body func(fixture)) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, where apptest.Database) { body(open(t, where)) })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f fixture) put(docs ...index.Document) {
	f.Helper()
	must(f.T, f.Write(f.Context(), base, docs, nil, nil))
}

func (f fixture) remove(keys ...string) {
	f.Helper()
	must(f.T, f.Write(f.Context(), base, nil, keys, nil))
}

func (f fixture) search(q index.Query) []index.Hit {
	f.Helper()
	hits, err := f.Search(f.Context(), base, q)
	must(f.T, err)
	for i, h := range hits {
		if h.Score <= 0 || h.Score > 1 || i > 0 && h.Score > hits[i-1].Score {
			f.Fatalf("hit %d has score %v, out of range or order", i, h.Score)
		}
	}
	return hits
}

// finds checks the keys of all the hits, in order.
func (f fixture) finds(q index.Query, want ...string) {
	f.Helper()
	if got := keysOf(f.search(q)); !slices.Equal(got, want) {
		f.Errorf("%q found %q, want %q", q.Text, got, want)
	}
}

// rows counts the rows of all the index's tables.
func (f fixture) rows() (total int) {
	must(f.T, f.db.Write(f.Context(), func(ctx context.Context, tx db.Tx) error {
		for _, table := range []string{"bases", "blocks", "lists", "documents", "chunks", "vectors"} {
			var n int
			if err := tx.SQL.QueryRowContext(ctx, "SELECT count(*) FROM index_"+table).Scan(&n); err != nil {
				return err
			}
			total += n
		}
		return nil
	}))
	return total
}

func keysOf(hits []index.Hit) (keys []string) {
	for _, h := range hits {
		keys = append(keys, h.Key)
	}
	return keys
}

func doc(key, text string, vector ...float32) index.Document {
	return index.Document{Key: key, Space: "s", Chunks: []index.Chunk{{Text: text, Vector: unit(vector)}}}
}

// query is hybrid, or by keyword alone when there is no vector.
func query(text string, vector ...float32) index.Query {
	return index.Query{Text: text, Vector: unit(vector), Space: "s", TopK: 10, VectorWeight: 1, KeywordWeight: 1}
}

func cosine(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func unit(v []float32) []float32 {
	size, out := float32(math.Sqrt(cosine(v, v))), slices.Clone(v)
	for i := range out {
		out[i] /= size
	}
	return out
}

// around returns a unit vector at random near centre.
func around(r *rand.Rand, centre []float32, noise float64) []float32 {
	v := slices.Clone(centre)
	for i := range v {
		v[i] += float32(r.NormFloat64() * noise / math.Sqrt(float64(len(v))))
	}
	return unit(v)
}

func TestHitsCarryWhatWasPut(t *testing.T) {
	each(t, func(f fixture) {
		f.finds(query("pump", 1, 0))
		key := "nul\x00 and \xff" + strings.Repeat("long", 3000)
		f.put(index.Document{
			Key: key, Name: "a\x00.pdf", Title: "Care\x00", Metadata: json.RawMessage(`{"z": "\u0000", "a": 1.50}`), Space: "s",
			Chunks: []index.Chunk{{Text: "cover", Vector: []float32{0, 1}}, {Page: 7, Heading: "Oil\x00", Text: "pump\x00\xff", Vector: []float32{1, 0}}},
		})
		q := query("pump", 1, 0)
		q.TopK = 1
		want := []index.Hit{{
			Key: key, Name: "a\x00.pdf", Title: "Care\x00", Metadata: json.RawMessage(`{"z": "\u0000", "a": 1.50}`),
			Position: 1, Page: 7, Heading: "Oil\x00", Text: "pump\x00\xff", Score: 1, Similarity: 1,
		}}
		if got := f.search(q); !reflect.DeepEqual(got, want) {
			f.Errorf("got %+v", got)
		}
		for _, other := range []index.Base{{Project: "other", Name: base.Name}, {Project: base.Project, Name: "other"}} {
			if hits, err := f.Search(f.Context(), other, q); err != nil || hits != nil {
				f.Errorf("%v has %v, %v", other, hits, err)
			}
		}
	})
}

func TestReplaceAndRemove(t *testing.T) {
	each(t, func(f fixture) {
		f.remove("unknown")
		f.put(doc("a", "apple", 1, 0), doc("b", "apple banana", 1, 1))
		f.finds(query("apple"), "a", "b")
		f.put(doc("a", "damson", 1, 0), doc("a", "cherry", 0, 1))
		f.finds(query("apple damson"), "b")
		f.finds(query("cherry"), "a")
		f.finds(query("", 1, 0), "b", "a")
		f.remove("b", "unknown")
		f.finds(query("apple", 1, 0), "a")
		f.put(index.Document{Key: "a"})
		f.finds(query("cherry", 1, 0))
		if n := f.rows(); n != 2 {
			f.Errorf("%d rows are left, want only the base and its empty block", n)
		}
	})
}

func TestWithSharesTheTransaction(t *testing.T) {
	each(t, func(f fixture) {
		f.put(doc("a", "apple"))
		refusal := errors.New("no")
		for _, result := range []error{refusal, nil} {
			err := f.Write(f.Context(), base, []index.Document{doc("b", "apple")}, []string{"a"}, func(ctx context.Context, tx db.Tx) error {
				_, err := tx.SettleSetting(ctx, "mark", []byte("x"))
				return errors.Join(err, result)
			})
			_, missing := f.db.Read.GetSetting(f.Context(), "mark")
			if !errors.Is(err, result) || db.Missing(missing) != (result != nil) {
				f.Errorf("with returned %v: the write gave %v, and its setting %v", result, err, missing)
			}
			f.finds(query("apple"), map[error]string{refusal: "a", nil: "b"}[result])
		}
	})
}

func TestDrop(t *testing.T) {
	each(t, func(f fixture) {
		other := index.Base{Project: base.Project, Name: "other"}
		must(f.T, f.Drop(f.Context(), base))
		must(f.T, f.Write(f.Context(), other, []index.Document{doc("kept", "apple", 1)}, nil, nil))
		before := f.rows()
		var docs []index.Document
		for i := range 4200 {
			docs = append(docs, doc(fmt.Sprint(i), "apple", 1))
		}
		f.put(docs...)
		f.search(query("apple"))
		must(f.T, f.Drop(f.Context(), base))
		f.finds(query("apple", 1))
		if after := f.rows(); after != before {
			f.Errorf("%d rows are left, want the other base's %d", after, before)
		}
		f.put(doc("new", "apple", 1))
		f.finds(query("apple", 1), "new")
	})
}

func TestRefusals(t *testing.T) {
	each(t, func(f fixture) {
		nan := []float32{float32(math.NaN())}
		where := func(op, value string) index.Query {
			return index.Query{TopK: 1, Filter: index.Filter{Metadata: []index.Condition{{Field: "f", Op: op, Value: json.RawMessage(value)}}}}
		}
		for _, q := range []index.Query{
			{}, {TopK: 1, VectorWeight: -1}, {TopK: 1, Vector: nan}, {TopK: 1, Boosts: index.Boosts{Text: math.Inf(1)}},
			where("like", `1`), where("eq", ``), where("eq", `null`), where("eq", `[1]`), where("in", `[{}]`),
		} {
			if _, err := f.Search(f.Context(), base, q); fault.KindOf(err) != fault.Invalid {
				f.Errorf("%+v gave %v", q, err)
			}
		}
		for i, d := range []index.Document{
			{Metadata: json.RawMessage(`[1]`)}, {Metadata: json.RawMessage(`{} x`)},
			{Chunks: []index.Chunk{{Vector: nan}}}, {Chunks: []index.Chunk{{Vector: make([]float32, 16001)}}},
		} {
			if err := f.Write(f.Context(), base, []index.Document{d}, nil, nil); fault.KindOf(err) != fault.Invalid {
				f.Errorf("document %d gave %v", i, err)
			}
		}
	})
}

func TestFields(t *testing.T) {
	each(t, func(f fixture) {
		var docs []index.Document
		add := func(metadata string, acl ...string) {
			d := doc(fmt.Sprint(len(docs)), "text")
			d.Metadata, d.ACL = json.RawMessage(metadata), acl
			docs = append(docs, d)
		}
		add(`{"team": ["ops", "hr"], "year": 2024, "draft": true, "none": null, "essay": "` + strings.Repeat("x", 300) + `"}`)
		add(`{"team": "ops"}`)
		add(`{"team": "board", "merger": "yes"}`, "ann")
		for i := range 100 {
			add(fmt.Sprintf(`{"serial": %d, "field%d": 1}`, i, i), "bob")
		}
		f.put(docs...)
		fields := func(readers ...string) map[string][]json.RawMessage {
			fields, err := f.Fields(f.Context(), base, readers)
			must(f.T, err)
			return fields
		}
		for reader, want := range map[string]string{
			"eve": `{"draft":[true],"essay":[],"team":["ops","hr"],"year":[2024]}`,
			"ann": `{"draft":[true],"essay":[],"merger":["yes"],"team":["ops","board","hr"],"year":[2024]}`,
		} {
			if got, _ := json.Marshal(fields(reader)); string(got) != want {
				f.Errorf("%s sees %s", reader, got)
			}
		}
		if got := fields("bob"); len(got) != 50 || len(got["serial"]) != 20 {
			f.Errorf("the sample has %d fields and %d serials", len(got), len(got["serial"]))
		}
	})
}
