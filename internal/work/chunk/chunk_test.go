package chunk

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/model"
)

// letters counts each character but a space as a token.
func letters(limit int) model.Ruler {
	return model.Ruler{Max: limit, Count: func(text string) int { return utf8.RuneCountInString(dense(text)) }}
}

func dense(text string) string { return strings.Join(strings.FieldsFunc(text, unicode.IsSpace), "") }

func pages(texts ...string) (doc document.Document) {
	for i, text := range texts {
		doc.Pages = append(doc.Pages, document.Page{Number: i + 1, Text: text})
	}
	return doc
}

func TestChunksFollowHeadingsAndPages(t *testing.T) {
	got := Split(pages("# Shop\n## Returns\nIn 30 days.\n```sh\n# not a heading\n```\n## Post\nFree.", "Mostly."), Options{}, letters(200))
	want := []Chunk{
		{1, "Shop > Returns", "# Shop\n\n## Returns\n\nIn 30 days.\n\n```sh\n# not a heading\n```", "Shop > Returns\n"},
		{1, "Shop > Post", "## Post\n\nFree.", "Shop > Post\n"},
		{2, "Shop > Post", "Mostly.", "Shop > Post\n"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func TestEachPartOfATableHasItsHeader(t *testing.T) {
	text := "Prices:\n| item | price |\n| --- | --- |\n"
	for i := range 30 {
		text += fmt.Sprintf("| pot %d | %[1]d.50 |\n", i)
	}
	rows := 0
	for _, c := range Split(pages(text), Options{}, letters(80)) {
		_, body, ok := strings.Cut(c.Text, "| item | price |\n|-|-|\n")
		if rows += strings.Count(body, ".50 |"); !ok {
			t.Errorf("no header in %q", c.Text)
		}
	}
	if rows != 30 {
		t.Errorf("%d whole rows, want 30", rows)
	}
}

func TestSentencesOverlap(t *testing.T) {
	for _, stop := range []string{". ", "。"} {
		chunks := Split(pages(strings.Repeat("一二三四五六七"+stop, 4)+"終"+stop+strings.Repeat("八", 20)), Options{Size: 40}, letters(500))
		if len(chunks) != 2 || !strings.HasSuffix(chunks[0].Text, "終"+strings.TrimSpace(stop)) || !strings.Contains(chunks[1].Text, "終") {
			t.Errorf("with %q: %+v", stop, chunks)
		}
	}
}

func TestChunksFitAndLoseNothing(t *testing.T) {
	parts := rapid.SampledFrom([]string{
		"word ", "語", "\n", "\n\n", "\n# ", "\n### ", ". ", "\n| a | b |", "\n```\n", strings.Repeat("é", 70), "\r\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		text, ruler := strings.Join(rapid.SliceOfN(parts, 0, 200).Draw(t, "parts"), ""), letters(rapid.IntRange(32, 120).Draw(t, "size"))
		doc := pages(text)
		doc.Title = rapid.SampledFrom([]string{"", "A title", strings.Repeat("長", 300)}).Draw(t, "title")
		var all string
		for _, c := range Split(doc, Options{Overlap: new(0)}, ruler) {
			if all += c.Text; ruler.Count(c.Context+c.Text) > ruler.Max || !utf8.ValidString(c.Context+c.Text) {
				t.Fatalf("%+v does not fit in %d", c, ruler.Max)
			}
		}
		if dense(all) != dense(text) {
			t.Fatalf("%q became %q", text, all)
		}
	})
}

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
