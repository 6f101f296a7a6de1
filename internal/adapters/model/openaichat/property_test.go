package openaichat

import (
	"flag"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"beadle/internal/adapters/model/modeltest"
	"beadle/internal/contracts/model"
)

// check runs a property on a fixed seed, unless the command line gives one.
func check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// prose draws text that is rich in what could be mistaken for markup.
func prose(t *rapid.T, label string) string {
	words := []string{"a", "é", "🙂", " ", "\n\n", "<", "<think>", "</thi", "{", "}", `"`, "data: [DONE]"}
	return strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, label), "")
}

// cut splits s into arbitrary pieces, between its bytes or between its runes.
func cut[E byte | rune](t *rapid.T, s []E, join func([]E) string) (pieces []string) {
	for len(s) > 0 {
		n := rapid.IntRange(1, min(len(s), 40)).Draw(t, "length")
		pieces, s = append(pieces, join(s[:n])), s[n:]
	}
	return pieces
}

func cutText(t *rapid.T, s string) []string {
	return cut(t, []rune(s), func(r []rune) string { return string(r) })
}

// drawAnswer returns a message, and a stream of it that lacks only its ending.
func drawAnswer(t *rapid.T) (model.Message, string) {
	m := model.Message{Role: model.Assistant, Text: "<b" + prose(t, "text"), Reasoning: prose(t, "reasoning")}
	content := m.Text
	if m.Reasoning != "" {
		content = "\n<think>" + m.Reasoning + "</think>\n\n" + m.Text
	}
	stream := texts(cutText(t, content)...)
	indexStep, repeats := rapid.IntRange(0, 1).Draw(t, "index step"), rapid.Bool().Draw(t, "repeats")
	for i := range rapid.IntRange(0, 3).Draw(t, "calls") {
		c := model.Call{ID: modeltest.JSON(i), Name: "f", Arguments: `{"a":{"b":` + modeltest.JSON(prose(t, "argument")) + `}}`}
		m.Calls = append(m.Calls, c)
		for _, p := range cutText(t, c.Arguments) {
			stream += piece(i*indexStep, c.ID, c.Name, p)
			if !repeats {
				c.ID, c.Name = "", ""
			}
		}
	}
	return m, strings.ReplaceAll(stream, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
}

func TestAnyChunkingGivesTheSameReply(t *testing.T) {
	check(t, func(t *rapid.T) {
		want, stream := drawAnswer(t)
		var reads []io.Reader
		for _, p := range cut(t, []byte(stream+stop+done), func(b []byte) string { return string(b) }) {
			reads = append(reads, strings.NewReader(p))
		}
		c := inMemory(func(*http.Request) io.Reader { return io.MultiReader(reads...) })
		if got := listen(t, c).Message; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestAnyTruncationIsBroken(t *testing.T) {
	check(t, func(t *rapid.T) {
		m, stream := drawAnswer(t)
		for _, body := range []string{stream + strings.TrimSpace(stop), whole(`"content":` + modeltest.JSON(m.Text))} {
			for n := rapid.IntRange(0, 6).Draw(t, "offset"); n < len(body); n += 7 {
				_, err := answering(body[:n]).Generate(t.Context(), model.Request{})
				modeltest.WantFailure(t, err, model.Broken, "ended")
			}
		}
	})
}
