package thread

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"beadle/internal/contracts/model"
)

// messages reads a letter a message: user, answer, call or result.
func messages(letters string) (all []model.Message) {
	for _, letter := range letters {
		m := model.Message{Text: string(letter), Role: model.Assistant}
		switch letter {
		case 'u':
			m.Role = model.User
		case 'c':
			m.Calls = []model.Call{{ID: "1"}}
		case 'r':
			m.Role, m.CallID = model.Tool, "1"
		}
		all = append(all, m)
	}
	return all
}

func TestFit(t *testing.T) {
	for _, c := range []struct {
		all   string
		limit int
		want  string
	}{
		{"", 5, ""}, {"ua", 0, ""}, {"ua", 1, ""}, {"uaua", 3, "ua"}, {"aua", 3, "aua"},
		{"uaucra", 6, "uaucra"}, {"uaucra", 5, "ucra"}, {"uaucra", 3, "ua"}, {"uaucraua", 5, "ua"},
		{"ucr", 2, "u"}, {"ucrc", 2, "u"},
	} {
		var got strings.Builder
		for _, m := range Given(messages(c.all), c.limit).Before(nil) {
			got.WriteString(m.Text)
		}
		if got.String() != c.want {
			t.Errorf("%d of %s gave %s, want %s", c.limit, c.all, &got, c.want)
		}
	}
}

func TestNoCallIsPartedFromItsResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all []model.Message
		for range rapid.IntRange(0, 8).Draw(t, "turns") {
			turn := messages("u")
			for range rapid.IntRange(0, 3).Draw(t, "rounds") {
				asks := len(turn)
				turn = append(turn, model.Message{Role: model.Assistant})
				for range rapid.IntRange(1, 3).Draw(t, "calls") {
					id := fmt.Sprint(len(all) + len(turn))
					turn[asks].Calls = append(turn[asks].Calls, model.Call{ID: id})
					turn = append(turn, model.Message{Role: model.Tool, CallID: id})
				}
			}
			endings := [][]model.Message{slices.Concat(turn, messages("a")), Turn{Messages: turn}.Unfinished().Messages, turn}
			all = append(all, rapid.SampledFrom(endings).Draw(t, "ending")...)
		}
		limit := rapid.IntRange(0, 30).Draw(t, "limit")
		got := Given(all, limit).Before(nil)
		var open []string
		for i, m := range got {
			if m.Role == model.Tool && len(open) > 0 && open[0] == m.CallID {
				open = open[1:]
			} else if m.Role == model.Tool || len(open) > 0 || i == 0 && m.Role != model.User {
				t.Fatalf("message %d is out of place in %v", i, got)
			}
			for _, call := range m.Calls {
				open = append(open, call.ID)
			}
		}
		if len(open) > 0 || len(got) > limit || limit >= len(all) && len(got) != len(all) {
			t.Fatalf("%d of %v gave %v", limit, all, got)
		}
	})
}

func TestUnfinished(t *testing.T) {
	if stored := (Turn{Messages: messages("u")}).Unfinished().Stored(); stored != nil {
		t.Errorf("a lone question was kept as %s", stored)
	}
	most := strings.Repeat("語", maxKeptResult)
	for result, want := range map[string]string{"ok\x00": "ok\x00", most: most, most + "語": most + "… (cut)"} {
		turn := Turn{Messages: messages("ucr"), Handover: Handover{"a", "b"}}
		turn.Messages[2].Text = result
		kept := turn.Unfinished()
		if kept.Messages[2].Text != want || turn.Messages[2].Text != result || kept.Messages[3].Role != model.Assistant {
			t.Errorf("a result of %d bytes was kept as %d", len(result), len(kept.Messages[2].Text))
		}
		if again, err := Parse(kept.Stored()); err != nil || !reflect.DeepEqual(again, kept) {
			t.Errorf("the turn was read back as %.40v, %v", again, err)
		}
	}
}

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
