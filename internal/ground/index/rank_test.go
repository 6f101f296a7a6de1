package index_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"beadle/internal/apptest"
	"beadle/internal/ground/index"
)

func TestKeywords(t *testing.T) {
	each(t, func(f fixture) {
		f.put(
			doc("run", "The engines were running, and it is late"), doc("cafe", "Crème brûlée at the CAFÉ on Hauptstraße in Łódź"),
			doc("greek", "Οδός Αθηνάς"), doc("chinese", "员工每年有十五天带薪年假"), doc("japanese", "有給休暇はサーバーで申請します"),
			doc("thai", "พนักงานมีวันลาพักร้อนสิบวัน"), doc("korean", "휴가는 십오일입니다"), doc("wide", "ＷｉＦｉ密码 Acme™"),
			doc("hindi", "छुट्टी की नीति"), doc("owner", "the owner’s l'hôpital"), doc("snake", "set max_retry_count on A4"),
			doc("desk", "Ask IT or the WHO"),
		)
		for text, want := range map[string]string{
			"engine runs": "run", "creme": "cafe", "cafe\u0301": "cafe", "HAUPTSTRASSE": "cafe", "lodz": "cafe", "ΟΔΟΣ": "greek",
			"年假": "chinese", "薪": "chinese", "サーバー": "japanese", "ｻｰﾊﾞｰ": "japanese", "พักร้อน": "thai", "휴가": "korean",
			"wifi": "wide", "密码": "wide", "acme": "wide", "नीति": "hindi", "owners": "owner", "hopital": "owner",
			"retry": "snake", "a4": "snake", "IT": "desk", "what does the WHO say?": "desk",
			`"engine" AND NOT (x* OR NEAR/2) ^y: -z & !w | '); --` + "\x00\xff": "run",
		} {
			f.finds(query(text), want)
		}
		for _, text := range []string{"", "the and were", "who is it", "*", `"`, "%", "-", "नाता"} {
			f.finds(query(text))
		}
	})
}

func TestBM25(t *testing.T) {
	each(t, func(f fixture) {
		f.put(doc("common", "valve valve valve"), doc("long", "gasket one two three four five six"), doc("short", "gasket seven"),
			doc("twice", "gasket gasket"))
		for i := range 20 {
			f.put(doc(fmt.Sprint(i), "valve filler filler"))
		}
		q := query("valve gasket")
		q.TopK = 4
		f.finds(q, "twice", "short", "long", "common")

		before := f.search(q)
		must(f.T, f.Write(f.Context(), index.Base{Name: "other"}, []index.Document{doc("x", "gasket")}, nil, nil))
		if after := f.search(q); after[3].Score != before[3].Score {
			f.Error("another base changed the scores")
		}
	})
}

func TestBoosts(t *testing.T) {
	each(t, func(f fixture) {
		text, heading, title, name := doc("text", "leave other"), doc("heading", "other"), doc("title", "other"), doc("name", "other")
		heading.Chunks[0].Heading, title.Title, name.Name = "Leave", "Leave", "leave.pdf"
		f.put(text, heading, title)
		q := query("leave")
		f.finds(q, "title", "heading", "text")
		q.Boosts = index.Boosts{Title: 1, Heading: 5, Text: 2}
		f.finds(q, "heading", "text", "title")
		f.put(name)
		q.Boosts = index.Boosts{Title: 1}
		f.finds(q, "title", "name")
	})
}

func TestCodesComeFirst(t *testing.T) {
	each(t, func(f fixture) {
		r := rand.New(rand.NewPCG(1, 1))
		topic := around(r, make([]float32, 32), 1)
		var docs []index.Document
		for i := range 2000 {
			text := fmt.Sprintf("Price of part ZX-%d, ZX-4471-%d, 4471 ZX, INV/2024/17%d, v1.2.3.%d, v12.3", 2400+i, i, i, i)
			docs = append(docs, doc(fmt.Sprint(i), text, around(r, topic, 0.1)...))
		}
		padding := strings.Repeat(" filler", 200)
		for key, text := range map[string]string{
			"part": "(zx‑4471).", "invoice": "INV/2024/17,", "version": "v1.2.3.", "file": "parts/QB-77.pdf", "both": "ZX-4471's v1.2.3",
			"error": "ERR_PART_PRICE", "order": "#8812345", "manual": "see…QB-78_manual.pdf",
		} {
			docs = append(docs, doc(key, text+padding, around(r, topic, 10)...))
		}
		f.put(docs...)
		for code, want := range map[string][]string{
			"ZX-4471": {"both", "part"}, "inv/2024/17": {"invoice"}, "v1.2.3": {"both", "version"}, "QB-77": {"file"},
			"ZX-4471 in v1.2.3": {"both"}, "err_part_price": {"error"}, "8812345": {"order"}, "qb-78": {"manual"},
		} {
			q := query("what is the price of part "+code+"?", topic...)
			q.TopK, q.VectorWeight, q.MinSimilarity = len(want), 9, new(0.9)
			if got := keysOf(f.search(q)); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
				f.Errorf("%s found %q, want %q", code, got, want)
			}
		}
	})
}

func TestAmountsAreNotCodes(t *testing.T) {
	each(t, func(f fixture) {
		amounts := "30-day 2.5mg 21st 1990s 2024 10-15 3.14159 well-known"
		f.put(doc("amounts", amounts, 0, 1))
		q := query(amounts, 1, 0)
		f.finds(q, "amounts")
		q.MinSimilarity = new(0.5)
		f.finds(q)
	})
}

func TestWeightsAndThreshold(t *testing.T) {
	each(t, func(f fixture) {
		f.put(doc("words", "refund refund", 0, 1), doc("meaning", "money back", 1, 0), doc("both", "refund money", 1, 0.3))
		q := query("refund", 1, 0)
		for _, c := range []struct {
			vector, keyword float64
			want            []string
		}{
			{1, 0, []string{"meaning", "both", "words"}}, {0, 1, []string{"words", "both"}}, {0, 0, nil},
			{3, 2, []string{"both", "meaning", "words"}}, {2, 3, []string{"both", "words", "meaning"}},
		} {
			q.VectorWeight, q.KeywordWeight = c.vector, c.keyword
			f.finds(q, c.want...)
		}
		q.MinSimilarity = new(0.5)
		f.finds(q, "both", "meaning")
		q.VectorWeight = 0
		f.finds(q, "both")
		q.Vector = nil
		f.finds(q, "words", "both")
	})
}

func TestSpacesStayApart(t *testing.T) {
	each(t, func(f fixture) {
		r := rand.New(rand.NewPCG(2, 2))
		wide := around(r, make([]float32, 4096), 1)
		old := doc("old", "refund policy", 1, 0)
		old.Space = "old"
		f.put(old, doc("wide", "other", wide...), doc("bare", "nothing"))
		for i := range 20 {
			f.put(doc(fmt.Sprint(i), "policy on travel", 1, float32(i)/100))
		}
		f.finds(query("", wide...), "wide")
		q := query("", 1, 0)
		q.Space = "old"
		f.finds(q, "old")
		q = query("refund policy", 1, 0)
		q.MinSimilarity = new(0.5)
		if first := f.search(q)[0]; first.Key != "old" || first.Similarity != 0 {
			f.Errorf("the best keyword hit, in another space, lost to %+v", first)
		}
	})
}

// The vectors share a large part and have a few wild dimensions, as some embedders' do. They arrive in writes
// of growing size, so that centres move.
func TestNearestAreFound(t *testing.T) {
	each(t, func(f fixture) {
		r := rand.New(rand.NewPCG(3, 3))
		shared := around(r, make([]float32, 200), 1)
		next := func() []float32 {
			v := around(r, shared, 0.4)
			for i := range 4 {
				v[i] += float32(r.NormFloat64() * 0.15)
			}
			return unit(v)
		}
		var docs []index.Document
		for size := 1; len(docs) < 9000; size += size/2 + 1 {
			for range size {
				d := doc(fmt.Sprint(len(docs)), "", next()...)
				if len(docs)%100 == 0 {
					d.Tags = []string{"rare"}
				}
				docs = append(docs, d)
			}
			f.put(docs[len(docs)-size:]...)
		}
		for _, tags := range [][]string{nil, {"rare"}} {
			found := 0
			for range 20 {
				q := query("", next()...)
				q.Filter.Tags = tags
				var exact []float64
				for _, d := range docs {
					if len(d.Tags) >= len(tags) {
						exact = append(exact, cosine(d.Chunks[0].Vector, q.Vector))
					}
				}
				slices.SortFunc(exact, func(a, b float64) int { return cmp.Compare(b, a) })
				for _, h := range f.search(q) {
					if h.Similarity > exact[9]-1e-5 {
						found++
					}
				}
			}
			if found < 197 {
				f.Errorf("with tags %v, found %d of the 200 nearest", tags, found)
			}
		}
	})
}

func TestDatabasesRankAlike(t *testing.T) {
	t.Parallel()
	rankings := func(f fixture) (hits []index.Hit) {
		r := rand.New(rand.NewPCG(4, 4))
		vocabulary := strings.Fields("pump valve seal motor filter hose clamp gauge bolt washer")
		text := func(n int) (text string) {
			for range n {
				text += vocabulary[r.IntN(1+r.IntN(len(vocabulary)))] + " "
			}
			return text
		}
		for range 3 {
			var docs []index.Document
			for range 400 {
				docs = append(docs, doc(fmt.Sprint(r.IntN(900)), text(1+r.IntN(30)), around(r, make([]float32, 48), 1)...))
			}
			f.put(docs...)
		}
		for range 20 {
			hits = append(hits, f.search(query(text(3), around(r, make([]float32, 48), 1)...))...)
		}
		return hits
	}
	postgres, sqlite := rankings(open(t, apptest.Postgres(t))), rankings(open(t, apptest.SQLite(t)))
	if len(sqlite) != 200 || !slices.EqualFunc(sqlite, postgres, func(a, b index.Hit) bool {
		return a.Key == b.Key && math.Abs(a.Score-b.Score) < 1e-4
	}) {
		t.Errorf("SQLite found\n%v\nand Postgres\n%v", keysOf(sqlite), keysOf(postgres))
	}
}
